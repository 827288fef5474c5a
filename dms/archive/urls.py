from django.urls import path

from dms.archive.views import cases, destruction, filing, lists

app_name = "archive"

urlpatterns = [
    path("archive/", lists.cases, name="cases"),
    path("archive/import/", lists.upload, name="import"),
    path("archive/roll/", lists.roll, name="roll"),
    path("archive/rules/", lists.rules, name="rules"),
    path("archive/unfiled/", lists.unfiled, name="unfiled"),
    path("archive/inventory/", lists.inventory, name="inventory"),
    path("archive/volume/", lists.volume, name="volume"),
    path("archive/cases/new/", cases.edit, name="new-case"),
    path("archive/cases/close/", cases.close, name="close"),
    path("archive/cases/<int:pk>/", cases.case, name="case"),
    path("archive/cases/<int:pk>/edit/", cases.edit, name="edit-case"),
    path("archive/cases/<int:pk>/reopen/", cases.reopen, name="reopen"),
    path("archive/cases/<int:pk>/delete/", cases.delete, name="delete"),
    path("archive/cases/<int:pk>/export.zip", cases.export, name="export"),
    path("archive/cases/<int:pk>/hold/", filing.hold_case, name="hold-case"),
    path("archive/holds/", lists.holds, name="holds"),
    path("archive/holds/<int:pk>/lift/", filing.lift, name="lift"),
    path("archive/due/", destruction.due, name="due"),
    path("archive/acts/", destruction.acts, name="acts"),
    path("archive/acts/new/", destruction.new_act, name="new-act"),
    path("archive/acts/<int:pk>/", destruction.act, name="act"),
    path("archive/acts/<int:pk>/approve/", destruction.approve, name="approve"),
    path("archive/acts/<int:pk>/withdraw/", destruction.withdraw, name="withdraw"),
    path("archive/erasures/", destruction.erasures, name="erasures"),
    path("archive/erasures/<int:pk>/", destruction.erasure, name="erasure"),
    path("archive/erasures/<int:pk>/confirm/", destruction.confirm, name="confirm"),
    path("archive/erasures/<int:pk>/decline/", destruction.decline, name="decline"),
    path("documents/file/", filing.file, name="file"),
    path("documents/<int:pk>/unfile/", filing.unfile, name="unfile"),
    path("documents/<int:pk>/hold/", filing.hold_document, name="hold-document"),
    path("documents/<int:pk>/erase-file/", destruction.ask, name="ask-erasure"),
]
