from django.urls import path

from dms.desk.views import bulk, card, card_actions, correspondents, journal, registration

app_name = "desk"

urlpatterns = [
    path("documents/", journal.journal, name="journal"),
    path("documents/print/", journal.printed_journal, name="print"),
    path("documents/views/", journal.save_view, name="save-view"),
    path("documents/views/<int:pk>/delete/", journal.delete_view, name="delete-view"),
    path("documents/assign/", bulk.assign, name="assign-many"),
    path("documents/close/", bulk.close, name="close-many"),
    path("documents/<int:pk>/preview/", journal.preview, name="preview"),
    path("documents/new/", registration.register, name="register"),
    path("documents/sender-hints/", registration.sender_hints, name="sender-hints"),
    path("documents/journal-hint/", registration.journal_hint, name="journal-hint"),
    path("documents/<int:pk>/", card.card, name="card"),
    path("documents/<int:pk>/history/", card.history, name="history"),
    path("documents/<int:pk>/edit/", registration.edit, name="edit"),
    path("documents/<int:pk>/discard/", card_actions.delete, name="discard"),
    path("documents/<int:pk>/reregister/", card_actions.reregister, name="reregister"),
    path("documents/<int:pk>/annul/", card_actions.annul, name="annul"),
    path("documents/<int:pk>/close/", card_actions.close, name="close"),
    path("documents/<int:pk>/reopen/", card_actions.reopen, name="reopen"),
    path("documents/<int:pk>/reply/", card_actions.reply, name="reply"),
    path("documents/<int:pk>/links/", card_actions.link, name="link"),
    path("documents/<int:pk>/links/<int:link_id>/remove/", card_actions.unlink, name="unlink"),
    path("documents/<int:pk>/access/", card_actions.grant, name="grant"),
    path("documents/<int:pk>/access/<int:party_id>/withdraw/", card_actions.withdraw, name="ungrant"),
    path("correspondents/", correspondents.directory, name="correspondents"),
    path("correspondents/new/", correspondents.edit, name="new-correspondent"),
    path("correspondents/<int:pk>/", correspondents.edit, name="correspondent"),
    path("correspondents/<int:pk>/merge/", correspondents.merge, name="merge-correspondent"),
]
