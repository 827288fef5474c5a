"""People's names in a Russian text, in any case form."""

import re
from collections.abc import Iterator
from typing import Any

from dms.text.words import morphology, words

CAPITALISED = r"[А-ЯЁA-Z][а-яёА-ЯЁa-zA-Z]+(?:-[А-ЯЁа-яё]+)*"
INITIALS = r"[А-ЯЁ]\.(?:[ \xa0]?[А-ЯЁ]\.|[ \xa0]?[А-ЯЁ]\b)?"
TOKEN = re.compile(rf"(?<![\w.-])(?:(?P<word>{CAPITALISED})|(?P<initials>{INITIALS}))|(?<=\.)(?P<glued>{CAPITALISED})")
CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
PARTS = ("Surn", "Name", "Patr")
# What declension adds to a name or puts in place of its last letters.
ENDING = "(?:[аяуюеыиоьй]|[оеыи]м|[оеыиа]й|[ое]ю|[ое]го|[ое]му|[ая]я|[ую]ю|[ыи]х|[ыи]ми|[ыи]е)?"
# The dictionary gives nearly any word some faint reading as a name.
LIKELY = 0.2


def stem_of(word: str) -> str:
    return re.sub("(?<=..)(?:[иыо]й|[ая]я|[аяьй])$", "", word)


def is_form_of(word: str, name: str) -> bool:
    """By endings as well as by the dictionary, which lacks most surnames. Both are from `words`."""
    if re.fullmatch(re.escape(stem_of(name)) + ENDING, word):
        return True
    return not _normal_forms(word).isdisjoint(_normal_forms(name))


def _normal_forms(word: str) -> set[str]:
    return {normal for _word, _tag, normal, *_rest in morphology().parse(word)}


def is_in_name(token: str, name: str) -> bool:
    return any(is_form_of(word, part) for word in words(token) for part in words(name) if len(part) > 1)


def _readings(word: str) -> list[Any]:
    return [reading for reading in morphology().parse(word.lower()) if any(part in reading[1] for part in PARTS)]


def _is_name(token: str) -> bool:
    """An abbreviation such as «ТСЖ» or «ЕГЭ» is none."""
    return not token.isupper() and sum(reading[3] for reading in _readings(token)) >= LIKELY


def find_names(text: str, known: list[str]) -> Iterator[tuple[int, int]]:
    """The span of each person's name. A word from one of the `known` names counts whatever the dictionary says."""
    tokens = list(TOKEN.finditer(text))

    def adjoins(index: int) -> bool:
        """Whether only a space parts this token from the one before it."""
        return 0 < index < len(tokens) and text[tokens[index - 1].end() : tokens[index].start()] in ("", " ", "\xa0")

    def is_initials(index: int) -> bool:
        return tokens[index]["initials"] is not None

    named = [
        one["initials"] is not None or _is_name(one[0]) or any(is_in_name(one[0], name) for name in known)
        for one in tokens
    ]
    start = 0
    for index in range(len(tokens)):
        if not named[index] or index < start:
            continue
        first = last = index
        while adjoins(last + 1) and named[last + 1]:
            last += 1
        # Initials, or a first name with its patronymic, stand beside a surname that the dictionary may lack.
        if not any("Surn" in reading[1] for one in tokens[first : last + 1] for reading in _readings(one[0])):
            if adjoins(last + 1):
                last += 1
            elif adjoins(first) and first > start and (is_initials(first) or last > first):
                first -= 1
        start = last + 1
        if not (first == last and is_initials(first)):
            yield tokens[first].start(), tokens[last].end()


def gender_of(name: str) -> str | None:
    """From the patronymic or the surname, where either is plain."""
    parts = [part for part in words(name) if len(part) > 1]
    for gender, ending in (("femn", "(?:вна|чна|кызы)$"), ("masc", "(?:ич|оглы)$")):
        if len(parts) > 2 and re.search(ending, parts[-1]):
            return gender
    for gender, ending in (("femn", "(?:ова|ева|ина|ская|цкая)$"), ("masc", "(?:ов|ев|ин|ский|цкий)$")):
        if len(parts) == 1 and re.search(ending, parts[0]):
            return gender
    return None


def name_and_patronymic(name: str) -> str | None:
    """«Анна Ивановна» of «Петрова Анна Ивановна»."""
    parts = name.split()
    return " ".join(parts[1:]) if len(parts) == 3 and "." not in name and gender_of(name) else None


def declined(name: str, case: str) -> str | None:
    """A name given as surname, first name, patronymic; None unless the dictionary knows how to decline all of it."""
    if case == "nomn":
        return name
    gender, result = gender_of(name), []
    for part, token in zip((*PARTS, *[""] * len(name)), name.split(), strict=False):
        if "." in token:
            result.append(token)
            continue
        readings = [one for one in _readings(token) if part and gender and {part, gender, "nomn", "sing"} in one[1]]
        forms = [
            form
            for one in readings[:1]
            for form, tag, *_ in morphology().get_lexeme(one)
            if {case, gender, "sing"} in tag
        ]
        if not forms or "-" in token:
            return None
        result.append(forms[0].capitalize())
    return " ".join(result)


def is_whole_mention(mention: str, name: str) -> bool:
    """It has the surname, and no initial or word that is someone else's: a namesake is another person."""
    said, parts = words(mention), words(name)
    has_surname = bool(parts) and any(is_form_of(word, parts[0]) for word in said)
    return has_surname and all(any(part[0] == word[0] for part in parts) for word in said)


def same_case(mention: str, earlier: str, new: str) -> str | None:
    """`new` in the case in which `mention` has the name `earlier`; None where that could be one of several."""
    said = {word for word in words(mention) if len(word) > 1}
    cases = [case for case in CASES if (form := declined(earlier, case)) and said <= set(words(form))]
    forms = {declined(new, case) for case in cases}
    return forms.pop() if len(forms) == 1 else None
