"""Turning a review's findings into suggestions, with regard to what the admin has already seen and decided."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from rubrics.models import Evidence, Group, Suggestion

# Two findings of a new subject are one when they share this much of the smaller one's documents.
SAME_SUBJECT = 0.3
# A dismissed suggestion returns when its evidence has grown by this share.
NEW_EVIDENCE = 0.5
FIGURES = ("method", "strength", "certainty", "saving", "misfiled", "hard", "facts", "picture")


@dataclass
class Draft:
    """Unsaved. `members` holds the documents of each group."""

    suggestion: Suggestion
    rubrics: set[int]
    groups: list[Group]
    members: list[list[int]]


def _documents(suggestion: Suggestion) -> set[int]:
    return set(suggestion.evidence.values_list("document", flat=True))


def _like(suggestions: QuerySet[Suggestion], change: str, rubrics: set[int], evidence: set[int]) -> list[Suggestion]:
    """Those that propose the same thing."""
    same_kind = suggestions.filter(change=change).prefetch_related("rubrics")
    if change != Suggestion.Change.NEW:
        return [one for one in same_kind if {rubric.pk for rubric in one.rubrics.all()} == rubrics]
    known = ((one, _documents(one)) for one in same_kind)
    return [one for one, held in known if len(held & evidence) > SAME_SUBJECT * min(len(held), len(evidence))]


def may_suggest(change: str, rubrics: set[int], evidence: set[int], fewest: int) -> bool:
    """False if this was dismissed, and too few documents have come since to ask again."""
    for dismissed in _like(Suggestion.objects.filter(state=Suggestion.State.DISMISSED), change, rubrics, evidence):
        held = _documents(dismissed)
        newest = max(held, default=0)
        if sum(pk > newest for pk in evidence) < max(fewest, NEW_EVIDENCE * len(held)):
            return False
    return True


def sync_suggestions(drafts: Sequence[Draft]) -> None:
    """Bring the undecided suggestions in line with these findings. Call it inside a change."""
    State = Suggestion.State
    over = Suggestion.objects.filter(state=State.POSTPONED, postponed_until__lte=timezone.localdate())
    over.update(state=State.OPEN, postponed_until=None)
    unmatched = Suggestion.objects.filter(state__in=[State.OPEN, State.POSTPONED])
    for draft in drafts:
        evidence = {pk for members in draft.members for pk in members}
        known = next(iter(_like(unmatched, draft.suggestion.change, draft.rubrics, evidence)), None)
        if known:
            _refresh(known, draft)
        else:
            _create(draft)
        unmatched = unmatched.exclude(pk=(known or draft.suggestion).pk)
    # What an admin has put work into stays until they decide, though no longer at the top.
    Group.objects.filter(suggestion__in=unmatched).update(keywords=[])
    unmatched.update(strength=0)
    unmatched.filter(edited=False, state=State.OPEN).delete()
    unmatched.filter(rubrics__retired=True).delete()


def _create(draft: Draft) -> None:
    draft.suggestion.save()
    draft.suggestion.rubrics.set(draft.rubrics)
    for group, members in zip(draft.groups, draft.members, strict=True):
        group.suggestion = draft.suggestion
        group.save()
        _add(group, members)


def _add(group: Group, documents: Sequence[int]) -> None:
    rows = (Evidence(suggestion_id=group.suggestion_id, document_id=pk, group_id=group.pk) for pk in documents)
    Evidence.objects.bulk_create(rows, batch_size=2000)


def _refresh(known: Suggestion, draft: Draft) -> None:
    groups, placed = list(known.groups.all()), dict(known.evidence.values_list("document", "group"))
    found = list(zip(draft.groups, draft.members, strict=True))

    def agreement(order: list[Group]) -> int:
        return sum(placed.get(pk) == one.pk for one, (_, members) in zip(order, found, strict=True) for pk in members)

    # The halves of a split may have changed places.
    if agreement(groups[::-1]) > agreement(groups):
        found.reverse()
        draft.suggestion.picture.reverse()
    wanted = {pk: group.pk for group, (_, members) in zip(groups, found, strict=True) for pk in members}
    if known.edited:
        wanted |= placed
    stale = [pk for pk, group_id in placed.items() if wanted.get(pk, 0) != group_id]
    known.evidence.filter(document__in=stale).delete()
    for group, (fresh, members) in zip(groups, found, strict=True):
        group.keywords = fresh.keywords
        if not known.edited:
            group.name, group.responsible_id = fresh.name, fresh.responsible_id
        group.save()
        _add(group, [pk for pk in members if placed.get(pk, 0) != wanted[pk]])
    for name in FIGURES:
        setattr(known, name, getattr(draft.suggestion, name))
    known.version += wanted != placed
    known.save()
