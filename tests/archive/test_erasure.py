"""A word is planted wherever a document's words can get to, and then looked for in all that Dyak stores."""

import os
import signal
from datetime import timedelta
from email.message import EmailMessage

import pytest
from django.conf import settings
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from dms.appeals.actions.decisions import leave_unanswered
from dms.appeals.actions.particulars import set_source
from dms.appeals.models import Ground, Reception
from dms.appeals.review import AppealScope, appeals_review
from dms.appeals.sstu import prepare_report
from dms.archive import jobs
from dms.archive.actions import destruction
from dms.archive.actions.files import ask_erasure, confirm_erasure
from dms.archive.actions.filing import place_hold
from dms.archive.erasure import copies
from dms.archive.models import Act, Cleanup, Placement
from dms.control.reports.periods import DateRange
from dms.db.transaction import Conflict
from dms.desk.actions.cards import close_card, correct_card, register_and_assign, reopen_card
from dms.desk.actions.reregistration import reregister_card
from dms.documents.actions.registration import save_draft
from dms.documents.models import Access, Batch, CustomField, Document, Journal, Rubric
from dms.documents.search.index import stale_documents
from dms.exchange.actions import receive_upload
from dms.exchange.models import PendingUpdate
from dms.exchange.models import Upload as ImportUpload
from dms.exchange.options import ImportOptions
from dms.files.actions.attachments import remove_file
from dms.files.actions.uploads import keep_upload
from dms.files.models import Attachment, Content
from dms.files.storage import pages_folder, path_of
from dms.history.models import Event
from dms.inbox.actions.arrival import receive_item
from dms.inbox.actions.decisions import attach_item
from dms.inbox.models import Source
from dms.jobs.kinds import unwatched
from dms.jobs.models import Job
from dms.jobs.runner import run_now, run_queued
from dms.notices.models import Notice
from dms.outgoing.models import Revision
from dms.people.models import Correspondent, Role, User
from dms.resolutions.actions.assignments import Item, write_resolution
from dms.resolutions.actions.reports import submit_report
from tests.archive.planted import WORDS, places_with_word
from tests.archive.scenes import LONG_AGO, approved_act, attach, finish, finished
from tests.conftest import add_person, client_of


@pytest.fixture(autouse=True)
def _wait_out_parallel_tests(monkeypatch):
    """Their transactions are on the same PostgreSQL server."""
    if connection.vendor == "postgresql":
        monkeypatch.setattr("dms.archive.erasure.database.WAIT_SECONDS", 300)


def upload(name, text):
    return SimpleUploadedFile(name, text.encode())


def mail_with_scan(office, document):
    message = EmailMessage()
    message["Subject"], message["From"] = "Документы", "anna@example.org"
    message.set_content("Прилагаю")
    message.add_attachment(f"Паспорт {WORDS}".encode(), maintype="text", subtype="plain", filename=f"{WORDS}.txt")
    item = receive_item(office.clerk, Source.UPLOAD, "письмо.eml", SimpleUploadedFile("письмо.eml", bytes(message)))[0]
    run_queued()
    item.refresh_from_db()
    attach_item(office.clerk, item, document)
    return document.attachments.get(name=f"{WORDS}.txt")


def learn_and_copy(office, document):
    """All that is made from documents, or holds them by the way."""
    rubric = Rubric.objects.get(name="Фауна")
    for number in range(3):
        finished(office, f"Отлов собак {number}", rubrics=[rubric])
    receive_upload(office.admin, upload("журнал.csv", f"Дата;Содержание\n01.02.2020;{WORDS}\n"), ImportOptions())
    run_queued()
    for kind in ("recommender.train", "rubrics.review", "rubrics.read", "ontology.propose"):
        run_now(kind)
    Job.objects.create(kind="ontology.propose", state=Job.State.FAILED, error=WORDS, result=[WORDS])
    (settings.HOME / "backups").mkdir(exist_ok=True)
    (settings.HOME / "backups" / "before-migration-20270101-000000.sqlite3").write_text(WORDS)
    for content in Content.objects.filter(attachments__document=document, transcript__text__contains=WORDS):
        pages_folder(content.sha256).mkdir(parents=True, exist_ok=True)
        (pages_folder(content.sha256) / "words.json").write_text(WORDS)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


