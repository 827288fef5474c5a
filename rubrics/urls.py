from django.urls import path

from rubrics.pages import field, suggestions

app_name = "rubrics"

urlpatterns = [
    path("rubrics/", field.rubrics, name="rubrics"),
    path("rubrics/new/", field.new_rubric, name="new-rubric"),
    path("rubrics/<int:pk>/", field.rubric, name="rubric"),
    path("rubrics/misfits/", field.misfits, name="misfits"),
    path("documents/<int:pk>/membership/", field.card_panel, name="card-panel"),
    path("documents/<int:pk>/membership/confirm/", field.confirm, name="confirm"),
    path("rubrics/review/", suggestions.review, name="review"),
    path("rubrics/review/rules/", suggestions.rules, name="rules"),
    path("rubrics/review/<int:pk>/", suggestions.suggestion, name="suggestion"),
    path("rubrics/review/<int:pk>/documents/", suggestions.evidence, name="evidence"),
    path("rubrics/review/<int:pk>/preview/", suggestions.preview, name="preview"),
    path("rubrics/review/<int:pk>/postpone/", suggestions.postpone, name="postpone"),
    path("rubrics/review/<int:pk>/dismiss/", suggestions.dismiss, name="dismiss"),
    path("rubrics/review/<int:pk>/reopen/", suggestions.reopen, name="reopen"),
    path("rubrics/review/<int:pk>/undo/", suggestions.undo, name="undo"),
]
