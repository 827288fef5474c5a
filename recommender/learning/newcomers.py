"""A start for rubrics and people that have little or no history, from what the directories say of them."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from dms.text.words import lemmas
from recommender.learning.cases import Ranking

# The chance of a newcomer whose description fits the text perfectly.
FULL_FIT = 0.7
# A name is a weak sign: about one text in four that holds an unused rubric's whole name is filed there.
WHOLE_NAME = 0.25
SHORTEST_LEMMA = 4
LEAST_SHARE_OF_A_NAME = 0.5


@lru_cache(maxsize=50_000)
def _lemmas(phrase: str, shortest: int) -> frozenset[str]:
    return frozenset(word for word in lemmas(phrase) if len(word) >= shortest)


def fit_to(text: set[str], name: str, key_words: Iterable[str] = ()) -> float:
    """The chance to start from, given the lemmas of a text: the share of the name found, and each key phrase."""
    named = _lemmas(name, SHORTEST_LEMMA)
    share = len(named & text) / max(len(named), 1)
    found = sum(bool(wanted := _lemmas(phrase, 1)) and wanted <= text for phrase in key_words)
    return FULL_FIT * (1 - (1 - WHOLE_NAME * share**2 * (share >= LEAST_SHARE_OF_A_NAME)) * 0.3**found)


def mixed(ranking: Ranking, starts: Mapping[int, float]) -> Ranking:
    """The ranking with these chances set aside for newcomers, and the rest shared as before."""
    scale = FULL_FIT / max(sum(starts.values()), FULL_FIT)
    left = 1 - scale * sum(starts.values())
    chances = {pk: chance * left for pk, chance in ranking}
    for pk, start in starts.items():
        chances[pk] = chances.get(pk, 0) + start * scale
    return sorted(chances.items(), key=lambda offer: -offer[1])


def among(ranking: Ranking, allowed: Mapping[int, object], barred: Collection[int]) -> Ranking:
    """Only those who may be chosen. They inherit the chances of the others, but only so far."""
    kept = [(pk, chance) for pk, chance in ranking if pk in allowed and pk not in barred]
    lost = sum(chance for _, chance in ranking) - sum(chance for _, chance in kept)
    return [(pk, min(chance / max(1 - lost, 0.3), max(chance, 0.9))) for pk, chance in kept]
