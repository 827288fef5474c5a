from django.urls import path

from dms.inbox.api import views

urlpatterns = [
    path("inbox/", views.Items.as_view(), name="inbox"),
    path("inbox/<int:pk>/", views.OneItem.as_view(), name="inbox-item"),
    path("inbox/regroup/", views.Regroup.as_view(), name="inbox-regroup"),
    path("inbox/<int:pk>/files/<int:file>/", views.ItemFileContent.as_view(), name="inbox-file"),
    path("inbox/<int:pk>/register/", views.Register.as_view(), name="inbox-register"),
    path("inbox/<int:pk>/attach/", views.Attach.as_view(), name="inbox-attach"),
    path("inbox/<int:pk>/reject/", views.Reject.as_view(), name="inbox-reject"),
    path("inbox/<int:pk>/restore/", views.Restore.as_view(), name="inbox-restore"),
]
