from django.urls import path

from dms.outgoing.api import approval, dispatch, drafts, letterheads, orders

urlpatterns = [
    path("drafts/", drafts.Drafts.as_view(), name="drafts"),
    path("documents/<int:pk>/revisions/", drafts.Revisions.as_view(), name="revisions"),
    path("documents/<int:pk>/revisions/<int:number>/", drafts.OneRevision.as_view(), name="revision"),
    path("documents/<int:pk>/precedents/", drafts.Precedents.as_view(), name="precedents"),
    path("documents/<int:pk>/approval/", approval.Approval.as_view(), name="approval"),
    path("documents/<int:pk>/approval/decide/", approval.Deciding.as_view(), name="approval-decide"),
    path("documents/<int:pk>/approval/recall/", approval.Recall.as_view(), name="approval-recall"),
    path("documents/<int:pk>/signature/", approval.SignedCopy.as_view(), name="signature"),
    path("approval-routes/", approval.DefaultRoutes.as_view(), name="approval-routes"),
    path("approval-routes/<int:pk>/", approval.OneDefaultRoute.as_view(), name="approval-route"),
    path("documents/<int:pk>/letter.docx", letterheads.LetterDocx.as_view(), name="letter-docx"),
    path("documents/<int:pk>/letter.pdf", letterheads.LetterPdf.as_view(), name="letter-pdf"),
    path("letterheads/", letterheads.Letterheads.as_view(), name="letterheads"),
    path("letterheads/<slug:genre>/", letterheads.OneLetterhead.as_view(), name="letterhead"),
    path("documents/<int:pk>/dispatch/", dispatch.DispatchLetter.as_view(), name="dispatch-document"),
    path("documents/<int:pk>/dispatch/stop/", dispatch.StopEmails.as_view(), name="stop-emails"),
    path("dispatch/", dispatch.ToDispatch.as_view(), name="to-dispatch"),
    path("dispatch/envelopes.docx", letterheads.Envelopes.as_view(), name="envelopes"),
    path("dispatch/copies/", dispatch.Copies.as_view(), name="copies"),
    path("dispatch/copies/<int:pk>/", dispatch.OneCopy.as_view(), name="copy"),
    path("documents/<int:pk>/items/", orders.Items.as_view(), name="order-items"),
    path("documents/<int:pk>/items/<int:item_id>/stop/", orders.StopItem.as_view(), name="stop-item"),
]
