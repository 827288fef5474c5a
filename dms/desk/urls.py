from django.urls import path

from dms.desk import card_actions, card_page, correspondents, registration

app_name = "desk"

urlpatterns = [
    path("documents/new/", registration.register, name="register"),
    path("documents/sender-hints/", registration.sender_hints, name="sender-hints"),
    path("documents/<int:pk>/", card_page.card, name="card"),
    path("documents/<int:pk>/history/", card_page.history, name="history"),
    path("documents/<int:pk>/edit/", registration.edit, name="edit"),
    path("documents/<int:pk>/discard/", card_actions.discard, name="discard"),
    path("documents/<int:pk>/annul/", card_actions.annul, name="annul"),
    path("documents/<int:pk>/close/", card_actions.close, name="close"),
    path("documents/<int:pk>/reopen/", card_actions.reopen, name="reopen"),
    path("documents/<int:pk>/reply/", card_actions.reply, name="reply"),
    path("documents/<int:pk>/dispatch/", card_actions.dispatch, name="dispatch"),
    path("documents/<int:pk>/results/", card_actions.results, name="results"),
    path("documents/<int:pk>/links/", card_actions.link, name="link"),
    path("documents/<int:pk>/links/<int:link_id>/remove/", card_actions.unlink, name="unlink"),
    path("documents/<int:pk>/access/", card_actions.grant, name="grant"),
    path("documents/<int:pk>/access/<int:party_id>/withdraw/", card_actions.ungrant, name="ungrant"),
    path("correspondents/", correspondents.directory, name="correspondents"),
    path("correspondents/new/", correspondents.edit, name="new-correspondent"),
    path("correspondents/<int:pk>/", correspondents.edit, name="correspondent"),
    path("correspondents/<int:pk>/merge/", correspondents.merge, name="merge-correspondent"),
]
