"""A Docsvision export as rows: `document.json` is the card, and `resolution.json` its tree of tasks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.documents.card import sender_number_of
from dms.exchange import limits
from dms.exchange.readers.docsvision_files import RESOLUTION, Folder, Member
from dms.exchange.readers.docsvision_json import Record, read_record
from dms.exchange.readers.names import tagged
from dms.exchange.readers.rows import Opener, PartyDetails, Row, parse_access
from dms.exchange.readers.task_trees import BLANK_RESOLUTION, BLANK_TASK, Node, Tree, chains_of, too_many_tasks
from dms.exchange.report import ImportReport, quoted
from dms.files.storage import file_name, too_large_message
from dms.people.models import Party
from dms.resolutions.models import MOST_TASK_LEVELS, MOST_TASKS, Task
from dms.text.names import fold, one_line

# The keys under which an employee or a unit may stand.
PARTY_KEYS = {
    *("operator", "registrator", "registrardepartment", "performer", "employee", "approver", "reference"),
    *("executor", "executes", "appointed", "author", "manager", "unit"),
}
UNIT_TYPE = 1
LONGEST_POSITION = 300
CANCELLED = re.compile("отмен|отозв|аннулир|прекращ")
FINISHED = re.compile("(?:исполнен|выполнен|завершен)[оа]?$|закрыт|архив|в архиве|списан")
FOR_INFORMATION = re.compile("ознакомл|сведени")


class Docsvision:
    def __init__(self, folders: list[Folder]) -> None:
        self.people: dict[str, PartyDetails] = {}
        registered = {}
        # A first pass, since a person named only by id in one file may be described in another.
        for index, folder in enumerate(folders):
            with suppress(ValidationError):
                card = read_record(folder.card)
                registered[index] = card.moment("RegistrationDate")
                self._note_people(card)
                self._note_people(_resolution_of(folder))
        self.people = {tag: details for tag, details in self.people.items() if details.name}
        for tag, name, is_unit in Party.objects.exclude(external_id="").values_list("external_id", "name", "is_unit"):
            self.people.setdefault(tag, PartyDetails(name, is_unit))
        # Numbers are issued in the order of the rows.
        times = {index: moment.timestamp() for index, moment in registered.items() if moment}
        self.folders = [folders[index] for index in sorted(range(len(folders)), key=lambda index: times.get(index, 0))]

    def _note_people(self, file: Record) -> None:
        for key, record in file.descendants():
            if key in PARTY_KEYS and record.id:
                known = self.people.setdefault(record.id, PartyDetails())
                known.name = known.name or record.line("Name")
                known.is_unit |= record.fields.get("type") == UNIT_TYPE or key in ("unit", "registrardepartment")
                known.position = known.position or record.line("Position")[:LONGEST_POSITION]
                known.unit = known.unit or record.child("Unit").id
                known.manager = known.manager or record.child("Manager").id

    def label(self, record: Record) -> str:
        if record.id in self.people:
            return tagged(self.people[record.id].name, record.id)
        return record.line("Name")

    def rows(self, report: ImportReport) -> Iterator[Row]:
        for folder in self.folders:
            member = folder.card
            row = Row(one_line(str(member.path)), people=self.people)
            try:
                card = read_record(member)
                if card.flag("IsTemplate") and not card.moment("RegistrationDate"):
                    report.warn(row.place, _("This is a template, not a document, and is left out."))
                    continue
                self._read_card(card, row, report)
                row.files = _files_of(card, folder, row.place, report)
                member = _resolution_file(folder) or member
                self._read_work(card, _resolution_of(folder), row, report)
            except ValidationError as error:
                report.refuse(one_line(str(member.path)), " ".join(error.messages))
            else:
                yield row

    def _read_card(self, card: Record, row: Row, report: ImportReport) -> None:
        registered, completed = card.moment("RegistrationDate"), card.moment("CompletionDate")
        if not registered:
            raise ValidationError(_("The registration date is missing."))
        state = fold(card.name_of("State"))
        row.values = {
            "external_id": card.id,
            "registered_at": registered,
            "completed_at": completed,
            "card_state": "annulled" if CANCELLED.search(state) else "archived" if FINISHED.match(state) else "",
            "summary": card.line("Content"),
            "text": card.text("Description"),
            "kind": card.name_of("Kind"),
            "urgency": card.name_of("Urgency"),
            "access": _access_of(card.child("AccessType")),
            "rubrics": [name for category in card.children("Categories") if (name := category.line("Name"))],
            "registrar": self.label(card.child("Registrator")),
            "operator": self.label(card.child("Operator")),
            "department": self.label(card.child("RegistrarDepartment")),
            **self._read_addressees(card.children("Addressees"), row.place, report),
        }
        approvers = (one.name_of("Approver") for one in card.children("Approvers"))
        custom = {"Подготовил": card.name_of("Performer"), "Согласовали": "; ".join(filter(None, approvers))}
        row.custom = {name: value for name, value in custom.items() if value}

    def _read_addressees(self, addressees: list[Record], place: str, report: ImportReport) -> dict[str, Any]:
        inside, outside = [], []
        for addressee in addressees:
            others = [one for one in map(addressee.child, ("OutSignedBy", "SendTo")) if one.line("Name")]
            outside += others[:1]
            if label := self.label(reference := addressee.child("Reference")):
                inside.append(label)
            elif reference.id and not others:
                report.warn(
                    place, _("The addressee %(value)s is not named anywhere in the export.") % quoted(reference.id)
                )
        labels = [tagged(one.line("Name"), one.id) if one.id else one.line("Name") for one in outside]
        return {
            "addressee": inside,
            "correspondent": labels[0] if labels else "",
            "correspondent_address": outside[0].line("Address") if outside else "",
            "co_applicants": [label for label in labels if label != labels[0]],
            "sender_number": next(
                filter(None, (sender_number_of(one.line("OutgoingNumber")) for one in addressees)), ""
            ),
            "sender_date": next(filter(None, (one.day("OutRegDate") for one in addressees)), None),
        }

    def _read_work(self, card: Record, resolution: Record, row: Row, report: ImportReport) -> None:
        closed = bool(row.values["completed_at"] or row.values["card_state"])
        written = resolution.moment("CreationDateTime") or row.values["registered_at"]
        reader = _TreeReader(self, closed, written)
        for item, task in enumerate(resolution.children("Tasks"), start=1):
            reader.add(task, BLANK_TASK | {"item": item, "created_at": written}, level=1)
        for text in reader.unassigned:
            report.warn(
                row.place, _("The item “%(value)s” has no executor, and is kept in the resolution.") % quoted(text)
            )
        text = "\n".join(filter(None, [resolution.text("Description"), *reader.unassigned]))
        top = [task for task in reader.tasks if task["parent"] is None]
        heading = BLANK_RESOLUTION | {"author": top[0]["author"] if top else None, "created_at": written, "text": text}
        tree: Tree = {"resolutions": [heading], "tasks": reader.tasks}
        listed = [[label] for one in card.children("Executors") if (label := self.label(one.child("Employee")))]
        terms = (task["due_on"] for task in top if task["due_on"] and task["state"] != Task.State.CANCELLED)
        row.values["due_on"] = max(terms, default=None)
        row.values["task_tree"] = tree if top or (text and not listed) else None
        row.values["executors"] = chains_of(tree) if top else listed


class _TreeReader:
    """A task has parts, a part has executors, and each executor has tasks of their own."""

    def __init__(self, export: Docsvision, closed: bool, written: datetime) -> None:
        self.label, self.closed, self.written = export.label, closed, written
        self.tasks: list[Node] = []
        self.unassigned: list[str] = []

    def add(self, task: Record, given: Node, level: int) -> None:
        """`given` is what the part above says of the task."""
        if level > MOST_TASK_LEVELS or max(len(self.tasks), given["item"]) >= MOST_TASKS:
            raise too_many_tasks()
        executor = self.label(task.child("Executes")) or None
        appointed = self.label(task.child("Appointed")) or given["appointed"] or executor
        node = given | {
            "appointed": appointed or task.line("AppointedDisplayName"),
            "executor": executor,
            "author": self.label(task.child("Author")) or given["author"],
            "text": "\n".join(dict.fromkeys(filter(None, [given["text"], task.text("Description")]))),
            "created_at": task.moment("CreationDateTime") or given["created_at"],
            "due_on": task.day("ControlTerm") or task.day("FinishworkTerm") or given["due_on"],
            "completed_at": task.moment("ActualTerm"),
            "external_id": task.id[: limits.LONGEST_ID],
        }
        if not node["appointed"]:
            raise ValidationError(_("The task %(value)s is not given to anyone.") % quoted(task.id))
        if FOR_INFORMATION.search(fold(task.name_of("Kind"))):
            node |= {"role": Task.Role.INFORMATION.value, "due_on": None}
        self._set_state(node, fold(task.name_of("State")))
        position = len(self.tasks)
        self.tasks.append(node)
        for item, part in enumerate(task.children("Parts"), start=1):
            cancelled = part.flag("Cancelled") or node["state"] == Task.State.CANCELLED
            below = BLANK_TASK | {"parent": position, "item": item, "author": node["appointed"]}
            below |= {
                "created_at": node["created_at"],
                "text": part.text("PartText"),
                "due_on": part.day("ControlTerm"),
            }
            self._add_part(part, below | {"state": Task.State.CANCELLED.value} if cancelled else below, level + 1)

    def _add_part(self, part: Record, given: Node, level: int) -> None:
        executors = part.children("Executors")
        if not executors and given["text"]:
            self.unassigned.append(given["text"])
        lead = next((one for one in executors if one.flag("FirstResponsible")), executors[0] if executors else None)
        for executor in executors:
            role = Task.Role.LEAD if executor is lead else Task.Role.CO
            own = given | {"role": role.value, "appointed": self.label(executor.child("Executor"))}
            # An executor who was never sent a task still has their place in the item.
            for task in executor.children("Tasks") or [Record({})]:
                self.add(task, own, level)

    def _set_state(self, node: Node, said: str) -> None:
        above = self.tasks[node["parent"]]["state"] if node["parent"] is not None else Task.State.OPEN
        if node["completed_at"] and not CANCELLED.search(said):
            node |= {"state": Task.State.DONE.value, "closed_at": node["completed_at"]}
        elif node["state"] == Task.State.CANCELLED or CANCELLED.search(said):
            node |= {"state": Task.State.CANCELLED.value, "closed_at": node["completed_at"] or node["created_at"]}
            node["completed_at"] = None
        elif self.closed or above != Task.State.OPEN or FINISHED.match(said):
            node["state"] = Task.State.ARCHIVED.value


def _access_of(level: Record) -> str:
    """A level that has no name is not taken to be the ordinary one."""
    return parse_access(level.line("Name") or level.id)


def _resolution_file(folder: Folder) -> Member | None:
    return next((member for member in folder.others if member.path.name.lower() == RESOLUTION), None)


def _resolution_of(folder: Folder) -> Record:
    member = _resolution_file(folder)
    return read_record(member) if member else Record({})


def _files_of(card: Record, folder: Folder, place: str, report: ImportReport) -> dict[str, Opener]:
    unclaimed = [member for member in folder.others if member is not _resolution_file(folder)]
    files: dict[str, Opener] = {}
    for listed in card.children("Files"):
        name, extension = file_name(listed.line("Name") or listed.id), listed.line("Extension").lstrip(".")
        whole = (
            file_name(f"{name}.{extension}") if extension and not fold(name).endswith(f".{fold(extension)}") else name
        )
        spellings = {fold(one) for one in (name, whole, listed.id, f"{listed.id}.{extension}")}
        member = next((member for member in unclaimed if fold(member.path.name) in spellings), None)
        if member is None:
            report.warn(
                place, _("The file “%(value)s” is not in the export. The card is imported without it.") % quoted(whole)
            )
        elif member.size > settings.MAX_FILE_BYTES:
            raise ValidationError(f"{whole}: {too_large_message()}")
        else:
            unclaimed.remove(member)
            files[file_name(f"({len(files) + 1}) {whole}") if whole in files else whole] = member.open
    for member in unclaimed:
        report.warn(
            place, _("The file “%(value)s” is not listed on the card, and is left out.") % quoted(member.path.name)
        )
    return files
