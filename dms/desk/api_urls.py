from django.urls import path

from dms.desk import api

urlpatterns = [
    path("documents/", api.Documents.as_view(), name="documents"),
    path("documents/<int:pk>/", api.OneDocument.as_view(), name="document"),
    path("documents/<int:pk>/register/", api.register, name="register-draft"),
    path("documents/<int:pk>/annul/", api.annul, name="annul-document"),
    path("documents/<int:pk>/close/", api.close, name="close-document"),
    path("documents/<int:pk>/reopen/", api.reopen, name="reopen-document"),
    path("documents/<int:pk>/reply/", api.Reply.as_view(), name="prepare-reply"),
    path("documents/<int:pk>/dispatch/", api.dispatch, name="dispatch-document"),
    path("documents/<int:pk>/results/", api.results, name="appeal-results"),
    path("documents/<int:pk>/links/", api.link, name="links"),
    path("documents/<int:pk>/links/<int:link_id>/", api.OneLink.as_view(), name="link"),
    path("documents/<int:pk>/access/", api.grant, name="grants"),
    path("documents/<int:pk>/access/<int:party_id>/", api.OneGrant.as_view(), name="grant"),
]
