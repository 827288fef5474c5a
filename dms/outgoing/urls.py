from django.urls import path

from dms.outgoing.views import approval, dispatch, drafts, letterheads, orders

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
    path("documents/<int:pk>/letter.docx", letterheads.letter, {"suffix": "docx"}, name="letter-docx"),
    path("documents/<int:pk>/letter.pdf", letterheads.letter, {"suffix": "pdf"}, name="letter-pdf"),
    path("letterheads/", letterheads.letterheads, name="letterheads"),
    path("letterheads/<slug:genre>/", letterheads.download_letterhead, name="letterhead"),
    path("letterheads/<slug:genre>/upload/", letterheads.upload, name="upload-letterhead"),
    path("letterheads/<slug:genre>/remove/", letterheads.remove, name="remove-letterhead"),
    path("documents/<int:pk>/dispatch/", dispatch.dispatch, name="dispatch"),
    path("documents/<int:pk>/dispatch/stop/", dispatch.stop_emails, name="stop-emails"),
    path("dispatch/", dispatch.waiting, name="to-dispatch"),
    path("dispatch/many/", dispatch.dispatch_many, name="dispatch-many"),
    path("dispatch/register/", dispatch.postal_register, name="postal-register"),
    path("dispatch/envelopes.docx", letterheads.envelopes, name="envelopes"),
    path("dispatch/copies/<int:pk>/", dispatch.tracking, name="tracking"),
    path("documents/<int:pk>/items/", orders.items, name="items"),
    path("documents/<int:pk>/items/<int:item_id>/stop/", orders.stop, name="stop-item"),
]
