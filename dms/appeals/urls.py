from django.urls import path

from dms.appeals.views import cards, reception, review, sstu

app_name = "appeals"

urlpatterns = [
    path("documents/<int:pk>/forward/", cards.forward, name="forward"),
    path("documents/<int:pk>/no-reply/", cards.no_reply, name="no-reply"),
    path("documents/<int:pk>/decisions/<int:decision_id>/call-off/", cards.call_off, name="call-off"),
    path("documents/<int:pk>/source/", cards.source, name="source"),
    path("documents/<int:pk>/source/report/", cards.report_to_forwarder, name="report-to-forwarder"),
    path("documents/<int:pk>/results/", cards.results, name="results"),
    path("documents/<int:pk>/reply-file/", cards.reply_file, name="reply-file"),
    path("documents/<int:pk>/reception/", reception.reception_card, name="reception-card"),
    path("appeals/reception/", reception.new_reception, name="reception"),
    path("appeals/sstu/", sstu.report, name="sstu"),
    path("appeals/sstu/account/", sstu.account, name="sstu-account"),
    path("appeals/classifier/", sstu.classifier, name="classifier"),
    path("appeals/classifier/<int:pk>/", sstu.map_rubric, name="map-rubric"),
    path("control/appeals/", review.review, name="review"),
    path("control/appeals/documents/", review.documents, name="review-documents"),
    path("control/appeals/questions/", review.questions, name="review-questions"),
]
