"""Short ways to put appeals into an office."""

from django.core.files.uploadedfile import SimpleUploadedFile

from dms.desk.actions.cards import register_and_assign
from dms.desk.actions.replies import prepare_reply
from dms.documents.models import Document, Journal, Rubric
from dms.files.actions.attachments import attach_file
from dms.outgoing.actions.dispatch import dispatch
from dms.people.models import Correspondent


def rubric(name, code=""):
    return Rubric.objects.get_or_create(name=name, code=code)[0]


def new_appeal(office, *rubrics, executors=(), **card):
    citizen = Correspondent(name="Петрова Анна Ивановна", address="ул. Мира, 5", is_citizen=True)
    card = {"summary": "Ямы и темнота", "correspondent": citizen, "rubrics": list(rubrics), **card}
    card |= {"journal": Journal.objects.get(type="appeals"), "addressees": [office.manager.party]}
    return register_and_assign(office.clerk, card, executors)


def registered(office, draft_id):
    return register_and_assign(office.clerk, {}, draft=Document.objects.get(pk=draft_id))


def send(office, draft_id):
    dispatch(office.clerk, letter := registered(office, draft_id))
    return letter


def draft_reply(office, appeal, file=b""):
    draft = prepare_reply(office.clerk, appeal)
    if file:
        attach_file(office.clerk, draft, "ответ.txt", SimpleUploadedFile("ответ.txt", file))
    return draft.pk


def standing(appeal):
    appeal.refresh_from_db()
    return appeal.state, list(appeal.filings.values_list("result", flat=True))
