from django.urls import path

from dms.outgoing.views import approval, drafts

app_name = "outgoing"

urlpatterns = [
    path("drafts/", drafts.drafts, name="drafts"),
    path("drafts/new/<slug:name>/", drafts.new, name="new"),
    path("documents/<int:pk>/write/", drafts.edit, name="edit"),
    path("documents/<int:pk>/precedents/", drafts.precedents, name="precedents"),
    path("documents/<int:pk>/reply-like/", drafts.reply_like, name="reply-like"),
    path("documents/<int:pk>/revisions/", drafts.revisions, name="revisions"),
    path("documents/<int:pk>/revisions/<int:number>/", drafts.revisions, name="revision"),
    path("documents/<int:pk>/approval/", approval.sheet, name="sheet"),
    path("documents/<int:pk>/approval/recall/", approval.recall, name="recall"),
    path("documents/<int:pk>/signature/", approval.signed_copy, name="signed-copy"),
]
