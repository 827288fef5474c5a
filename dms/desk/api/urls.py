from django.urls import path

from dms.desk.api import views

urlpatterns = [
    path("documents/", views.Documents.as_view(), name="documents"),
    path("documents/<int:pk>/", views.OneDocument.as_view(), name="document"),
    path("documents/<int:pk>/register/", views.register, name="register-draft"),
    path("documents/<int:pk>/reregister/", views.Reregistration.as_view(), name="reregister-document"),
    path("documents/<int:pk>/annul/", views.annul, name="annul-document"),
    path("documents/<int:pk>/close/", views.close, name="close-document"),
    path("documents/<int:pk>/reopen/", views.reopen, name="reopen-document"),
    path("documents/<int:pk>/reply/", views.Reply.as_view(), name="prepare-reply"),
    path("documents/<int:pk>/results/", views.results, name="appeal-results"),
    path("documents/<int:pk>/links/", views.link, name="links"),
    path("documents/<int:pk>/links/<int:link_id>/", views.OneLink.as_view(), name="link"),
    path("documents/<int:pk>/access/", views.grant, name="grants"),
    path("documents/<int:pk>/access/<int:party_id>/", views.OneGrant.as_view(), name="grant"),
]
