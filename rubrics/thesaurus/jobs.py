"""The reading job: parse documents and work out their memberships, newest first, a few seconds at a time."""

import json
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from django.db.models import QuerySet

from dms.db.transaction import change
from dms.documents.models import Document, Filing, Rubric
from dms.documents.visibility import visible_to
from dms.history.selectors import documents_changed
from dms.jobs.kinds import Progress
from dms.jobs.queue import enqueue
from dms.people.models import operator
from recommender.data.texts import stored_texts
from recommender.learning.arrays import Array
from rubrics.analysis.archive import BLOCK_CELLS, largest
from rubrics.analysis.lexicon import Lexicon
from rubrics.analysis.membership import NEAREST, Calibration, rho
from rubrics.analysis.syntax import parse, unparsed
from rubrics.analysis.terms import digest, readable
from rubrics.apps import REVIEW
from rubrics.models import Bookmark, Reading, Review, ReviewRules
from rubrics.thesaurus.selectors import manual_weights

SLICE_SECONDS = 10
SCORED_AT_ONCE = 1000
PARSED_AT_ONCE = 50
EVENTS_AT_ONCE = 5000
LEAST_DEGREE = 0.01


@dataclass
class Scorer:
    lexicon: Lexicon
    review: Review
    rules: ReviewRules
    offered: Array
    edition: int

    @classmethod
    def of(cls, review: Review) -> Self:
        words, rules = manual_weights(), ReviewRules.current()
        lexicon = Lexicon.load(bytes(review.lexicon)).with_words(words)
        in_use = Rubric.objects.filter(retired=False).values_list("id", flat=True)
        offered = np.isin(lexicon.rubrics, list(in_use))
        edition = digest(json.dumps([review.pk, words, offered.tolist(), rules.alpha, rules.beta])) + 1
        return cls(lexicon, review, rules, offered, edition)

    def score(self, readings: list[Reading], roles: list[Any]) -> None:
        ids, filed = [reading.pk for reading in readings], defaultdict(list)
        for pk, rubric in Filing.objects.filter(document__in=ids).values_list("document", "rubric"):
            filed[pk].append(rubric)
        mus = self.lexicon.mus(ids, roles)
        rho1, rho05 = rho(mus, 1), rho(mus, 0.5)
        whole, parsed = (Calibration(one) for one in (self.review.whole_calibration, self.review.parsed_calibration))
        degrees = np.where([[len(one) > 1] for one in roles], parsed(rho1), whole(rho1))
        column_of = {pk: column for column, pk in enumerate(self.lexicon.rubrics)}
        for row, (reading, nearest) in enumerate(zip(readings, largest(degrees * self.offered, NEAREST), strict=True)):
            reading.edition = self.edition
            reading.nearest = [
                {
                    "rubric": self.lexicon.rubrics[column],
                    "degree": round(degrees[row, column], 3),
                    "rho1": round(rho1[row, column], 4),
                    "rho05": round(rho05[row, column], 4),
                    "mu": [None if np.isnan(one) else round(one, 4) for one in mus[: len(roles[row]), row, column]],
                }
                for column in nearest
                if self.offered[column] and degrees[row, column] >= LEAST_DEGREE
            ]
            own = max((degrees[row, column_of[pk]] for pk in filed[reading.pk] if pk in column_of), default=0)
            reading.verdict = self._verdict(reading, filed[reading.pk], own) if any(roles[row]) else ""

    def _verdict(self, reading: Reading, filed: list[int], own: float) -> str:
        best = reading.nearest[0]["degree"] if reading.nearest else 0
        if own >= self.rules.alpha or not self.offered.any():
            return ""
        if filed and best >= self.rules.beta:
            return Reading.Verdict.MISFILED
        # A weak degree is no cause for doubt while the clerk's choice is still among the nearest.
        plausible = any(near["rubric"] in filed for near in reading.nearest)
        return Reading.Verdict.NOWHERE if best < self.rules.alpha and not plausible else ""


def score_documents(progress: Progress) -> dict[str, int]:
    """Every document is first scored by its whole text, which is quick; parsing fills the time that is left."""
    deadline, review = time.monotonic() + SLICE_SECONDS, Review.latest()
    if review is None:
        return {"documents": 0}
    bookmark = _follow_history()
    if review.knows_too_much:
        enqueue(REVIEW)
    scorer, done = Scorer.of(review), 0
    documents = visible_to(operator()).exclude(state=Document.State.DRAFT).order_by("-id")
    unscored, not_parsed = documents.exclude(reading__edition=scorer.edition), documents.filter(reading__parsed=False)
    # The newest are parsed even while a large archive is being scored again.
    steps = [(unscored, False, True), (not_parsed, True, True), (unscored, False, False), (not_parsed, True, False)]
    for waiting, parsing, once in steps:
        while (once or time.monotonic() < deadline) and (count := _read(waiting, scorer, parsing=parsing)):
            done += count
            if once:
                break
    bookmark.finished = not unscored.exists() and not not_parsed.exists()
    bookmark.save()
    return {"documents": done}


def _follow_history() -> Bookmark:
    """Mark the documents that have changed since the last slice for scoring again."""
    bookmark = Bookmark.objects.first() or Bookmark(pk=1)
    while True:
        changed, cursor = documents_changed(bookmark.cursor, EVENTS_AT_ONCE)
        if cursor == bookmark.cursor:
            return bookmark
        with change():
            Reading.objects.filter(document__in=changed).update(edition=0)
            bookmark.cursor, bookmark.finished = cursor, False
            bookmark.save()


def _read(waiting: QuerySet[Document], scorer: Scorer, *, parsing: bool) -> int:
    most = min(PARSED_AT_ONCE if parsing else SCORED_AT_ONCE, BLOCK_CELLS // (len(scorer.offered) + 1))
    ids = list(waiting.values_list("id", flat=True)[:most])
    if not ids:
        return 0
    summaries = dict(Document.objects.filter(pk__in=ids).values_list("id", "summary"))
    texts = {pk: readable(summaries[pk], text) for pk, text in stored_texts(ids).items()}
    stored = Reading.objects.in_bulk(ids)
    rewritten = [pk for pk in stored if stored[pk].text_digest != digest(texts[pk])]
    readings = [
        stored[pk] if pk in stored and pk not in rewritten else Reading(pk, text_digest=digest(text))
        for pk, text in texts.items()
    ]
    if parsing:
        for reading, roles in zip(readings, parse(list(texts.values())), strict=True):
            reading.roles, reading.parsed = roles, True
    scorer.score(readings, [reading.roles or unparsed(texts[reading.pk]) for reading in readings])
    with change():
        Reading.objects.filter(pk__in=rewritten).delete()
        # `confirmed` is left out: a person may have set it meanwhile.
        results = ["parsed", "roles", "edition", "verdict", "nearest"]
        Reading.objects.bulk_create(readings, update_conflicts=True, update_fields=results, unique_fields=["document"])
    return len(readings)
