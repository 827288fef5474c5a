"""A rubric's words, a document's nearest rubrics, and the queue of doubtful documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from django.db.models import QuerySet

from dms.documents.models import Document, Rubric
from dms.documents.visibility import visible_to
from dms.people.models import User
from dms.text.words import in_every_form
from rubrics.analysis.syntax import ROLES
from rubrics.analysis.terms import terms
from rubrics.models import Reading, Review, SetWord, Thesaurus
from rubrics.permissions import require_curator

# About what the strongest learned word of a rubric weighs.
KEY_WORD_WEIGHT = 0.7
Source = Literal["learned", "keyword", "pinned", "banned"]


@dataclass(frozen=True)
class Word:
    term: str
    weight: float
    source: Source
    # Its learned weight before the recent period; None for a rubric that had no documents then.
    earlier: float | None

    @property
    def shift(self) -> float | None:
        return None if self.earlier is None or self.source != "learned" else round(self.weight - self.earlier, 2)


def set_weights() -> dict[int, dict[str, float]]:
    """The pinned and banned words, by rubric."""
    weights: dict[int, dict[str, float]] = defaultdict(dict)
    for pk, term, weight in SetWord.objects.order_by("id").values_list("rubric", "term", "weight"):
        weights[pk][term] = weight
    return weights


def manual_weights() -> dict[int, dict[str, float]]:
    """Every weight that comes from people, by rubric."""
    weights: dict[int, dict[str, float]] = defaultdict(dict)
    for pk, keywords in Rubric.objects.exclude(keywords="").order_by("id").values_list("id", "keywords"):
        weights[pk] = in_every_form(dict.fromkeys(terms(keywords), KEY_WORD_WEIGHT))
    for pk, words in set_weights().items():
        weights[pk] |= in_every_form(words)
    return weights


def learned_words_usable() -> bool:
    review = Review.latest()
    return review is None or not review.knows_too_much


def words_of(rubric: Rubric) -> list[Word]:
    """Heaviest first. A word that has dropped out of the thesaurus is there with a weight of 0."""
    thesaurus = Thesaurus.objects.filter(rubric=rubric).first() if learned_words_usable() else None
    learned, earlier = (thesaurus.weights, thesaurus.earlier) if thesaurus else ({}, {})
    found: dict[str, tuple[float, Source]] = {term: (learned.get(term, 0), "learned") for term in earlier | learned}
    found |= dict.fromkeys(terms(rubric.keywords), (KEY_WORD_WEIGHT, "keyword"))
    for word in SetWord.objects.filter(rubric=rubric):
        found[word.term] = word.weight, "pinned" if word.weight else "banned"
    words = [Word(term, *entry, earlier.get(term, 0) if earlier else None) for term, entry in found.items()]
    return sorted(words, key=lambda word: (-word.weight, word.term))


def nearest_rubrics(readings: Iterable[Reading]) -> dict[int, list[dict[str, Any]]]:
    """By document, best first. A text that has not been parsed has the one role `text`."""
    stored = {reading.pk: reading.nearest for reading in readings}
    rubrics = Rubric.objects.filter(retired=False).in_bulk({near["rubric"] for one in stored.values() for near in one})

    def described(near: dict[str, Any]) -> dict[str, Any]:
        mu = dict(zip(ROLES if len(near["mu"]) > 1 else ["text"], near["mu"], strict=True))
        return near | {"rubric": rubrics[near["rubric"]], "mu": mu, "rho0": round(1 - near["rho1"], 4)}

    return {pk: [described(near) for near in nearest if near["rubric"] in rubrics] for pk, nearest in stored.items()}


def with_nearest(documents: Sequence[Any]) -> Sequence[Any]:
    """Gives each document of the queue its `nearest` rubrics."""
    nearest = nearest_rubrics(document.reading for document in documents)
    for document in documents:
        document.nearest = nearest[document.pk]
    return documents


def membership_of(document: Document) -> dict[str, Any]:
    reading = Reading.objects.defer("roles").filter(document=document).first()
    if reading is None:
        return {"state": "waiting", "verdict": "", "rubrics": []}
    return {
        "state": "parsed" if reading.parsed else "whole_text",
        "verdict": "" if reading.confirmed else reading.verdict,
        "rubrics": nearest_rubrics([reading])[reading.pk],
    }


def misfits_for(user: User, verdict: str | None = None) -> QuerySet[Document]:
    require_curator(user)
    verdicts = [verdict] if verdict else Reading.Verdict.values
    doubted = visible_to(user).filter(reading__verdict__in=verdicts, reading__confirmed=False)
    listed = doubted.exclude(state=Document.State.ANNULLED).select_related("reading", "body").defer("reading__roles")
    return listed.prefetch_related("filings__rubric")
