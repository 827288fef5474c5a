"""A text's terms: its lemmas, and the phrases that an ontology knows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, product

from dms.text.words import lemma, lemmas, lemmas_of_forms, words
from recommender.learning.cases import Case

HEAVIEST = 10
# From this weight on, a term is matched in the forms that could be taken for another word as well.
STRONG = 0.5
MOST_VARIANTS = 16
# Statistics and contexts are drawn from this many of the newest documents.
SAMPLE = 20_000
# Thesauri tell namesakes apart in brackets, which no document repeats.
QUALIFIER = re.compile(r"\s\([^()]*\)$")

Context = Mapping[str, float]
"""Words and phrases as people write them, with their weights."""


def words_of(case: Case) -> list[str]:
    return words(f"{case.summary}\n{case.text}")


def term(wording: str) -> str:
    return " ".join(lemmas(wording))


def weighted_terms(labels: Iterable[str], context: Context) -> dict[str, float]:
    """A concept's terms. Its labels weigh 1, unless the context gives them another weight."""
    given = {QUALIFIER.sub("", label): 1.0 for label in labels}, context
    weights: dict[str, float] = {}
    for wording, weight in chain(*(part.items() for part in given)):
        if weight >= STRONG or not weight:
            variants = product(*map(lemmas_of_forms, words(wording)))
            weights |= dict.fromkeys(map(" ".join, islice(variants, MOST_VARIANTS)), weight)
    weights |= {term(wording): weight for part in given for wording, weight in part.items()}
    return {key: weight for key, weight in weights.items() if key and weight > 0}


class Phrases:
    """Finds the terms of several words in running text."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.known = {one for one in terms if " " in one}
        self.lengths: dict[tuple[str, str], set[int]] = defaultdict(set)
        for parts in map(str.split, self.known):
            self.lengths[parts[0], parts[1]].add(len(parts))

    def spans(self, text: Sequence[str]) -> Iterator[tuple[str, slice]]:
        for start, opening in enumerate(pairwise(text) if self.known else ()):
            if opening in self.lengths:
                for length in self.lengths[opening]:
                    span = slice(start, start + length)
                    if span.stop <= len(text) and (phrase := " ".join(text[span])) in self.known:
                        yield phrase, span

    def terms_of(self, text: Sequence[str]) -> list[str]:
        found = list(map(lemma, text))
        return found + [phrase for phrase, _ in self.spans(found)]


def words_behind(text: Sequence[str], concepts: Sequence[Mapping[str, float]], most: int) -> list[list[str]]:
    """For each concept, its heaviest terms that the text holds, as the text first spells them."""
    found = list(map(lemma, text))
    spelled = dict(zip(reversed(found), reversed(text), strict=True))
    for phrase, span in Phrases(one for weights in concepts for one in weights).spans(found):
        spelled.setdefault(phrase, " ".join(text[span]))
    shared = (sorted(spelled.keys() & weights, key=lambda one: (-weights[one], one)) for weights in concepts)
    return [[spelled[one] for one in terms[:most]] for terms in shared]
