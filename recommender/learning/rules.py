"""What people have told Dyak outright, laid over a learned ranking. These probabilities are set, not calibrated."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache, reduce

import numpy as np

from dms.text.stop_words import STOP_WORDS
from dms.text.words import WORD, in_every_form, lemmas, lemmas_of_forms
from recommender.learning.arrays import Array
from recommender.learning.cases import Case, Ranking, Task
from recommender.learning.catalog import Catalog
from recommender.learning.config import CONFIG
from recommender.learning.features.decision_index import DecisionIndex
from recommender.learning.features.terms import hash_lemma, text_of
from recommender.learning.features.text_index import TextIndex

SEPARATOR = re.compile(r"[,;/|\n]|\.\s")
LONGEST_PHRASE = 3
NEGLIGIBLE = 0.02


@lru_cache(maxsize=10_000)
def key_phrases(typed: str) -> tuple[frozenset[str], ...]:
    """The lemmas of each phrase. With no separator, or too many words for a phrase, each word stands alone."""
    parts = [set(lemmas(part)) - STOP_WORDS for part in SEPARATOR.split(typed.strip())]
    phrases: list[frozenset[str]] = []
    for part in filter(None, parts):
        is_phrase = len(parts) > 1 and len(part) <= LONGEST_PHRASE
        phrases += [frozenset(part)] if is_phrase else [frozenset([word]) for word in sorted(part)]
    return tuple(phrases)


def _forms(word: str) -> set[str]:
    """Every lemma under which a text may hold the word."""
    return {word, *lemmas_of_forms(word)}


def keyword_floors(case: Case, catalog: Catalog, index: DecisionIndex, texts: TextIndex) -> dict[int, float]:
    """The least probability of each rubric whose key words or pinned words are in the text."""
    if not (catalog.keywords or catalog.word_weights):
        return {}
    config, text, floors = CONFIG.rules, set(lemmas(text_of(case))), {}
    for rubric in {*catalog.keywords, *catalog.word_weights}:
        weights = in_every_form(catalog.word_weights.get(rubric, {}))
        phrases = key_phrases(catalog.keywords.get(rubric, ""))
        present = (one for one in phrases if all(_forms(word) & text for word in one))
        if found := [phrase for phrase in present if all(weights.get(word, 1) for word in phrase)]:
            prior, (hits, tries) = config.max_prior * (1 - 0.3 ** len(found)), _record(rubric, found, index, texts)
            floors[rubric] = (prior * config.keyword_strength + hits) / (config.keyword_strength + tries)
        if pinned := max((weight for word, weight in weights.items() if word in text), default=0):
            floors[rubric] = max(floors.get(rubric, 0), config.max_prior * pinned)
    return floors


def _record(rubric: int, phrases: list[frozenset[str]], index: DecisionIndex, texts: TextIndex) -> tuple[int, int]:
    """Since the rubric's first use: how many documents with all these phrases went to it, and of how many."""
    if rubric not in index.uses:
        return 0, 0

    def with_word(word: str) -> Array:
        return reduce(np.union1d, (texts.lemmas.documents_with(hash_lemma(form)) for form in _forms(word)))

    holders = reduce(np.intersect1d, map(with_word, set().union(*phrases)))
    rows = index.on(holders[None], np.array([len(index)]))[1]
    decisions = index.decisions[rows[rows >= np.argmax(index.decisions.chosen == rubric)]]
    return int((decisions.chosen == rubric).sum()), len(np.unique(decisions.document))


def without_banned_words(case: Case, catalog: Catalog) -> dict[int, Case]:
    """For each rubric that bans a word of this card, the card without such words."""
    weights = {pk: in_every_form(one) for pk, one in catalog.word_weights.items()}
    bans = {pk: {word for word, weight in one.items() if not weight} for pk, one in weights.items()}
    text = set(lemmas(text_of(case))) if any(bans.values()) else set()
    return {
        pk: replace(case, summary=_without(case.summary, banned), text=_without(case.text, banned))
        for pk, banned in bans.items()
        if banned & text
    }


def _without(text: str, banned: set[str]) -> str:
    return WORD.sub(lambda word: word[0] if banned.isdisjoint(lemmas(word[0])) else "", text)


def executor_floors(
    case: Case, rubrics: Ranking, catalog: Catalog, uses: Mapping[Task, Mapping[int, int]]
) -> dict[int, float]:
    """The least probability of executors with little history. `rubrics` are the card's own, or those suggested."""
    config, chosen = CONFIG.rules, uses["executor"]
    if case.above:
        new = [pk for pk, above in catalog.superiors.items() if case.above[-1] in above and pk not in chosen]
        new = [pk for pk in new if catalog.offers("executor", pk)]
        return {pk: config.new_colleague / len(new) for pk in new}
    floors = {
        int(pk): config.max_prior
        for pk in case.fields.get("addressee", ())
        if chosen.get(int(pk), 0) < config.settled_uses
    }
    for rubric, probability in rubrics:
        if party := catalog.responsible.get(rubric):
            # A unit whose head already gets the work is no newcomer.
            history = min(
                uses["rubric"].get(rubric, 0), sum(chosen.get(pk, 0) for pk in (party, catalog.heads.get(party, 0)))
            )
            if history < config.settled_uses:
                floors[party] = floors.get(party, 0) + probability * config.max_prior
    return floors


def with_floors(ranking: Ranking, floors: Mapping[int, float]) -> Ranking:
    """Each of `floors` raised to its probability, at the cost of the others."""
    scale, learned = CONFIG.rules.max_prior / max(sum(floors.values()), CONFIG.rules.max_prior), dict(ranking)
    raised = {pk: floor * scale for pk, floor in floors.items() if floor * scale > max(learned.get(pk, 0), NEGLIGIBLE)}
    if not raised:
        return ranking
    left = (1 - sum(raised.values())) / (1 - sum(learned.get(pk, 0) for pk in raised))
    return best_first({pk: probability * left for pk, probability in ranking} | raised)


def best_first(probabilities: Mapping[int, float]) -> Ranking:
    return sorted((offer for offer in probabilities.items() if offer[1] > 0), key=lambda offer: -offer[1])


def available(ranking: Ranking, task: Task, catalog: Catalog, barred: Collection[int] = ()) -> Ranking:
    """Only those who may be chosen. They inherit the probability of the others, but only so far."""
    kept = [(pk, probability) for pk, probability in ranking if catalog.offers(task, pk) and pk not in barred]
    lost = sum(probability for _, probability in ranking) - sum(probability for _, probability in kept)
    return [(pk, min(one / max(1 - lost, 0.3), max(one, CONFIG.rules.max_prior))) for pk, one in kept]
