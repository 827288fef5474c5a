from django.urls import path

from rubrics.api import field, suggestions

urlpatterns = [
    path("documents/<int:pk>/membership/", field.Membership.as_view(), name="membership"),
    path("documents/<int:pk>/membership/confirm/", field.Confirmation.as_view(), name="filing-confirm"),
    path("rubrics/", field.Rubrics.as_view(), name="rubrics"),
    path("rubrics/<int:pk>/", field.RubricDetail.as_view(), name="rubric"),
    path("rubrics/<int:pk>/words/<str:word>/", field.RubricWord.as_view(), name="rubric-word"),
    path("rubrics/misfits/", field.Misfits.as_view(), name="rubric-misfits"),
    path("rubrics/review/", suggestions.ReviewRun.as_view(), name="rubric-review"),
    path("rubrics/review/rules/", suggestions.Rules.as_view(), name="rubric-rules"),
    path("rubrics/changes/", suggestions.Changes.as_view(), name="rubric-changes"),
    path("rubrics/changes/<int:pk>/", suggestions.ChangeDetail.as_view(), name="rubric-change"),
    path("rubrics/changes/<int:pk>/documents/", suggestions.Documents.as_view(), name="rubric-change-documents"),
    path("rubrics/changes/<int:pk>/preview/", suggestions.Preview.as_view(), name="rubric-change-preview"),
    path("rubrics/changes/<int:pk>/apply/", suggestions.Apply.as_view(), name="rubric-change-apply"),
    path("rubrics/changes/<int:pk>/postpone/", suggestions.Postpone.as_view(), name="rubric-change-postpone"),
    path("rubrics/changes/<int:pk>/dismiss/", suggestions.Dismiss.as_view(), name="rubric-change-dismiss"),
    path("rubrics/changes/<int:pk>/reopen/", suggestions.Reopen.as_view(), name="rubric-change-reopen"),
    path("rubrics/changes/<int:pk>/undo/", suggestions.Undo.as_view(), name="rubric-change-undo"),
]
