"""Applying a suggestion to the rubric list and the documents, and taking it back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.actions.refiling import Filed, refile_documents
from dms.documents.models import Filing, FormerFiling, Rubric
from dms.documents.visibility import visible_to
from dms.history.actions import Action
from dms.jobs.queue import enqueue
from dms.people.actions.directories import delete_entry, save_entry
from dms.people.models import User
from dms.text.names import fold
from recommender.actions import queue_retraining
from rubrics.apps import REVIEW
from rubrics.models import Application, Group, Suggestion
from rubrics.permissions import require_rubric_admin
from rubrics.review.actions.triage import close, pending_suggestion
from rubrics.review.selectors import evidence_for, withhold_words

APPLIED = Action("rubrics.change_applied", gettext_lazy("Change to the rubric list applied"))
UNDONE = Action("rubrics.change_undone", gettext_lazy("Change to the rubric list undone"))

Change = Suggestion.Change


@dataclass
class Plan:
    """What applying would do. A target with no id is still to be created."""

    sources: list[Rubric]
    targets: list[tuple[Group, Rubric]]
    retired: list[Rubric]


def plan_of(suggestion: Suggestion) -> Plan:
    """Raises a refusal when the suggestion cannot be applied as it stands."""
    sources = sorted(suggestion.rubrics.all(), key=lambda rubric: rubric.pk)
    expected = {Change.NEW: 0, Change.SPLIT: 1, Change.RETIRE: 1}.get(Change(suggestion.change), 2)
    if len(sources) != expected or any(source.retired for source in sources):
        raise Conflict(_("A rubric of this suggestion is no longer in use."))
    groups = [] if suggestion.change == Change.RETIRE else list(suggestion.groups.all())
    if len({fold(group.title) for group in groups}) < len(groups):
        raise ValidationError(_("Give the groups different names."))
    targets = [(group, _target(suggestion, group, sources)) for group in groups]
    leaving = [source for source in sources if source not in [target for _, target in targets if target.pk]]
    if suggestion.change == Change.JUNCTION or (suggestion.change == Change.SPLIT and sources[0].locked):
        leaving = []
    if any(source.locked for source in leaving):
        raise Conflict(_("An entry of the national classifier cannot be retired or merged."))
    if leaving and Rubric.objects.filter(parent__in=leaving, retired=False).exists():
        raise Conflict(_("A rubric with other rubrics under it cannot be retired."))
    return Plan(sources, targets, leaving)


def _target(suggestion: Suggestion, group: Group, sources: list[Rubric]) -> Rubric:
    """A group keeps the rubric whose name it bears. No rubric is renamed, since past reports show its name."""
    if not group.title:
        raise ValidationError(_("Give each group a name."))
    key = fold(group.title)
    if suggestion.change != Change.JUNCTION and (kept := [source for source in sources if source.key == key]):
        return kept[0]
    # What a split makes of a national entry goes under it.
    under = suggestion.change == Change.SPLIT and sources[0].locked
    parent = sources[0].pk if under else _shared(source.parent_id for source in sources)
    maps_to = _shared(source.pk if source.locked else source.maps_to_id for source in sources)
    namesake = Rubric.objects.filter(key=key, parent=parent).first()
    if namesake and not namesake.retired:
        raise ValidationError(_("The rubric “%(name)s” already exists. Choose another name.") % {"name": namesake})
    return namesake or Rubric(name=group.title, parent_id=parent, maps_to_id=maps_to)


def _is_new(target: Rubric) -> bool:
    return target.pk is None or target.retired


def _shared(values: Iterable[int | None]) -> int | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _filings(documents: Any) -> defaultdict[int, list[Filed]]:
    filed = defaultdict(list)
    for pk, rubric, result in Filing.objects.filter(document__in=documents).values_list("document", "rubric", "result"):
        filed[pk].append((rubric, result))
    return filed


def _replaced(filed: Sequence[Filed], old: Collection[int], new: Sequence[int]) -> list[Filed]:
    """The filings with `new` where the first of `old` stood, or at the end. They inherit its result."""
    result = next((result for rubric, result in filed if rubric in old and result), "")
    place = next((place for place, (rubric, _) in enumerate(filed) if rubric in old), len(filed))
    kept = [filing for filing in filed if filing[0] not in old]
    return [*kept[:place], *((rubric, result) for rubric in new if rubric not in dict(kept)), *kept[place:]]


def _taken(actor: User, suggestion: Suggestion, plan: Plan, group: Group) -> Any:
    """The ids of the documents that go to a group's rubric, as a query."""
    if suggestion.change == Change.MERGE:
        # Also those that are no evidence, restricted ones among them: their rubric goes.
        return Filing.objects.filter(rubric__in=plan.retired).values_list("document", flat=True)
    rows = evidence_for(actor).filter(group=group)
    if plan.sources:
        # Someone may have filed a document elsewhere since the review.
        rows = rows.filter(document__filings__rubric__in=plan.sources)
    return rows.values_list("document", flat=True)


