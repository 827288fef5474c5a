from django.urls import path

from dms.archive.api import cases, destruction

urlpatterns = [
    path("archive/cases/", cases.Cases.as_view()),
    path("archive/cases/import/", cases.Import.as_view()),
    path("archive/cases/roll/", cases.Roll.as_view()),
    path("archive/cases/<int:pk>/", cases.Case.as_view()),
    path("archive/cases/<int:pk>/close/", cases.Close.as_view()),
    path("archive/cases/<int:pk>/reopen/", cases.Reopen.as_view()),
    path("archive/cases/<int:pk>/documents/", cases.Contents.as_view()),
    path("archive/cases/<int:pk>/export.zip", cases.Export.as_view()),
    path("archive/cases/<int:pk>/hold/", destruction.HoldCase.as_view()),
    path("archive/unfiled/", cases.Unfiled.as_view()),
    path("archive/inventory/", cases.Inventory.as_view()),
    path("archive/volume/", cases.Volume.as_view()),
    path("archive/rules/", cases.Rules.as_view()),
    path("archive/holds/", destruction.Holds.as_view()),
    path("archive/holds/<int:pk>/", destruction.LiftHold.as_view()),
    path("archive/due/", destruction.Due.as_view()),
    path("archive/acts/", destruction.Acts.as_view()),
    path("archive/acts/<int:pk>/", destruction.OneAct.as_view()),
    path("archive/acts/<int:pk>/approve/", destruction.Approve.as_view()),
    path("archive/erasures/", destruction.Erasures.as_view()),
    path("archive/erasures/<int:pk>/", destruction.Erasure.as_view()),
    path("archive/erasures/<int:pk>/confirm/", destruction.Confirm.as_view()),
    path("documents/<int:pk>/case/", cases.DocumentCase.as_view()),
    path("documents/<int:pk>/hold/", destruction.HoldDocument.as_view()),
    path("documents/<int:pk>/erasures/", destruction.AskErasure.as_view()),
]
