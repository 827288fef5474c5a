from django.urls import path

from dms.inbox.api import views

urlpatterns = [
    path("inbox/", views.Items.as_view(), name="inbox"),
    path("inbox/<int:pk>/", views.OneItem.as_view(), name="inbox-item"),
]
