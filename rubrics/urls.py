from django.urls import path

from rubrics.review import views as review
from rubrics.thesaurus import views as thesaurus

app_name = "rubrics"

urlpatterns = [
    path("rubrics/", thesaurus.rubrics, name="rubrics"),
    path("rubrics/new/", thesaurus.new_rubric, name="new-rubric"),
    path("rubrics/<int:pk>/", thesaurus.rubric, name="rubric"),
    path("rubrics/misfits/", thesaurus.misfits, name="misfits"),
    path("documents/<int:pk>/membership/", thesaurus.card_panel, name="card-panel"),
    path("documents/<int:pk>/membership/confirm/", thesaurus.confirm, name="confirm"),
    path("rubrics/review/", review.review, name="review"),
    path("rubrics/review/rules/", review.rules, name="rules"),
    path("rubrics/review/<int:pk>/", review.suggestion, name="suggestion"),
    path("rubrics/review/<int:pk>/documents/", review.evidence, name="evidence"),
    path("rubrics/review/<int:pk>/preview/", review.preview, name="preview"),
    path("rubrics/review/<int:pk>/postpone/", review.postpone, name="postpone"),
    path("rubrics/review/<int:pk>/dismiss/", review.dismiss, name="dismiss"),
    path("rubrics/review/<int:pk>/reopen/", review.reopen, name="reopen"),
    path("rubrics/review/<int:pk>/undo/", review.undo, name="undo"),
]
