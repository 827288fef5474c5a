from django.urls import path

from dms.operations import api

urlpatterns = [path("status/", api.Status.as_view(), name="status")]