def _moves(actor: User, suggestion: Suggestion, plan: Plan) -> dict[int, list[Filed]]:
    sources, moves = {source.pk for source in plan.sources}, {}
    for group, target in plan.targets:
        taken = _taken(actor, suggestion, plan, group)
        filings = _filings(taken)
        for pk in taken:
            filed = filings[pk]
            # A new subject replaces a document's only rubric, but is added to several.
            old = sources or (set(dict(filed)) if len(filed) == 1 else set())
            if (after := _replaced(filed, old, [target.pk])) != filed:
                moves[pk] = after
    return moves


def preview_of(actor: User, suggestion: Suggestion) -> dict[str, Any]:
    """What applying would do, counting only the documents that the user may see."""
    suggestion = pending_suggestion(actor, suggestion)
    withhold_words([suggestion])
    plan = plan_of(suggestion)

    def arriving(group: Group, target: Rubric) -> int:
        documents = visible_to(actor).filter(pk__in=_taken(actor, suggestion, plan, group))
        staying = target.pk and suggestion.change == Change.SPLIT
        return (documents.exclude(filings__rubric=target) if staying else documents).count()

    targets = [
        {
            "rubric": target,
            "is_new": _is_new(target),
            "responsible": group.responsible,
            "documents": arriving(group, target),
        }
        for group, target in plan.targets
    ]
    return {"targets": targets, "retired": plan.retired, "left_behind": _left_behind(actor, suggestion, plan)}


def _left_behind(actor: User, suggestion: Suggestion, plan: Plan) -> int | None:
    """The documents of a split rubric that are in neither group. Those hidden from the user go uncounted."""
    if suggestion.change != Change.SPLIT:
        return None
    grouped = evidence_for(actor).filter(group__suggestion=suggestion).values("document")
    return visible_to(actor).filter(filings__rubric__in=plan.sources).exclude(pk__in=grouped).count()


@change()
def apply_suggestion(actor: User, suggestion: Suggestion, version: int | None = None) -> Suggestion:
    suggestion, started = pending_suggestion(actor, suggestion, version), timezone.now()
    withhold_words([suggestion])
    plan = plan_of(suggestion)
    introduced = [target for _, target in plan.targets if _is_new(target)]
    created = [target for target in introduced if target.pk is None]
    altered: dict[int, dict[str, list[Any]]] = {}

    def alter(rubric: Rubric, **values: Any) -> None:
        changes = {name: [getattr(rubric, name), new] for name, new in values.items() if getattr(rubric, name) != new}
        for name, value in values.items():
            setattr(rubric, name, value)
        if changes or rubric.pk is None:
            altered[save_entry(actor, rubric).pk] = changes

    # A retired rubric that comes back brings its old documents, and undo must leave those with it.
    revived = _filings(Filing.objects.filter(rubric__in=[one for one in introduced if one.pk]).values("document"))
    for group, target in plan.targets:
        alter(target, retired=False, responsible_id=group.responsible_id)
        Group.objects.filter(pk=group.pk).update(name=group.title)
    moves = _moves(actor, suggestion, plan)
    before = refile_documents(actor, moves)
    for rubric in plan.retired:
        alter(rubric, retired=True)
    before = revived | before
    Application.objects.create(
        suggestion=suggestion,
        at=started,
        moves={pk: [before[pk], after] for pk, after in (revived | moves).items()},
        introduced=[rubric.pk for rubric in introduced],
        created=[rubric.pk for rubric in created],
        altered=altered,
    )
    close(suggestion, Suggestion.State.APPLIED)
    APPLIED.record(actor, suggestion=suggestion.pk, change=suggestion.change, documents=len(moves))
    _relearn()
    return suggestion


