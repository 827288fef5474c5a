"""From an item that has arrived to one that is ready: unpacking it, reading its offers, and looking for codes."""

import re
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import File
from django.db.models import QuerySet
from django.utils import timezone

from dms.db.transaction import Conflict, change
from dms.files.actions.transcripts import queue_reading
from dms.files.pages.pictures import Busy, has_own_pages, page_count
from dms.files.storage import path_of, receive
from dms.inbox.actions.arrival import usable_name
from dms.inbox.actions.decisions import attach_item
from dms.inbox.actions.regrouping import Page, pages_of, regroup_items
from dms.inbox.models import LONGEST_TITLE, Item, ItemFile, Source
from dms.inbox.offers import enclosure_mark, read_offers
from dms.inbox.stamps import SEPARATOR, stamped_document
from dms.inbox.suggestions import SUGGESTERS
from dms.jobs.queue import enqueue
from dms.people.models import operator
from dms.text.files.isolation import call_in_subprocess
from dms.text.files.limits import MOST_SECONDS
from dms.text.files.results import Unreadable
from dms.text.names import clean, one_line

SUBJECT = re.compile("Subject: (.+)")
# A clerk has had these in hand. Mail and programs pass on what outsiders send, who may have a copy of a stamp.
FROM_A_CLERK = (Source.FOLDER, Source.UPLOAD)

Surveys = dict[ItemFile, dict[str, Any]]


def _waiting(item: Item) -> QuerySet[Item]:
    """Matches nothing if a clerk has dealt with the item meanwhile."""
    return Item.objects.filter(pk=item.pk, state=Item.State.WAITING)


def read_item(item: Item) -> None:
    """Safe to repeat. Offers are saved as soon as the first page gives them, before the rest is searched for codes."""
    _unpack(item)
    files = list(item.files.select_related("content"))
    if not files:
        return
    offers = read_offers([file.content for file in files], timezone.localdate(item.received_at))
    with change():
        _waiting(item).update(offers=offers)
    if len(files) > 1:
        offers |= enclosure_mark([file.content for file in files if not file.is_message], offers)
    surveys = _survey(files)
    stamps = [
        [file.pk, page, document.pk]
        for file, found in surveys.items()
        for page, code in found["codes"]
        if (document := stamped_document(code))
    ]
    with change():
        for file, found in surveys.items():
            item.files.filter(pk=file.pk).update(pages=None if found["signed"] else found["pages"])
        pages = sum(found["pages"] for found in surveys.values()) or None
        _waiting(item).update(offers=offers, stamps=stamps, pages=pages)
    # Where Dyak cannot do these, as with the stamp of an annulled card, they are left to the clerk.
    with suppress(Conflict, PermissionDenied, ValidationError):
        if not item.is_restored:
            _split_at_separators(item, surveys)
            _join_stamped_card(item, files, surveys)
    mark_ready(item)
    if Item.objects.filter(pk=item.pk, state=Item.State.READY).exists():
        # This draws the first page, so that the clerk does not wait for it.
        with suppress(Busy):
            page_count(files[0].content)


@change()
def mark_ready(item: Item) -> None:
    if _waiting(item).update(state=Item.State.READY, suggestions=None if SUGGESTERS else {}):
        for file in item.files.select_related("content"):
            queue_reading(operator(), file.content)
        if SUGGESTERS:
            enqueue("inbox.suggest")


def _call(function: str, file: ItemFile, *arguments: str) -> Any:
    """None for a damaged file. Its viewer says what is wrong with it."""
    with suppress(Unreadable):
        path = str(path_of(file.content.sha256))
        return call_in_subprocess(f"dms.inbox.files.{function}", path, *arguments, seconds=MOST_SECONDS)
    return None


def _unpack(item: Item) -> None:
    message = item.files.filter(is_message=True).select_related("content").first()
    # A part of another item has its files already.
    if message is None or item.note or not item.sha256:
        return
    with tempfile.TemporaryDirectory() as folder:
        found = _call("mail:unpack", message, folder) or {"note": "", "names": []}
        for index, given in enumerate(found["names"]):
            name = usable_name(given)
            with Path(folder, str(index)).open("rb") as file, receive(File(file)) as received, change():
                if _waiting(item).exists() and not item.files.filter(content__sha256=received.sha256).exists():
                    item.files.create(name=name, content=received.keep(name))
    item.note = clean(found["note"])
    title = one_line(subject[1])[:LONGEST_TITLE] if (subject := SUBJECT.match(item.note)) else item.title
    with change():
        _waiting(item).update(note=item.note, title=title)


def _survey(files: Sequence[ItemFile]) -> Surveys:
    paged = [file for file in files if has_own_pages(file.content)]
    return {file: found for file in paged if (found := _call("pages:survey", file))}


def _split_at_separators(item: Item, surveys: Surveys) -> None:
    """The sheets are dropped, and so are their blank backs."""
    sheets = set()
    for file, found in surveys.items():
        fronts = {page for page, code in found["codes"] if code == SEPARATOR}
        sheets |= {Page(file, page) for page in fronts | {page for page in found["blank"] if page - 1 in fronts}}
    pages = pages_of([item])
    if sheets & set(pages):
        letters = [list(run) for is_sheet, run in groupby(pages, sheets.__contains__) if not is_sheet]
        regroup_items(operator(), [item], letters)


def _join_stamped_card(item: Item, files: Sequence[ItemFile], surveys: Surveys) -> None:
    """Only with the stamp on its first page and no other card's stamp further on: that may be a stack."""
    item.refresh_from_db()
    if item.source not in FROM_A_CLERK or item.is_mail or len({pk for _file, _page, pk in item.stamps}) != 1:
        return
    for page, code in surveys.get(files[0], {}).get("codes", []):
        if page == 1 and (document := stamped_document(code)):
            attach_item(operator(), item, document)
            return
