from django.urls import path

from rubrics.review import api as review
from rubrics.thesaurus import api as thesaurus

urlpatterns = [
    path("documents/<int:pk>/membership/", thesaurus.Membership.as_view(), name="membership"),
    path("documents/<int:pk>/membership/confirm/", thesaurus.Confirmation.as_view(), name="filing-confirm"),
    path("rubrics/", thesaurus.Rubrics.as_view(), name="rubrics"),
    path("rubrics/<int:pk>/", thesaurus.RubricDetail.as_view(), name="rubric"),
    path("rubrics/<int:pk>/words/<str:word>/", thesaurus.RubricWord.as_view(), name="rubric-word"),
    path("rubrics/misfits/", thesaurus.Misfits.as_view(), name="rubric-misfits"),
    path("rubrics/review/", review.ReviewRun.as_view(), name="rubric-review"),
    path("rubrics/review/rules/", review.Rules.as_view(), name="rubric-rules"),
    path("rubrics/changes/", review.Changes.as_view(), name="rubric-changes"),
    path("rubrics/changes/<int:pk>/", review.ChangeDetail.as_view(), name="rubric-change"),
    path("rubrics/changes/<int:pk>/documents/", review.Documents.as_view(), name="rubric-change-documents"),
    path("rubrics/changes/<int:pk>/preview/", review.Preview.as_view(), name="rubric-change-preview"),
    path("rubrics/changes/<int:pk>/apply/", review.Apply.as_view(), name="rubric-change-apply"),
    path("rubrics/changes/<int:pk>/postpone/", review.Postpone.as_view(), name="rubric-change-postpone"),
    path("rubrics/changes/<int:pk>/dismiss/", review.Dismiss.as_view(), name="rubric-change-dismiss"),
    path("rubrics/changes/<int:pk>/reopen/", review.Reopen.as_view(), name="rubric-change-reopen"),
    path("rubrics/changes/<int:pk>/undo/", review.Undo.as_view(), name="rubric-change-undo"),
]
