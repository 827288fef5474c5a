from django.urls import path

from dms.outgoing.api import approval, drafts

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
]
