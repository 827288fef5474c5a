"""A rubric's words: those learned, its key words, and the weights that an admin has fixed."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.models import Rubric
from dms.history.actions import Action
from dms.people.actions.directories import save_entry
from dms.people.models import Party, Role, User
from dms.people.permissions import require_role
from dms.text.names import one_line
from rubrics.analysis.terms import terms
from rubrics.models import Review, SetWord, Thesaurus

WORD_SET = Action("rubrics.word_set", gettext_lazy("Weight of a rubric's word set"))
WORD_RELEASED = Action("rubrics.word_released", gettext_lazy("A rubric's word left to learning"))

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
    """Every weight that comes from people, by rubric."""
    weights: dict[int, dict[str, float]] = defaultdict(dict)
    for pk, keywords in Rubric.objects.exclude(keywords="").order_by("id").values_list("id", "keywords"):
        weights[pk] = dict.fromkeys(terms(keywords), KEY_WORD_WEIGHT)
    for pk, term, weight in SetWord.objects.order_by("id").values_list("rubric", "term", "weight"):
        weights[pk][term] = weight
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


def _term_of(rubric: Rubric, typed: str) -> str:
    # A term is kept as it is: a lemma's own lemma can be another word.
    if any(word.term == typed for word in words_of(rubric)):
        return typed
    found = terms(typed)
    if len(found) != 1:
        raise ValidationError({"word": _("Give one meaningful word of three letters or more.")})
    return found[0]


@change()
def set_word(actor: User, rubric: Rubric, word: str, weight: float) -> SetWord:
    """Fix a word's weight, whatever is learned later. A weight of 0 bans it."""
    require_role(actor, Role.ADMIN)
    if not 0 <= weight <= 1:
        raise ValidationError({"weight": _("A weight is from 0 to 1.")})
    entry, _new = SetWord.objects.update_or_create({"weight": weight}, rubric=rubric, term=_term_of(rubric, word))
    WORD_SET.record(actor, rubric=rubric.pk, note=entry.term, weight=weight)
    return entry


@change()
def release_word(actor: User, rubric: Rubric, word: str) -> None:
    require_role(actor, Role.ADMIN)
    term = _term_of(rubric, word)
    if SetWord.objects.filter(rubric=rubric, term=term).delete()[0]:
        WORD_RELEASED.record(actor, rubric=rubric.pk, note=term)


@change()
def start_rubric(
    actor: User, name: str, keywords: str, parent: Rubric | None = None, responsible: Party | None = None
) -> Rubric:
    """A rubric that documents can belong to before any is filed under it."""
    require_role(actor, Role.ADMIN)
    if not terms(keywords):
        raise ValidationError({"keywords": _("Give at least one meaningful word.")})
    maps_to = parent if parent and parent.locked else None
    rubric = Rubric(name=name, keywords=one_line(keywords), parent=parent, responsible=responsible, maps_to=maps_to)
    return save_entry(actor, rubric)
