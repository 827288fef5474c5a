"""The review job: relearn the thesauri, search for changes, and store the outcome in one transaction."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.models import Document, Rubric
from dms.history.actions import Action
from dms.history.models import Event
from dms.history.selectors import latest_cursor
from dms.jobs.kinds import Progress
from dms.people.models import operator
from dms.people.named import LONGEST_NAME
from dms.people.permissions import present_parties
from dms.resolutions.models import Task
from recommender.learning.arrays import Array, Sparse
from rubrics.analysis import descriptions, thesaurus
from rubrics.analysis.archive import Archive, blocks
from rubrics.analysis.findings import Finding, RubricField, Rules
from rubrics.analysis.lexicon import Lexicon
from rubrics.analysis.membership import FEWEST_TO_CALIBRATE, Calibration, Memberships, rho
from rubrics.analysis.review import CostedFinding, review
from rubrics.models import Group, Reading, Review, ReviewRules, Suggestion, Thesaurus
from rubrics.review import dataset
from rubrics.review.actions.apply import APPLIED, UNDONE
from rubrics.review.actions.sync import Draft, may_suggest, sync_suggestions
from rubrics.thesaurus.selectors import manual_weights

REVIEWED = Action("rubrics.reviewed", gettext_lazy("Rubrics reviewed"))

MOST_SUGGESTIONS = 50
MOST_PARSED_SAMPLES = 2000
ROUTES_CONSULTED = 500


def run_review(progress: Progress, method: str | None = None) -> dict[str, int]:
    """Without a `method`, by the one that the admin has chosen."""
    rules = ReviewRules.current()
    rules.method = method or rules.method
    rules.clean()
    cursor, last_document = latest_cursor(), Document.objects.aggregate(last=Max("id"))["last"] or 0
    withheld, rubrics = Review.closed_documents(last_document), list(Rubric.objects.order_by("id"))
    ids = [rubric.pk for rubric in rubrics]
    progress(0, _("Reading documents"))
    archive = dataset.load_archive(ids, last_document)

    progress(0.4, _("Learning the rubrics' words"))
    parts, learned = zip(*thesaurus.held_out(archive), strict=True)
    lexicon = Lexicon(ids, {term: place for place, term in enumerate(archive.vocabulary)}, list(learned))
    in_force = lexicon.with_words(manual_weights())
    folds = [fold[: len(ids), : len(archive.vocabulary)] for fold in in_force.folds]
    field = _field(archive, Memberships.of(archive, list(zip(parts, folds, strict=True))), rubrics, rules)
    outcome = Review(
        documents=len(archive),
        last_document=last_document,
        withheld=sorted(withheld),
        lexicon=lexicon.dump(),
        whole_calibration=field.memberships.calibration.coefficients,
        parsed_calibration=(_parsed_calibration(archive, in_force) or field.memberships.calibration).coefficients,
    )
    now, earlier = (_by_term(archive, thesaurus.learn(archive, rows)) for rows in (True, ~field.recent))

    progress(0.6, _("Looking for changes"))
    late = np.isin(archive.ids, list(dataset.answered_late()))
    drafts: list[Draft] = []
    for proposal in review(field, late | np.isin(archive.ids, list(dataset.hard_to_answer()))):
        found = proposal.finding
        evidence = set(archive.ids[found.rows].tolist())
        if may_suggest(found.change, {ids[place] for place in found.rubrics}, evidence, field.rules.fewest_documents):
            drafts.append(_draft(field, proposal, rubrics, late))
        if len(drafts) == MOST_SUGGESTIONS:
            break

    with change():
        remaining = set(Rubric.objects.values_list("id", flat=True))
        outcome.save()
        Review.objects.exclude(pk=outcome.pk).delete()
        Thesaurus.objects.all().delete()
        Thesaurus.objects.bulk_create(
            Thesaurus(rubric_id=pk, weights=weights, earlier=former)
            for pk, weights, former in zip(ids, now, earlier, strict=True)
            if pk in remaining
        )
        # A change applied or undone meanwhile has queued another review, and these findings predate it.
        overtaken = Event.objects.filter(id__gt=cursor, action__in=[APPLIED.code, UNDONE.code]).exists()
        drafts = [draft for draft in drafts if draft.rubrics <= remaining]
        if overtaken:
            Group.objects.update(keywords=[])
        else:
            sync_suggestions(drafts)
        REVIEWED.record(operator(), suggestions=len(drafts))
    return {"documents": len(archive), "suggestions": len(drafts)}


def _field(archive: Archive, memberships: Memberships, rubrics: Sequence[Rubric], stored: ReviewRules) -> RubricField:
    rules = Rules(**{name: getattr(stored, name) for name in ReviewRules.names()})
    parents = {rubric.parent_id for rubric in rubrics if not rubric.retired}
    active = np.array([not rubric.retired for rubric in rubrics], bool)
    leaves = active & np.array([rubric.pk not in parents for rubric in rubrics], bool)
    local = np.array([not rubric.locked for rubric in rubrics], bool)
    return RubricField(archive, memberships, rules, active, leaves, leaves & local)


def _parsed_calibration(archive: Archive, lexicon: Lexicon) -> Calibration | None:
    row_of = {int(archive.ids[row]): row for row in np.flatnonzero(np.diff(archive.filed.indptr))}
    parsed = Reading.objects.filter(parsed=True).order_by("-pk").values_list("pk", "roles")[:MOST_PARSED_SAMPLES]
    samples = {pk: roles for pk, roles in parsed if roles and pk in row_of}
    if len(samples) < FEWEST_TO_CALIBRATE:
        return None

    def batch(ids: list[int]) -> tuple[Array, Array]:
        rho1 = rho(lexicon.mus(ids, [samples[pk] for pk in ids]), 1)[:, : archive.filed.shape[1]]
        return rho1, archive.filed[[row_of[pk] for pk in ids]].toarray()

    return Calibration.fit(batch(ids.tolist()) for ids in blocks(np.array(list(samples)), len(lexicon.rubrics)))


def _by_term(archive: Archive, weights: Sparse) -> list[dict[str, float]]:
    rows = weights.tolil()
    return [
        {archive.vocabulary[term]: round(weight, 3) for term, weight in zip(terms, values, strict=True)}
        for terms, values in zip(rows.rows, rows.data, strict=True)
    ]


def _draft(field: RubricField, proposal: CostedFinding, rubrics: Sequence[Rubric], late: Array) -> Draft:
    archive, found = field.archive, proposal.finding
    concerned = [rubrics[place] for place in found.rubrics]
    series, neighbour = descriptions.picture(field, found)
    suggestion = Suggestion(
        change=found.change,
        method=field.rules.method,
        strength=proposal.strength,
        certainty=found.certainty,
        saving=proposal.saving,
        misfiled=proposal.misfiled,
        hard=proposal.hard,
        facts={name: float(value) for name, value in {**found.facts, "late": late[found.rows].mean()}.items()},
        picture=[
            {"rubric": None if place is None else rubrics[place].pk, "points": points}
            for place, points in zip(_pictured(found, neighbour), series, strict=False)
        ],
    )
    against = found.groups[::-1] if found.change == "split" else [None]
    words = [descriptions.key_words(archive, rows, other) for rows, other in zip(found.groups, against, strict=True)]
    names = descriptions.kept_names(found, [rubric.name for rubric in concerned], words)
    members = [archive.ids[rows].tolist() for rows in found.groups]
    groups = [
        Group(name=name[:LONGEST_NAME], keywords=keywords, responsible_id=_responsible(concerned, documents))
        for name, keywords, documents in zip(names, words, members, strict=True)
    ]
    return Draft(suggestion, {rubric.pk for rubric in concerned}, groups, members)


def _pictured(found: Finding, neighbour: int | None) -> list[int | None]:
    """The rubric behind each series of the picture; None stands for the next group."""
    if found.change == "split":
        return [None, None]
    return [None, neighbour] if found.change == "new" else [*found.rubrics, neighbour]


def _responsible(concerned: Sequence[Rubric], documents: list[int]) -> int | None:
    """The unit that has been getting these documents, or else the one that answers for their rubric."""
    present = present_parties()
    leads = Task.objects.filter(document__in=documents[:ROUTES_CONSULTED], level=1, role=Task.Role.LEAD)
    routes = leads.filter(appointed__in=present).values_list("appointed", "appointed__unit", "appointed__is_unit")
    units = Counter(party if is_unit else unit or party for party, unit, is_unit in routes)
    usual = next((rubric.responsible_id for rubric in concerned if rubric.responsible_id), None)
    return units.most_common(1)[0][0] if units else usual