@change()
def undo_suggestion(actor: User, suggestion: Suggestion) -> Suggestion:
    """Put back the rubrics and filings. What people have changed by hand since then is kept where it can be."""
    require_rubric_admin(actor)
    done = Application.objects.filter(suggestion=suggestion).select_related("suggestion").first()
    if done is None:
        raise Conflict(_("This suggestion has not been applied."))
    _require_last(done)
    moves = _moves_back(done)
    if moves:
        refile_documents(actor, moves)
    # Within the day no report has closed on the change, so it can go without a trace. Later its rubrics must stay.
    traceless = timezone.localdate(done.at) == timezone.localdate()
    if traceless:
        FormerFiling.objects.filter(document__in=moves, until__gte=done.at).delete()
    for rubric in Rubric.objects.filter(pk__in=done.altered):
        for name, (old, new) in done.altered[str(rubric.pk)].items():
            if getattr(rubric, name) == new:
                setattr(rubric, name, old)
        rubric.retired |= rubric.pk in done.introduced
        if not (traceless and rubric.pk in done.created and _deleted(actor, rubric)):
            save_entry(actor, rubric)

    suggestion = done.suggestion
    done.delete()
    suggestion.state, suggestion.decided_at, suggestion.edited = Suggestion.State.OPEN, None, True
    suggestion.version += 1
    suggestion.save()
    UNDONE.record(actor, suggestion=suggestion.pk, change=suggestion.change, documents=len(moves))
    _relearn()
    return suggestion


def _require_last(done: Application) -> None:
    """Changes that build on each other come off in reverse order."""
    rubrics = {*map(int, done.altered), *done.suggestion.rubrics.values_list("id", flat=True)}
    for later in Application.objects.filter(pk__gt=done.pk):
        theirs = {*map(int, later.altered), *later.suggestion.rubrics.values_list("id", flat=True)}
        left = {rubric for before, _ in later.moves.values() for rubric, _ in before}
        if rubrics & theirs or left & set(done.introduced) or done.moves.keys() & later.moves.keys():
            raise Conflict(_("A later change builds on this one. Undo that change first."))


def _moves_back(done: Application) -> dict[int, list[Filed]]:
    recorded = {int(pk): [list(map(tuple, side)) for side in sides] for pk, sides in done.moves.items()}
    touched = Filing.objects.filter(Q(document__in=recorded) | Q(rubric__in=done.introduced))
    # Documents filed under the new rubrics since then go to the rubric that those came from, if there is one.
    origin = list(done.suggestion.rubrics.order_by("id").values_list("id", flat=True)[:1])
    moves = {}
    for pk, filed in _filings(touched.values("document")).items():
        before, after = recorded.get(pk, ([], []))
        gained = {*done.introduced, *dict(after)} - dict(before).keys()
        if filed == after != before:
            moves[pk] = before
        elif not gained.isdisjoint(dict(filed)):
            lost = [rubric for rubric, _ in before if rubric not in dict(after)]
            moves[pk] = _replaced(filed, gained, lost if pk in recorded else origin)
    return moves


def _deleted(actor: User, rubric: Rubric) -> bool:
    try:
        delete_entry(actor, rubric)
    except ValidationError:
        return False
    return True


def _relearn() -> None:
    queue_retraining()
    enqueue(REVIEW)
