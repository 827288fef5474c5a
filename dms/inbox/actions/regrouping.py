"""Splitting a stack into letters, and joining scans into one."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path, PurePath
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.files.models import LONGEST_FILE_NAME
from dms.files.storage import Received, path_of, receive
from dms.history.actions import Action
from dms.inbox.actions.arrival import queue_item
from dms.inbox.actions.decisions import close_item
from dms.inbox.models import Item, ItemFile
from dms.inbox.permissions import can_undo_regrouping, require_free
from dms.people.models import User
from dms.text.files.isolation import call_in_subprocess
from dms.text.files.limits import SHORT_SECONDS
from dms.text.files.results import Unreadable

REGROUPED = Action("inbox.regrouped", gettext_lazy("Split or joined in the inbox"))
REGROUPING_UNDONE = Action("inbox.regrouping_undone", gettext_lazy("Split or join undone in the inbox"))


class Page(NamedTuple):
    file: ItemFile
    # 0 stands for the whole of a file that cannot be cut.
    number: int

    @property
    def key(self) -> str:
        return f"{self.file.pk}-{self.number}"


Letter = Sequence[Page]


def pages_of(items: Sequence[Item]) -> list[Page]:
    """What can be regrouped: the items' attachments, or a message that has none."""
    pages = []
    for item in items:
        files = list(item.files.select_related("content"))
        for file in [one for one in files if not one.is_message] or files:
            pages += _pages_in(file)
    return pages


def _pages_in(file: ItemFile) -> list[Page]:
    return [Page(file, number) for number in (range(1, file.pages + 1) if file.pages else [0])]


def regroup_items(actor: User, items: Sequence[Item], letters: Sequence[Letter]) -> list[Item]:
    """Put a new item for each letter in place of `items`. Call it outside a change: it writes PDFs first."""
    _require_regroupable(actor, items, letters)
    runs = [_runs(items, letter) for letter in letters]
    to_make = [run for letter in runs for run in letter if run != _pages_in(run[0].file)]
    with _assembled(to_make) as made, change():
        _require_regroupable(actor, items, letters)
        parts = [_new_part(items, letter, made) for letter in runs]
        if len(parts) == 1:
            # With several letters a message would put all of them on each card, so it stays with the item it came in.
            for message in ItemFile.objects.filter(item__in=items, is_message=True):
                parts[0].files.get_or_create(
                    content=message.content, defaults={"name": message.name, "is_message": True}
                )
        for item in items:
            close_item(actor, item, Item.State.REGROUPED)
        REGROUPED.record(actor, items=[item.pk for item in items], parts=[part.pk for part in parts])
    return parts


def _require_regroupable(actor: User, items: Sequence[Item], letters: Sequence[Letter]) -> None:
    for item in items:
        require_free(actor, item)
        if item.state != Item.State.READY and not actor.is_operator:
            raise Conflict(_("Wait until the item has been read."))
    if len({item.document_id for item in items} - {None}) > 1:
        raise Conflict(_("These items were taken back from different restricted cards, and cannot be joined."))
    given = [page for letter in letters for page in letter]
    if not (letters and all(letters)):
        raise ValidationError(_("Leave at least one page in each letter."))
    if len(given) != len(set(given)) or not set(given) <= set(pages_of(items)):
        raise ValidationError(_("A page is named twice, or is not in these items."))


def _runs(items: Sequence[Item], letter: Letter) -> list[list[Page]]:
    """The pages of each of the letter's files. Scans become one PDF, unless a signature may lie beside one."""
    apart = any(item.is_mail for item in items) or not all(page.number for page in letter)
    return [list(run) for _file, run in groupby(letter, lambda page: apart and page.file.pk)]


@contextmanager
def _assembled(runs: list[list[Page]]) -> Iterator[Iterator[Received]]:
    if not runs:
        yield iter(())
        return
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        plan = [[(str(path_of(page.file.content.sha256)), page.number) for page in run] for run in runs]
        Path(folder, "plan").write_text(json.dumps(plan))
        try:
            call_in_subprocess("dms.inbox.files.pages:assemble", folder, seconds=4 * SHORT_SECONDS)
        except Unreadable:
            raise ValidationError(_("The pages could not be copied: the file is damaged or too large.")) from None
        received = []
        for index in range(len(runs)):
            with Path(folder, str(index)).open("rb") as file:
                received.append(stack.enter_context(receive(File(file))))
        yield iter(received)


def _new_part(items: Sequence[Item], runs: list[list[Page]], made: Iterator[Received]) -> Item:
    first = runs[0][0].file.item
    part = Item.objects.create(
        source=first.source,
        received_at=min(item.received_at for item in items),
        added_by=first.added_by,
        is_mail=any(item.is_mail for item in items),
        note=first.note,
        document=next((item.document for item in items if item.document), None),
    )
    part.origins.set(items)
    for run in runs:
        file = run[0].file
        if run == _pages_in(file):
            part.files.create(name=file.name, content=file.content, is_message=file.is_message)
        else:
            name = _name_of(run)
            part.files.create(name=name, content=next(made).keep(name))
    part.title = part.files.all()[0].name
    part.save(update_fields=["title"])
    queue_item(part)
    return part


def _name_of(run: list[Page]) -> str:
    first, last = run[0], run[-1]
    numbers = "-".join(map(str, dict.fromkeys([first.number, last.number])))
    stem = PurePath(first.file.name).stem[: LONGEST_FILE_NAME - 20]
    return f"{stem} ({numbers}).pdf" if first.file == last.file else f"{stem}.pdf"


@change()
def undo_regrouping(actor: User, part: Item) -> list[Item]:
    """Bring back the items that `part` was made from, in place of all that was made from them."""
    require_free(actor, part)
    if not can_undo_regrouping(part):
        raise Conflict(_("This cannot be undone: another of its letters has been dealt with."))
    origins = list(part.origins.order_by("id"))
    for sibling in origins[0].parts.all():
        require_free(actor, sibling)
        sibling.delete()
    ids = [origin.pk for origin in origins]
    Item.objects.filter(pk__in=ids).update(state=Item.State.READY, decided_by=None, decided_at=None)
    REGROUPING_UNDONE.record(actor, items=ids)
    return origins
