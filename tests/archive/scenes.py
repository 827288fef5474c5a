from datetime import UTC, date, datetime

from django.core.files.uploadedfile import SimpleUploadedFile

from dms.archive.actions.cases import close_case, save_case
from dms.archive.actions.destruction import approve_act, prepare_act
from dms.archive.actions.filing import file_document
from dms.desk.actions.cards import close_card, register_and_assign
from dms.documents.models import Document
from dms.files.actions.attachments import attach_file

LONG_AGO = datetime(2020, 3, 2, 9, tzinfo=UTC)


def new_case(office, index="01-12", year=2020, **fields):
    return save_case(office.clerk, **{"year": year, "index": index, "title": "Переписка", "years": 5, **fields})


def finish(office, document):
    close_card(office.clerk, document, "Исполнено")
    Document.objects.filter(pk=document.pk).update(completed_at=document.registered_at)
    return Document.objects.get(pk=document.pk)


def finished(office, summary="Письмо", at=LONG_AGO, **card):
    return finish(office, register_and_assign(office.clerk, {"summary": summary, **card}, at=at))


def attach(office, document, name, text):
    return attach_file(office.clerk, document, name, SimpleUploadedFile(name, text.encode()))


def due_case(office, *documents, **fields):
    case = new_case(office, **fields)
    for document in documents:
        file_document(office.clerk, document, case)
    close_case(office.clerk, case, date(2020, 12, 31))
    case.refresh_from_db()
    return case


def approved_act(office, *documents):
    return approve_act(office.admin, prepare_act(office.clerk, [due_case(office, *documents)]))
