from django.urls import path

from dms.operations.api import views

urlpatterns = [path("status/", views.Status.as_view(), name="status")]
