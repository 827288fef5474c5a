"""The little Russian grammar that reading a letter takes."""

import re
from typing import Any

from dms.text.words import is_known, morphology

RUSSIAN_WORD = re.compile(r"[а-яё]+(?:-[а-яё]+)?", re.IGNORECASE)
LONGEST_ABBREVIATION = 6
PROPER_NAMES = {"Geox", "Name", "Surn", "Patr", "Orgn"}
# Titles that have capitals though the dictionary has none.
TITLES = re.compile(
    r"\b(?:российск\w+ федерац|\w+[сц]к(?:ой|ого|ая|ий) (?=област|кра[йя]|район|республик|автономн|муниципальн)"
    r"|республик|правительств|президент|министерств|совет\w* федерац|государственн\w+ дум|федеральн\w+ собрани)"
)
QUOTED = re.compile(r"(?<=«)[^«»]+|(?<=\s\")[^\"]+")


def _tags(word: str) -> list[Any]:
    """Its readings, the likeliest first."""
    return [tag for _, tag, *_ in morphology().parse(word.lower())] if is_known(word) else []


def is_place(word: str) -> bool:
    return any("Geox" in tag for tag in _tags(word))


def is_persons_name(text: str) -> bool:
    """Two or three capitalised Russian words, of which one is a first name and none is a mere noun."""
    parts = text.split()
    kinds = [{"Name", "Surn", "Patr"} & {mark for tag in _tags(part) for mark in tag.grammemes} for part in parts]
    is_spelled = 2 <= len(parts) <= 3 and all(RUSSIAN_WORD.fullmatch(part) and part.istitle() for part in parts)
    are_names = all(kind or not is_known(part) for part, kind in zip(parts, kinds, strict=True))
    return is_spelled and are_names and any("Name" in kind for kind in kinds)


def has_verb(text: str) -> bool:
    readings = (_tags(word) for word in RUSSIAN_WORD.findall(text) if len(word) > 2 and word.islower())
    return any(tags and all(tag.POS == "VERB" for tag in tags) for tags in readings)


def is_to_someone(text: str) -> bool:
    """Whether it opens in the dative: «Главе города», «Генеральному директору»."""
    first = RUSSIAN_WORD.match(text)
    tags = _tags(first[0]) if first and first[0][0].isupper() and len(first[0]) > 3 else []
    if any("nomn" in tag and "Fixd" not in tag for tag in tags):
        return False
    return any("datv" in tag and ("anim" in tag or {"ADJF", "masc"} in tag) and "Fixd" not in tag for tag in tags)


def nominative(phrase: str) -> str:
    """«Федерального агентства связи» as «Федеральное агентство связи». Empty if it does not open in the genitive."""
    parts = phrase.split()
    for index, word in enumerate(parts):
        readings = [one for one in morphology().parse(word.lower()) if {"gent", "sing"} in one[1]]
        if any(tag.POS == "ADJF" for _, tag, *_ in readings):
            continue
        if noun := next((one for one in readings if one[1].POS == "NOUN"), None):
            agreed = [_agreed(adjective, noun[1].gender) for adjective in parts[:index]]
            name = " ".join([*agreed, word if "Fixd" in noun[1] else noun[2], *parts[index + 1 :]])
            return name.upper() if phrase.isupper() else capitalised(name)
        break
    return ""


def _agreed(adjective: str, gender: str | None) -> str:
    reading = next(one for one in morphology().parse(adjective.lower()) if one[1].POS == "ADJF")
    forms = morphology().get_lexeme(reading)
    return next((str(form) for form, tag, *_ in forms if tag.case == "nomn" and tag.gender == gender), adjective)


def full_name(genitive: str) -> str:
    """«Петровой Анны Ивановны» as «Петрова Анна Ивановна». The patronymic tells the gender."""
    gender = "femn" if genitive.endswith("ны") else "masc"

    def declined(word: str, kind: str) -> str:
        readings = (one for one in morphology().parse(word.lower()) if {kind, gender, "gent", "sing"} in one[1])
        forms = (form for reading in readings for form in morphology().get_lexeme(reading))
        return next((str(form).title() for form, tag, *_ in forms if {gender, "nomn", "sing"} in tag), word)

    return " ".join(map(declined, genitive.split(), ("Surn", "Name", "Patr")))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence_case(text: str) -> str:
    """Capitals throughout, as in a letterhead, made ordinary. Abbreviations and unknown words keep theirs."""

    def spelled(match: re.Match[str]) -> str:
        word, tags = match[0], _tags(match[0])
        marks = tags[0].grammemes if tags else {"Fixd"}
        if len(word) > 1 and "Fixd" in marks:
            return word if len(word) <= LONGEST_ABBREVIATION else word.title()
        return word.title() if len(word) > 1 and PROPER_NAMES & marks else word.lower()

    if not text.isupper():
        return text
    text = TITLES.sub(lambda match: match[0].title(), RUSSIAN_WORD.sub(spelled, text))
    return capitalised(QUOTED.sub(lambda match: capitalised(match[0]), text))