@pytest.fixture
def careless_database(committed_db):
    """Some builds of SQLite zero what they delete, which would hide a fault."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA secure_delete = OFF")


def test_an_act_leaves_no_word_of_its_documents(committed_db, careless_database, office, tmp_path):
    CustomField.objects.create(name="Адрес")
    card = {
        "summary": WORDS,
        "text": WORDS,
        "sender_number": WORDS,
        "custom": {"Адрес": WORDS},
        "rubrics": [Rubric.objects.create(name="Фауна")],
        "correspondent": Correspondent(name=WORDS, address=WORDS, is_citizen=True),
    }
    former = register_and_assign(office.clerk, {**card, "addressees": [office.manager.party]}, at=LONG_AGO)
    document = reregister_card(office.clerk, former, Journal.objects.get(type=Journal.Type.APPEALS))
    correct_card(office.clerk, document, {"summary": f"О {WORDS}"}, None)
    resolution = write_resolution(office.manager, document, [Item([office.executor.party], WORDS)])
    submit_report(office.executor, resolution.tasks.get(), WORDS)
    mail_with_scan(office, document)
    remove_file(office.clerk, attach(office, document, "старое.txt", f"Старое {WORDS}"))
    keep_upload(office.clerk, "забытое.txt", upload("забытое.txt", f"Старое {WORDS}"))
    shared = attach(office, document, f"бланк {WORDS}.txt", "Общий бланк")
    kept = attach(office, finished(office), "бланк.txt", "Общий бланк")
    attach(office, document, f"ещё бланк {WORDS}.txt", "Общий бланк")
    letter = save_draft(office.clerk, {"summary": WORDS, "journal": Journal.objects.get(type="outgoing")})
    letter = register_and_assign(office.clerk, {"text": WORDS}, draft=letter, at=LONG_AGO)
    assert Revision.objects.filter(document=letter).exists()
    document, letter = finish(office, document), finish(office, letter)
    learn_and_copy(office, document)
    before = places_with_word(tmp_path)
    assert {place.split("/")[0] for place in before} >= {"files", "cache", "backups", "backup", "database"}
    # A model has numbers for words, which no search would find.
    assert list(settings.HOME.glob("models/*/*"))
    history = list(Event.objects.filter(document_id=document.pk).values_list("id", "at", "actor", "action"))

    act = approved_act(office, document, letter)
    run_queued()

    assert places_with_word(tmp_path) == set()
    assert not list(settings.HOME.glob("models/*/*"))
    assert not Cleanup.objects.exists()
    assert not stale_documents()
    assert shared.content == kept.content
    assert path_of(kept.content.sha256).read_text() == "Общий бланк"
    assert set(history) < set(Event.objects.filter(document_id=document.pk).values_list("id", "at", "actor", "action"))
    client = client_of(office.clerk)
    page = client.get(document.get_absolute_url()).text
    assert all(sign in page for sign in (document.number, "02.03.2020", str(act), "approved by Admin"))
    for url in (f"/documents/{document.pk}/history/", f"/api/v1/documents/{document.pk}/", "/api/v1/changes/"):
        assert client.get(url).status_code == 200
    admin = client_of(office.admin)
    assert [admin.get(url).status_code for url in ("/status/", "/rubrics/")] == [200, 200]
    assert run_now("recommender.train")["serving"]


def test_an_erased_file_leaves_no_word_and_the_card_stays(committed_db, careless_database, office, tmp_path):
    document = finished(office, "Заявление", rubrics=[Rubric.objects.create(name="Фауна")])
    other = attach(office, document, "заявление.txt", "Прошу помочь")
    scan = mail_with_scan(office, document)
    learn_and_copy(office, document)
    assert {place.split("/")[0] for place in places_with_word(tmp_path)} >= {"files", "cache", "backup", "database"}

    asked = client_of(office.clerk).post(
        f"/api/v1/documents/{document.pk}/erasures/", {"file_id": scan.pk, "reason": "Чужой паспорт"}, format="json"
    )
    assert sorted(asked.json()["files"]) == [scan.name, "письмо.eml"]
    assert Attachment.objects.filter(pk=scan.pk).exists()
    done = client_of(office.admin).post(f"/api/v1/archive/erasures/{asked.json()['erasure']['id']}/confirm/")
    assert done.json()["erasure"]["confirmed_by"] == "Admin"
    run_queued()

    assert places_with_word(tmp_path) == set()
    assert list(document.attachments.all()) == [other]
    assert Document.objects.get(pk=document.pk).summary == "Заявление"
    assert not stale_documents()


@pytest.mark.parametrize("step", ["erase_cards", "delete_if_unlisted", "compact"])
def test_a_killed_destruction_is_finished_by_the_next_run(committed_db, office, tmp_path, monkeypatch, step):
    documents = [finished(office, f"{WORDS} {number}") for number in range(3)]
    for document in documents:
        attach(office, document, "скан.txt", document.summary)
    Job.objects.all().delete()
    act = approved_act(office, *documents)
    monkeypatch.setattr(destruction, "BATCH", 1)
    module = {"erase_cards": destruction, "delete_if_unlisted": copies, "compact": jobs}[step]
    connection.close()
    if not (child := os.fork()):
        try:
            real, calls = getattr(module, step), iter(range(step != "compact"))

            def die_halfway(*arguments):
                if next(calls, None) is None:
                    os.kill(os.getpid(), signal.SIGKILL)
                real(*arguments)

            setattr(module, step, die_halfway)
            jobs.erase(unwatched)
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    assert jobs.has_work()

    jobs.erase(unwatched)

    assert not jobs.has_work()
    assert places_with_word(tmp_path) == set()
    assert Act.objects.get(pk=act.pk).state == Act.State.DONE
    assert Event.objects.filter(action=destruction.DESTROYED.code).count() == 3


@pytest.fixture
def no_compaction(monkeypatch):
    """A database cannot be rewritten inside the transaction that these tests run in."""
    monkeypatch.setattr(jobs, "compact", lambda: True)


def test_what_a_running_job_writes_afterwards_is_swept_too(office, no_compaction):
    training = Job.objects.create(kind="recommender.train", state=Job.State.RUNNING)
    approved_act(office, finished(office, WORDS))
    run_queued()
    assert Cleanup.objects.filter(swept=False).exists()
    assert not jobs.has_work()
    (late := settings.HOME / "models" / "suggestions" / "late").mkdir(parents=True)
    Job.objects.filter(pk=training.pk).update(state=Job.State.DONE)
    assert jobs.has_work()
    jobs.erase(unwatched)
    assert not (late.exists() or Cleanup.objects.exists())


def test_a_large_database_is_rewritten_at_night_or_after_a_day(office, no_compaction, monkeypatch):
    monkeypatch.setattr(jobs, "COMPACTED_AT_ONCE", -1)
    monkeypatch.setattr(jobs, "is_night", lambda: False)
    approved_act(office, finished(office))
    run_queued()
    assert Cleanup.objects.get().swept
    assert not jobs.has_work()
    Cleanup.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert jobs.has_work()


def test_what_is_reopened_held_or_given_a_file_after_approval_is_spared(office, no_compaction):
    reopened, held, added_to, reworked, doomed = documents = [finished(office, name) for name in "АБВГД"]
    approved_act(office, *documents)
    reopen_card(office.clerk, reopened, "Жалоба")
    place_hold(office.clerk, held, "Суд")
    attach(office, added_to, "новое.txt", "Новое")
    reopen_card(office.clerk, reworked, "Жалоба")
    close_card(office.clerk, reworked, "Рассмотрена")
    run_queued()
    assert list(Document.objects.order_by("id").values_list("summary", flat=True)) == [*"АБВГ", ""]
    assert Placement.objects.get().document == doomed


def test_the_owner_of_a_waiting_import_is_told_why_its_file_has_gone(office, no_compaction):
    waiting = receive_upload(office.admin, upload("журнал.csv", "Дата;Содержание\n01.02.2020;А\n"), ImportOptions())
    run_queued()
    approved_act(office, finished(office))
    run_queued()
    page = client_of(office.admin).get(waiting.get_absolute_url()).text
    assert "removed when documents were destroyed" in page
    assert "Check again" not in page


def test_the_files_of_an_import_that_is_still_updating_cards_stay(office, no_compaction):
    stored = keep_upload(office.clerk, "скан.txt", upload("скан.txt", "Скан"))
    stored.delete()
    Content.objects.update(received_at=LONG_AGO)
    batch, files = Batch.objects.create(published=True), {"скан.txt": stored.content_id}
    PendingUpdate.objects.create(batch=batch, document=finished(office), values={}, said={}, files=files)
    approved_act(office, finished(office))
    jobs.erase(unwatched)
    assert path_of(Content.objects.get().sha256).exists()


def test_a_sent_copy_stays_in_the_register_and_its_citizen_leaves_every_table(office, no_compaction):
    citizen = Correspondent.objects.create(name=WORDS, is_citizen=True)
    LogEntry.objects.log_actions(office.admin.pk, [citizen], CHANGE)
    letter = finished(office, journal=Journal.objects.get(type="outgoing"))
    copy = {"correspondent": citizen, "name": WORDS, "address": WORDS, "method": "post", "clerk": office.clerk}
    letter.dispatches.create(state="sent", sent_on=LONG_AGO.date(), **copy)
    letter.dispatches.create(state="failed", **copy)
    approved_act(office, letter)
    run_queued()
    assert list(letter.dispatches.values_list("sent_on", "method", "name", "address")) == [
        (LONG_AGO.date(), "post", "", "")
    ]
    assert not (Correspondent.objects.exists() or LogEntry.objects.exists())
    for url in (
        letter.get_absolute_url(),
        "/api/v1/dispatch/copies/",
        "/dispatch/register/?first=2020-03-02&last=2020-03-02",
    ):
        assert client_of(office.clerk).get(url).status_code == 200


def test_a_destroyed_appeal_leaves_no_word_and_counts_as_it_did(committed_db, office, tmp_path):
    def citizen(name):
        return Correspondent.objects.create(name=name, is_citizen=True)

    appeals, roads = Journal.objects.get(type="appeals"), Rubric.objects.create(name="Дороги")
    card = {"journal": appeals, "rubrics": [roads], "correspondent": citizen(f"А {WORDS}")}
    joint = register_and_assign(office.clerk, card | {"summary": "Ямы", "co_applicants": [citizen("Б")]}, at=LONG_AGO)
    set_source(office.clerk, joint, forwarder=Correspondent(name="Губернатор"), forwarder_number=WORDS)
    Reception.objects.create(document=joint, official=office.manager.party, held_at=LONG_AGO, oral_answer=WORDS)
    leave_unanswered(office.clerk, joint, Ground.objects.create(name="Нечитаемо", article="ст. 11"), note=WORDS)
    Document.objects.update(completed_at=LONG_AGO)
    others = finished(office, **card), finished(office, journal=appeals)
    scope = AppealScope(DateRange(LONG_AGO.date(), LONG_AGO.date()))

    def figures():
        reviews = (appeals_review(office.clerk, scope, by) for by in ("trait", "source", "rubric"))
        return {row.name: row.counts for review in reviews for row in review.rows}

    before = figures()
    assert [before[name].total() for name in ("Collective", "With no applicant named", "Oral")] == [1, 1, 1]
    approved_act(office, joint, *others)
    run_queued()
    assert figures() == before
    assert places_with_word(tmp_path) == set()
    report = prepare_report(office.clerk, LONG_AGO.date().replace(day=1))
    assert not (report.ready or report.incomplete)


def test_nothing_brings_a_destroyed_card_back(office, no_compaction):
    def import_journal(text):
        file = upload("журнал.csv", f"Номер;Дата;Содержание\n7;02.03.2020;{text}\n")
        receive_upload(office.admin, file, ImportOptions(), dry_run=False)
        run_queued()

    import_journal(WORDS)
    document = Document.objects.get()
    approved_act(office, document)
    run_queued()
    for text in (WORDS, f"{WORDS} снова"):
        import_journal(text)
        assert Document.objects.get().summary == ""
    assert client_of(office.admin).get(ImportUpload.objects.earliest("id").get_absolute_url()).status_code == 200
    for attempt in (
        lambda: correct_card(office.clerk, document, {"summary": "Снова"}, None),
        lambda: reopen_card(office.clerk, document, "Снова"),
        lambda: write_resolution(
            office.clerk, document, [Item([office.executor.party], "Снова", for_information=True)]
        ),
        lambda: attach(office, document, "снова.txt", "Снова"),
    ):
        with pytest.raises(Conflict, match="destroyed"):
            attempt()


def test_a_file_needs_a_clerk_and_an_admin_who_are_different_people(office):
    file = attach(office, finished(office), "скан.txt", WORDS)
    erasure = ask_erasure(office.clerk, file, "Чужой")
    assert Notice.objects.get(action="archive.erasure_asked").user == office.admin
    same_person = User.objects.create(username="clerk-admin", role=Role.ADMIN, party=office.clerk.party)
    for user in (office.clerk, add_person("second", Role.CLERK), same_person, office.manager):
        with pytest.raises(PermissionDenied):
            confirm_erasure(user, erasure)
    hold = place_hold(office.admin, file.document, "Суд")
    with pytest.raises(Conflict, match="on hold"):
        confirm_erasure(office.admin, erasure)
    hold.delete()
    confirm_erasure(office.admin, erasure)
    with pytest.raises(Conflict):
        confirm_erasure(office.admin, erasure)


def test_an_admin_takes_no_part_in_a_card_that_they_do_not_see(office):
    erasure = ask_erasure(
        office.clerk, attach(office, finished(office, access=Access.RESTRICTED), "а.txt", "а"), "Чужой"
    )
    assert client_of(office.admin).get("/api/v1/archive/erasures/").json()["results"] == []
    with pytest.raises(PermissionDenied):
        confirm_erasure(office.admin, erasure)


def test_erasing_a_version_leaves_the_others_and_room_for_more(office):
    document = finished(office)
    first, second, third = (attach(office, document, "скан.txt", text) for text in ("раз", "два", "три"))
    for wrong in (first, third):
        confirm_erasure(office.clerk, ask_erasure(office.admin, wrong, "Чужой"))
    assert document.attachments.get(current=True) == second
    assert attach(office, document, "скан.txt", "четыре").version == 3
