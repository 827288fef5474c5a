"""Names in cells: lists and chains of them, tags that tell namesakes apart, and the spellings of one person."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from dms.text.names import fold, one_line

CACHED_NAMES = 20_000

TAGGED = re.compile(r"(.*) \{#(.+?)\}")
ESCAPED = re.compile(r"\\([\\;>→])")
LIST_TOKEN = re.compile(r"(\\[\\;>→]|;)")
CHAIN_TOKEN = re.compile(r"(\\[\\;>→]|;|(?<= )->|>|→)")

WORD = r"[а-я]{2,}(?:-[а-я]{2,})?"
PATRONYMIC = r"[а-я]{2,}(?:ич|вна|чна)"
# Without dots, only a typical ending tells “Иванов ИТ” from “Отдел ИТ”.
TYPICAL_SURNAME = r"[а-я-]+(?:[ое]ва?|[иы]на?|[сц]к(?:ий|ая)|ко|[ую]к|[ыи]х|ич|ян|дзе)"
PERSON_SHAPES = [
    re.compile(shape)
    for shape in (
        rf"(?P<surname>{WORD}),? (?P<given>[а-я])(?:\.|[., ](?P<patronymic>[а-я])\.?)",
        rf"(?P<given>[а-я])\.(?:(?P<patronymic>[а-я])[. ])?(?P<surname>{WORD})",
        rf"(?P<surname>{TYPICAL_SURNAME}) (?P<given>[а-я])(?P<patronymic>[а-я])?\.?",
        rf"(?P<surname>{WORD}) (?P<given>{WORD}) (?P<patronymic>{PATRONYMIC})",
        rf"(?P<given>{WORD}) (?P<patronymic>{PATRONYMIC}) (?P<surname>{WORD})",
        rf"(?P<surname>{WORD})",
    )
]
LATIN_TWINS = str.maketrans("abcehkmoptxy", "авсенкмортху")
QUOTES = str.maketrans("«»“”„", '"""""')


class Person(NamedTuple):
    """The folded parts of a name. The last two may be initials, or missing."""

    surname: str
    given: str
    patronymic: str

    def abbreviates(self, other: "Person") -> bool:
        """Whether this may be a shorter way to write `other`."""
        pairs = ((self.given, other.given), (self.patronymic, other.patronymic))
        same = all(mine in ("", theirs[:1], theirs) for mine, theirs in pairs)
        return same and self.surname == other.surname


@lru_cache(CACHED_NAMES)
def parse_person(name: str) -> Person | None:
    key = fold(name)
    if re.search("[а-я]", key):
        key = key.translate(LATIN_TWINS)
    found = next(filter(None, (shape.fullmatch(key) for shape in PERSON_SHAPES)), None)
    return Person(*(found.groupdict().get(part) or "" for part in Person._fields)) if found else None


def spelling_key(name: str) -> str:
    """Equal for `Иванова А.П.` and `А. П. Иванова`, and for either kind of quotes around a firm's name."""
    person = parse_person(name)
    return "\n".join(person) if person else fold(name).translate(QUOTES)


def tagged(name: str, tag: str) -> str:
    return f"{name} {{#{tag}}}"


def untagged(label: str) -> tuple[str, str]:
    """The name, and the tag that says which bearer of it is meant, if any."""
    found = TAGGED.fullmatch(label) if label.endswith("}") else None
    return (found[1], found[2]) if found else (label, "")


def _split(cell: str, tokens: re.Pattern[str]) -> list[list[str]]:
    chains = [[""]]
    for position, piece in enumerate(tokens.split(cell)):
        if position % 2 == 0 or piece.startswith("\\"):
            chains[-1][-1] += ESCAPED.sub(r"\1", piece) if "\\" in piece else piece
        elif piece == ";":
            chains.append([""])
        else:
            chains[-1].append("")
    return [names for chain in chains if (names := [name for name in chain if name.strip()])]


@lru_cache(CACHED_NAMES)
def _people(typed: str) -> tuple[str, ...]:
    """Commas and line breaks separate names only where every piece is a person: units have commas of their own."""
    pieces = [name for name in map(one_line, re.split("[,\n]", typed)) if name]
    if len(pieces) > 1 and all((person := parse_person(piece)) and person.given for piece in pieces):
        return tuple(pieces)
    return tuple(filter(None, [one_line(typed)]))


def parse_names(cell: str) -> list[str]:
    return list(dict.fromkeys(name for [typed] in _split(cell, LIST_TOKEN) for name in _people(typed)))


def parse_chains(cell: str) -> list[list[str]]:
    """`A > B; C` is two chains from the top of the tree: A passed the work to B, and C is a co-executor."""
    chains: list[list[str]] = []
    for chain in _split(cell, CHAIN_TOKEN):
        levels = list(filter(None, map(_people, chain)))
        leads = [names[0] for names in levels]
        if leads:
            chains.append(leads)
        chains += [[*leads[:depth], name] for depth, names in enumerate(levels) for name in names[1:]]
    return chains


def reads_back(name: str) -> bool:
    """Whether the name, written in a cell as it is, would be read as this one name."""
    return _people(name) == (name,) and not untagged(name)[1]


def _escaped(name: str) -> str:
    return re.sub(r"[\\;>→]", r"\\\g<0>", name)


def names_cell(names: Iterable[str]) -> str:
    return "; ".join(map(_escaped, names))


def chains_cell(chains: Iterable[Iterable[str]]) -> str:
    return "; ".join(" > ".join(map(_escaped, chain)) for chain in chains)
