"""The five syntactic roles of a text's words, from the Natasha dependency parser."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from dms.text.words import CYRILLIC
from rubrics.analysis.terms import terms

ROLES = ("root", "subject", "adverbial", "object", "predicate")
Roles = list[list[str]]
"""The terms in each of `ROLES`, or all the terms as one role where there is no parse."""

# Universal Dependencies relations. Any other word, such as an attribute, has the role of the word it depends on.
RELATIONS = {
    "root": "root",
    **dict.fromkeys(("nsubj", "csubj"), "subject"),
    **dict.fromkeys(("obl", "advmod"), "adverbial"),
    **dict.fromkeys(("obj", "iobj"), "object"),
    **dict.fromkeys(("xcomp", "ccomp", "advcl", "acl", "parataxis"), "predicate"),
}
# The parser's time and memory grow with the square of a sentence.
LONGEST_SENTENCE = 100


@cache
def _parser() -> tuple[Any, Any]:
    from natasha import NewsEmbedding, NewsSyntaxParser, Segmenter

    return Segmenter(), NewsSyntaxParser(NewsEmbedding())


def unparsed(text: str) -> Roles:
    return [terms(text)]


def parse(texts: Sequence[str]) -> list[Roles]:
    """Many texts at a time are much faster than one by one."""
    russian = [place for place, text in enumerate(texts) if CYRILLIC.search(text.lower())]
    parsed: dict[int, Roles] = {place: [[] for _ in ROLES] for place in russian}
    sentences = [(place, words) for place in russian for words in _sentences(texts[place])]
    # A batch is padded to its longest sentence.
    sentences.sort(key=lambda sentence: len(sentence[1]))
    trees = _parser()[1].map([words for _, words in sentences]) if sentences else []
    for (place, _), tree in zip(sentences, trees, strict=True):
        tokens = {token.id: token for token in tree.tokens}
        for token in tree.tokens:
            parsed[place][ROLES.index(_role(token, tokens))] += terms(token.text)
    return [parsed.get(place) or unparsed(text) for place, text in enumerate(texts)]


def _sentences(text: str) -> list[list[str]]:
    segmenter = _parser()[0]
    sentences = [one.text for line in text.splitlines() for one in segmenter.sentenize(line)]
    tokenised = [[token.text for token in segmenter.tokenize(sentence)] for sentence in sentences]
    return [words[at : at + LONGEST_SENTENCE] for words in tokenised for at in range(0, len(words), LONGEST_SENTENCE)]


def _role(token: Any, tokens: dict[str, Any]) -> str:
    # Bounded, because the parser does not promise a tree.
    for _ in tokens:
        if role := RELATIONS.get(token.rel.partition(":")[0]):
            return role
        head = tokens.get(token.head_id, token)
        if token.rel == "conj" and head.rel == "root":
            return "predicate"
        token = head
    return "root"
