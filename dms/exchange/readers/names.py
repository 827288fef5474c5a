"""Names in cells: lists and chains of them, tags that tell namesakes apart, and the spellings of one person."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from dms.text.names import fold, one_line
from dms.text.words import lemma, morphology, words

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
UNIT_WORDS = {
    *("отдел", "отделение", "управление", "департамент", "комитет", "сектор", "служба", "бюро", "группа", "аппарат"),
    *("бухгалтерия", "канцелярия", "приемная", "секретариат", "архив", "комиссия", "совет", "инспекция", "дирекция"),
    *("кафедра", "факультет", "деканат", "ректорат", "институт", "лаборатория", "центр", "библиотека", "филиал"),
    *("администрация", "министерство", "агентство", "прокуратура", "правительство", "юротдел", "орготдел"),
}
BETWEEN_PEOPLE = re.compile(r"[,\n/+]| и |(?<=[А-ЯЁ]\.[А-ЯЁ]\.) (?=[А-ЯЁ][а-яё-]+ [А-ЯЁ]\.)")
LEAD_NOTE = re.compile(r"^отв\b[.:]+ ?| ?\((?:отв|свод)\w*\.?\)| [-–—] отв\w*\.?$", re.IGNORECASE)
DATIVE_PATRONYMIC = re.compile(r"(?<=ич)у$|(?<=[вч]н)е$")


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
    return "\n".join(person) if person else fold(name)


def is_unit_name(name: str) -> bool:
    return not UNIT_WORDS.isdisjoint(words(name)) or bool(re.fullmatch("[А-Я]{2,5}", name))


@lru_cache(CACHED_NAMES)
def nominative(name: str) -> tuple[str, bool]:
    """`Ким В.С.` for `Киму В.С.`, and whether that is sure: `Чебану` may be a surname as it stands."""
    pieces = re.split("([А-Яа-яЁё]{3,})", name)
    if len(pieces) == 1:
        return name, True
    first = pieces[1].lower()
    if not pieces[0] and first.endswith(("у", "ю", "е", "ии")) and lemma(first) in UNIT_WORDS - {first}:
        return pieces[1][0] + lemma(first)[1:] + "".join(pieces[2:]), True
    in_full = len(name.split()) == len(Person._fields) and any(map(DATIVE_PATRONYMIC.search, name.split()))
    if not (in_full or parse_person(name)):
        return name, True
    forms = list(map(_nominative_word, pieces[1::2]))
    pieces[1::2] = [form for form, _sure in forms]
    return "".join(pieces), in_full or all(sure for _form, sure in forms)


def _nominative_word(word: str) -> tuple[str, bool]:
    if DATIVE_PATRONYMIC.search(word):
        return word[:-1] + ("а" if word.endswith("е") else ""), True
    if not word.endswith(("у", "ю", "е", "ой", "ии")):
        return word, True
    readings = [(tag, normal) for _word, tag, normal, *_rest in morphology().parse(word) if tag.number == "sing"]
    datives = [(tag, normal) for tag, normal in readings if tag.case == "datv"]
    named = [(tag, normal) for tag, normal in datives if ("Surn" in tag or "Name" in tag) and normal != word.lower()]
    if not datives:
        return word, True
    if word.endswith("ой"):
        form = word[:-2] + ("а" if re.search("(?:[оеё]в|[иы]н)ой$", word) else "ая")
    else:
        form = word[0] + (named or datives)[0][1][1:]
    is_known = morphology().word_is_known(word.lower()) or re.search("(?:[оеё]в|[иы]н|[сц]к)(?:у|ой|ому)$", word)
    return form, bool(named and is_known) and all(tag.case != "nomn" for tag, _normal in readings)


def tagged(name: str, tag: str) -> str:
    return f"{name} {{#{tag}}}"


def untagged(label: str) -> tuple[str, str]:
    """The name, and the tag that says which bearer of it is meant, if any."""
    found = TAGGED.fullmatch(label) if label.endswith("}") else None
    return (found[1], found[2]) if found else (label, "")


def _split(cell: str, tokens: re.Pattern[str]) -> list[list[str]]:
    if not tokens.search(cell):
        return [[cell]] if cell.strip() else []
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
def _people(typed: str, of_staff: bool = False) -> tuple[str, ...]:
    """Commas, “и” and the like part names only where each piece is a person or a unit: units have commas too."""
    pieces = [name for name in map(one_line, BETWEEN_PEOPLE.split(typed)) if name]
    pieces.sort(key=lambda piece: not LEAD_NOTE.search(piece))
    pieces = [LEAD_NOTE.sub("", piece) for piece in pieces]
    people = [parse_person(nominative(piece)[0]) for piece in pieces] if len(pieces) > 1 or of_staff else [None]
    surnames = [piece for piece, person in zip(pieces, people, strict=False) if person and piece.istitle()]
    are_people = any(one and (one.given or (of_staff and re.fullmatch(TYPICAL_SURNAME, one.surname))) for one in people)
    if are_people and all(
        (person and person.given) or (of_staff and (piece in surnames or is_unit_name(nominative(piece)[0])))
        for piece, person in zip(pieces, people, strict=True)
    ):
        return tuple(pieces)
    return tuple(filter(None, [one_line(typed)]))


def parse_names(cell: str) -> list[str]:
    return list(dict.fromkeys(name for [typed] in _split(cell, LIST_TOKEN) for name in _people(typed)))


def parse_chains(cell: str) -> list[list[str]]:
    """`A > B; C` is two chains from the top of the tree: A passed the work to B, and C is a co-executor."""
    chains: list[list[str]] = []
    for chain in _split(cell, CHAIN_TOKEN):
        levels = list(filter(None, (_people(typed, of_staff=True) for typed in chain)))
        leads = [names[0] for names in levels]
        if leads:
            chains.append(leads)
        chains += [[*leads[:depth], name] for depth, names in enumerate(levels) for name in names[1:]]
    return chains


def reads_back(name: str) -> bool:
    """Whether the name, written in a cell as it is, would be read as this one name."""
    return _people(name, of_staff=True) == (name,) and nominative(name)[0] == name and not untagged(name)[1]


def _escaped(name: str) -> str:
    return re.sub(r"[\\;>→]", r"\\\g<0>", name)


def names_cell(names: Iterable[str]) -> str:
    return "; ".join(map(_escaped, names))


def chains_cell(chains: Iterable[Iterable[str]]) -> str:
    return "; ".join(" > ".join(map(_escaped, chain)) for chain in chains)
