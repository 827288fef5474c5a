"""The office that the walk goes through: who is in it, and five cases that each of them may or may not see."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from itertools import count

import pytest
from django.contrib.contenttypes.models import ContentType
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.encoding import force_bytes
from PIL import Image
from time_machine import travel

from dms.desk.actions import cards
from dms.documents.actions.access import grant_access
from dms.documents.actions.links import link_documents
from dms.documents.actions.registration import save_draft
from dms.documents.models import Access, CustomField, Document, Journal, Kind, Link, Rubric, Urgency
from dms.documents.numbers import continue_counter_after
from dms.exchange.actions import receive_upload, run_upload
from dms.exchange.options import ImportOptions
from dms.files.actions.attachments import attach_file
from dms.files.actions.uploads import keep_upload
from dms.history.selectors import latest_cursor
from dms.jobs.runner import run_queued
from dms.notices.models import Notice
from dms.people.actions.tokens import issue_token
from dms.people.models import Correspondent, Party, Role
from dms.resolutions.actions.assignments import Item, write_resolution
from dms.resolutions.actions.drafts import prepare_draft
from dms.resolutions.actions.extensions import MoreTime, ask_extension
from dms.resolutions.actions.reports import submit_report
from dms.resolutions.models import CalendarDay, CalendarYear, TermRule
from dms.sso.models import DirectoryAccount
from dms.staffing.actions.departures import record_leaving
from dms.staffing.actions.substitutions import name_substitute
from rubrics.ontology.actions.classes import save_axis, save_class
from rubrics.ontology.actions.concepts import save_concept
from rubrics.ontology.models import IndexState, Proposal
from tests.access import inbox, learned
from tests.access.appeals import add_directories, add_particulars
from tests.access.archive import add_case_files
from tests.access.dispatch import add_dispatch
from tests.access.outgoing import add_approval
from tests.conftest import add_person
from tests.text.made_files import saved

BUILT_AT, WALKED_AT = datetime(2027, 3, 2, 9, tzinfo=UTC), datetime(2027, 3, 23, 9, tzinfo=UTC)
# Every document has this word, so that a search for it finds all that it may.
COMMON_WORD = "отопление"
# The sender of the branch's case, whom only the keepers of the directory may know.
BRANCH_SENDER = "Заречный"


@dataclass
class Case:
    """An appeal with its work and a closed outgoing letter, or a lone draft. `marker` is in each of its texts."""

    name: str
    marker: str
    seen_by: set[str]
    ids: dict[str, object] = field(default_factory=dict)
    numbers: list[str] = field(default_factory=list)

    def is_in(self, text):
        return any(sign in text for sign in (self.marker, *self.numbers))


def text_file(name, text):
    return SimpleUploadedFile(name, force_bytes(text))


def tiny_scan():
    return SimpleUploadedFile("скан.png", saved(Image.new("L", (8, 8)), "PNG"))


class World:
    """`substitute` stands in for the executor. The clerk keeps the office's journals but not the branch's."""

    def __init__(self, office, trained):
        self.office, self.serial = office, count(1)
        self.custodian, substitute = add_person("custodian", Role.EXECUTOR), add_person("substitute", Role.EXECUTOR)
        self.custodian.is_custodian, office.clerk.keeps_every_journal = True, False
        self.custodian.save()
        office.clerk.save()
        office.clerk.journals.set(Journal.objects.all())
        walkers = [office.admin, office.clerk, office.manager, office.executor, substitute, self.custodian]
        self.users = {user.username: user for user in walkers}
        self.rubric, self.appeal = Rubric.objects.create(name="Теплоснабжение"), None
        self.ids = self.add_entries() | add_directories()
        party = office.executor.party
        leave = name_substitute(office.executor, party, substitute.party, date(2027, 3, 1), date(2027, 4, 1))
        self.ids |= {"substitution": leave.pk, "executor": party.pk, "colleague": office.colleague.party_id}

        self.journals = [Journal.objects.get(type=kind) for kind in (Journal.Type.APPEALS, Journal.Type.OUTGOING)]
        branch = [
            Journal.objects.create(name=f"Филиал: {one}", type=one.type, pattern="Ф-{n}") for one in self.journals
        ]
        for place, journal in enumerate([*self.journals, *branch], 1):
            # Numbers too long to turn up in a page by chance.
            continue_counter_after(journal, 2027, 731_000_000 + place * 1000)
        self.sender = Correspondent.objects.create(name="Петрова А. И.", is_citizen=True)
        far_sender = Correspondent.objects.create(name=BRANCH_SENDER, is_citizen=True)
        self.ids |= {"sender": self.sender.pk, "far_sender": far_sender.pk, "appeals": self.journals[0].pk}

        self.cases = ordinary, foreign, restricted, secret, draft = [
            Case("ordinary", "жираф", {"admin", "clerk", "manager", "executor", "substitute"}),
            Case("someone else's", "бегемот", {"admin"}),
            Case("restricted later", "носорог", {"clerk", "manager", "executor", "custodian"}),
            # In the clerk's journal, and worked on by the manager's subordinate.
            Case("confidential", "дикобраз", {"custodian"}),
            Case("draft", "крокодил", {"clerk", "executor"}),
        ]
        self.ours = office.clerk, office.manager, office.executor
        others = add_person("registrar", Role.CLERK), add_person("director", Role.MANAGER)
        self.appeal, _letter = self.add_case(ordinary, *self.ours)
        far, _letter = self.add_case(foreign, *others, office.outsider, branch, correspondent=far_sender)
        to_restrict = self.add_case(restricted, *self.ours)
        confidential, _letter = self.add_case(secret, *others, office.colleague, access=Access.CONFIDENTIAL)
        self.add_draft(draft)
        target, _letter = self.add_case(
            Case("", "для всех", set()), *self.ours, addressees=[self.custodian.party, office.manager.party]
        )
        self.ids |= {"first_appeal": self.appeal.pk}
        self.ids |= {"target": target.pk, "target_number": target.number, "outgoing": self.journals[1].pk}
        self.ids |= {
            "document_type": ContentType.objects.get_for_model(target).pk,
            "formula": IndexState.Formula.values[-1],
        }
        self.cases.append(Case("on its route", "антилопа", {"clerk", "manager", "executor", "substitute"}))
        self.ids |= add_approval(self, self.cases[-1], COMMON_WORD)
        self.ids |= add_dispatch(self, COMMON_WORD)
        run_queued()
        if trained:
            learned.train(office)
        self.ids |= learned.add_findings(office.admin, [self.appeal, far, to_restrict[0], confidential])
        self.ids |= inbox.add_items(office.clerk, self.sender, [self.appeal, far, to_restrict[0], confidential])
        for document in (*to_restrict, Document.objects.get(pk=restricted.ids["waiting"])):
            cards.correct_card(office.clerk, document, {"access": Access.RESTRICTED}, None)
        for document in (to_restrict[0], confidential):
            grant_access(self.custodian, document, Party.objects.get(pk=self.ids["party"]))
        self.ids |= add_case_files(office, [ordinary, foreign, restricted, secret])
        for case in (ordinary, foreign, restricted, secret):
            case.ids["seen"] = latest_cursor(case.ids["waiting"])

    def add_entries(self):
        """One more row in every directory and list that does not come from documents."""
        admin, clerk, number = self.office.admin, self.office.clerk, next(self.serial)
        name = f"Запись {number}"
        leaver = Party.objects.create(name=f"Уволенный {number}", unit=self.office.unit)
        absent = Party.objects.create(name=f"Отпускник {number}", manager=self.office.manager.party)
        name_substitute(admin, absent, self.office.colleague.party, date(2027, 3, 1), date(2027, 4, 1))
        issue_token(clerk, clerk)
        concept, axis = save_concept(admin, {"labels": {"ru": [name, COMMON_WORD]}}), save_axis(admin, name)
        entries = {
            "journal": Journal.objects.create(name=name, type=Journal.Type.INTERNAL, pattern="{n}"),
            "kind": (kind := Kind.objects.create(name=name)),
            "urgency": Urgency.objects.create(name=name, rank=10 + number),
            "rubric": self.rubric,
            "spare_rubric": Rubric.objects.create(name=name, parent=self.rubric, responsible=self.office.unit),
            "custom_field": CustomField.objects.create(name=name),
            "party": Party.objects.create(name=name, unit=self.office.unit),
            "correspondent": Correspondent.objects.create(name=name),
            "rule": TermRule.objects.create(name=name, length=5, kind=Kind.objects.create(name=f"{kind} срочная")),
            "day": CalendarDay.objects.create(day=date(2040, 7, number), is_working=False),
            "year": CalendarYear.objects.create(year=2040 + number),
            "directory_account": DirectoryAccount.objects.create(
                user=add_person(f"ldap{number}", Role.EXECUTOR), source="ldap"
            ),
            "user": add_person(f"user{number}", Role.EXECUTOR),
            "token": clerk.tokens.latest("id"),
            "departure": record_leaving(admin, leaver),
            "upload": keep_upload(clerk, "письмо.txt", text_file("письмо.txt", COMMON_WORD)),
            "import": receive_upload(
                admin, text_file("журнал.csv", "Дата;Содержание\n01.02.2027;Письмо\n"), ImportOptions()
            ),
            "imported": self.finished_import(name),
            "concept": save_concept(admin, {"labels": {"ru": [f"Понятие {number}"]}}),
            "axis": axis,
            "class": save_class(admin, axis, name, {"high": [concept]}),
            "proposal": Proposal.objects.create(name=f"Тема {number}", source="term", origin=name, documents=1),
        }
        return {key: entry.pk for key, entry in entries.items()}

    def finished_import(self, name):
        file = text_file("старый.csv", f"Дата;Содержание\n01.02.2020;{name}\n")
        upload = receive_upload(self.office.admin, file, ImportOptions(), dry_run=False)
        run_upload(lambda share, step: None, upload.pk)
        return upload

    def add_case(self, case, clerk, manager, executor, journals=None, **card):
        words, (appeals, outgoing) = f"{COMMON_WORD} {case.marker}", journals or self.journals
        # One sender, number and date: each card has the others as likely duplicates and as earlier appeals.
        card = {
            "summary": words,
            "text": words,
            "custom": {"Запись 1": words},
            "rubrics": [self.rubric],
            "correspondent": self.sender,
            "sender_number": "17",
            "sender_date": date(2027, 3, 1),
            "addressees": [manager.party, executor.party],
            **card,
        }
        appeal, letter = (cards.register_and_assign(clerk, {**card, "journal": one}, []) for one in (appeals, outgoing))
        link = link_documents(clerk, appeal, Link.Type.DUPLICATE, letter)
        if self.appeal:
            link_documents(clerk, letter, Link.Type.INTERIM_REPLY, self.appeal)
        cards.close_card(clerk, letter, words)
        case.ids = {"document": appeal.pk, "letter": letter.pk, "link": link.pk, "marker": case.marker}
        case.ids |= self.add_work(appeal, words, manager, executor)
        if case.seen_by:
            waiting = cards.register_and_assign(clerk, {**card, "journal": appeals, "sender_number": ""})
            prepare_draft(clerk, waiting, Item([executor.party], words))
            case.ids["waiting"] = waiting.pk
            case.ids |= add_particulars(clerk, appeal, waiting, self.ids["body"], outgoing)
        case.numbers = [one.number.split("-")[-1].split("/")[-1] for one in (appeal, letter)]
        return appeal, letter

    def add_work(self, appeal, words, manager, executor):
        items = [Item([executor.party], words, date(2027, 3, day)) for day in (26, 26, 26, 10)]
        resolution = write_resolution(manager, appeal, [*items, Item([executor.party], words, for_information=True)])
        task, asked, reported, _overdue, to_read = resolution.tasks.order_by("item")
        submit_report(executor, reported, words)
        made = {
            "resolution": resolution,
            "task": task,
            "reported": reported,
            "to_read": to_read,
            "extension": ask_extension(executor, asked, MoreTime(words, days=3)),
            "file": self.attach(manager, appeal, words),
            "scan": attach_file(manager, appeal, "скан.png", tiny_scan()),
            "notice": Notice.objects.filter(user=executor, document=appeal).latest("id"),
        }
        return {key: row.pk for key, row in made.items()}

    def add_draft(self, case):
        author, words = self.office.executor, f"{COMMON_WORD} {case.marker}"
        card = {"summary": words, "text": words, "journal": self.journals[1], "correspondent": self.sender}
        draft = save_draft(author, {**card, "addressees": [self.office.manager.party], "rubrics": [self.rubric]})
        link = link_documents(author, draft, Link.Type.INTERIM_REPLY, self.appeal)
        case.ids = {"document": draft.pk, "letter": draft.pk, "link": link.pk, "marker": case.marker}
        case.ids["file"] = self.attach(author, draft, words).pk

    def attach(self, user, document, words):
        name = f"{words} {next(self.serial)}.txt"
        return attach_file(user, document, name, text_file(name, words))

    @travel(BUILT_AT)
    def grow(self):
        """More rows in every list, and on the ordinary card."""
        marker = self.cases[0].marker
        self.add_entries()
        appeal, _letter = self.add_case(Case("", marker, set()), *self.ours)
        learned.add_findings(self.office.admin, [appeal])
        self.add_draft(Case("", marker, set()))
        self.add_work(self.appeal, f"{COMMON_WORD} {marker}", *self.ours[1:])


@pytest.fixture
def world(request, office, time_machine, monkeypatch):
    """Built on 2 March and visited on the 23rd, when some of its tasks are overdue.

    Models are trained only for a test that gives this fixture the parameter "recommender".
    """
    # LibreOffice would take seconds for each visit.
    monkeypatch.setattr("dms.outgoing.letterheads.rendering._as_pdf", lambda docx: docx)
    time_machine.move_to(BUILT_AT)
    built = World(office, trained=getattr(request, "param", None) == "recommender")
    time_machine.move_to(WALKED_AT)
    return built
