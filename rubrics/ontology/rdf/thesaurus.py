"""An ontology as plain data, between a file and the database."""

from dataclasses import dataclass, field
from typing import Literal

Relation = Literal["is_a", "part_of", "associated", "maps_to"]
Vocabulary = Literal["skos", "owl"]
Syntax = Literal["turtle", "xml"]

NO_LANGUAGE = "und"
MOST_BYTES = 20 * 1024 * 1024
MOST_STATEMENTS = 500_000
MOST_CONCEPTS = 20_000
MOST_LINKS = 100_000
LONGEST_URI = 500


@dataclass
class Entry:
    # By language; the preferred label comes first, then the synonyms.
    labels: dict[str, list[str]]
    notes: dict[str, str] = field(default_factory=dict)
    context: dict[str, float] = field(default_factory=dict)
    layer: str = ""
    scheme: str = ""


@dataclass
class Thesaurus:
    """Concepts by URI. An association is given once, with the lesser URI first."""

    entries: dict[str, Entry] = field(default_factory=dict)
    links: set[tuple[str, Relation, str]] = field(default_factory=set)


class Unreadable(Exception):
    """`reason` is a code, so that the caller can word it in the reader's language."""

    def __init__(self, reason: str, **details: object) -> None:
        super().__init__(reason, details)
        self.reason, self.details = reason, details


def link(source: str, relation: Relation, target: str) -> tuple[str, Relation, str]:
    return (target, relation, source) if relation == "associated" and target < source else (source, relation, target)
