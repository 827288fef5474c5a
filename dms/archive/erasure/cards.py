"""Destroying whole cards. The caller has checked that they may go, and writes their history rows."""

from collections.abc import Collection, Sequence

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import F, Q
from django.utils import timezone

from dms.appeals.actions.upkeep import remember_applicants
from dms.archive.erasure.contents import erase_arrivals, release_contents
from dms.archive.erasure.rows import erase_rows
from dms.archive.selectors import protected
from dms.db.relations import relations_to
from dms.documents.actions.merges import MERGED
from dms.documents.models import Document, Link
from dms.documents.search.index import reindex
from dms.history.actions import erase_details
from dms.history.models import Event
from dms.inbox.models import Item
from dms.outgoing.models import Dispatch
from dms.people.models import Correspondent


def former_cards(ids: Collection[int]) -> set[int]:
    """The cards that these were re-registered from, which have the same text. One that is filed by itself stays."""
    moves = Link.objects.filter(type=Link.Type.REREGISTERED, source__in=ids, target__destroyed_at=None)
    moves = moves.filter(target__state=Document.State.ANNULLED, target__placement=None)
    found = set(moves.exclude(target__in=protected()).values_list("target", flat=True))
    return found and found | former_cards(found)


def erase_cards(ids: Sequence[int]) -> None:
    cards, copies = Document.objects.filter(pk__in=ids), Dispatch.objects.filter(document__in=ids)
    rows = [*cards.values_list("correspondent", "co_applicants"), *copies.values_list("correspondent")]
    named = {pk for row in rows for pk in row if pk}
    remember_applicants(ids)
    # The register of dispatch keeps that a copy went, when and how.
    copies.exclude(state=Dispatch.State.SENT).delete()
    copies.update(correspondent=None)
    cards.update(correspondent=None, subject=None, destroyed_at=timezone.now(), version=F("version") + 1)
    release_contents(erase_arrivals(Item.objects.filter(document__in=ids)) | erase_rows(Document, ids))
    erase_details(Event.objects.filter(document_id__in=ids))
    _forget_citizens(named)
    reindex(ids)


def _forget_citizens(ids: set[int]) -> None:
    """A citizen whom nothing else names leaves the directory, with their merged entries. Organisations stay."""
    unused = set(Correspondent.objects.filter(pk__in=ids, is_citizen=True).values_list("id", flat=True))
    for key in relations_to(Correspondent):
        if key.model is not Correspondent:
            unused -= set(
                key.model._base_manager.filter(**{f"{key.name}__in": unused}).values_list(key.name, flat=True)
            )
    if not unused:
        return
    merged = Correspondent.objects.filter(merged_into__in=unused)
    entries = [*unused, *merged.values_list("id", flat=True)]
    saved = Q(details__directory=Correspondent._meta.label_lower, details__id__in=entries)
    erase_details(Event.objects.filter(saved | Q(action=MERGED.code, details__survivor__in=entries), document_id=None))
    directory = ContentType.objects.get_for_model(Correspondent)
    LogEntry.objects.filter(content_type=directory, object_id__in=map(str, entries)).delete()
    merged.delete()
    Correspondent.objects.filter(pk__in=unused).delete()
