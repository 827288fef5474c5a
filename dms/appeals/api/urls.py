from django.urls import path

from dms.appeals.api import cards, review, sstu

urlpatterns = [
    path("documents/<int:pk>/appeal/", cards.Appeal.as_view(), name="appeal"),
    path("documents/<int:pk>/forward/", cards.Forwarding.as_view(), name="forward-appeal"),
    path("documents/<int:pk>/no-reply/", cards.NoReply.as_view(), name="leave-unanswered"),
    path("documents/<int:pk>/decisions/<int:decision_id>/", cards.OneDecision.as_view(), name="appeal-decision"),
    path("documents/<int:pk>/source/", cards.Source.as_view(), name="appeal-source"),
    path("documents/<int:pk>/source/report/", cards.ReportToForwarder.as_view(), name="report-to-forwarder"),
    path("documents/<int:pk>/reply-file/", cards.ReplyFile.as_view(), name="reply-file"),
    path("appeals/receptions/", cards.Receptions.as_view(), name="receptions"),
    path("appeals/grounds/", cards.Grounds.as_view(), name="grounds"),
    path("appeals/classifier/", sstu.Classifier.as_view(), name="classifier"),
    path("reports/sstu/", sstu.SstuReport.as_view(), name="sstu"),
    path("reports/sstu/account/", sstu.SstuAccount.as_view(), name="sstu-account"),
    path("reports/appeals/", review.Appeals.as_view(), name="appeals"),
    path("reports/appeals/documents/", review.AppealsDocuments.as_view(), name="appeals-documents"),
    path("reports/appeals/questions/", review.AppealsQuestions.as_view(), name="appeals-questions"),
]
