"""Drafts at each stage of their life."""

from dms.desk.actions.cards import register_and_assign
from dms.desk.actions.replies import prepare_reply
from dms.documents.actions.registration import save_draft
from dms.documents.models import Journal
from dms.outgoing.actions.approval import decide, send_for_approval
from dms.outgoing.selectors.routes import Route
from dms.people.models import Correspondent
from tests.conftest import client_of

TEXT = "Фонари будут починены."


def appeal_from(office, name="Петрова Анна Ивановна", summary="Не горят фонари", address="", **card):
    applicant = Correspondent.objects.create(name=name, address=address, is_citizen=True)
    card = {"journal": Journal.objects.get(type="appeals"), "summary": summary, "correspondent": applicant, **card}
    return register_and_assign(office.clerk, card, [office.executor.party])


def reply_to(office, appeal, text=TEXT):
    return save_draft(office.executor, {"text": text}, draft=prepare_reply(office.executor, appeal))


def sent(office, *stages, draft=None):
    """The executor's reply, on its way through `stages` of users to the manager's signature."""
    draft = draft or reply_to(office, appeal_from(office))
    route = Route([[user.party for user in stage] for stage in stages], office.manager.party)
    send_for_approval(office.executor, draft, route)
    return draft


def signed(office, draft=None):
    draft = sent(office, draft=draft)
    decide(office.manager, draft, "sign")
    draft.refresh_from_db()
    return draft


def answered(office, appeal, text, *stages):
    """A reply that has gone all the way."""
    draft = sent(office, *stages, draft=reply_to(office, appeal, text))
    for user in (user for stage in stages for user in stage):
        decide(user, draft, "approve")
    decide(office.manager, draft, "sign")
    for step in ("register", "dispatch"):
        assert call(office.clerk, draft, f"{step}/").status_code == 200
    return draft


def call(user, document, path="", method="post", **body):
    return getattr(client_of(user), method)(f"/api/v1/documents/{document.pk}/{path}", body, format="json")


def read(user, document, path=""):
    return client_of(user).get(f"/api/v1/documents/{document.pk}/{path}")
