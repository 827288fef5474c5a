"""Names and positions as a letter's addressee is written. What cannot be declined with certainty stays as it is."""

import re
from functools import cache

from pytrovich.enums import Case, Gender, NamePart
from pytrovich.maker import PetrovichDeclinationMaker

from dms.outgoing.precedents.names import gender_of
from dms.text.words import morphology

WORD = r"[А-ЯЁ][а-яё]+(?:-[А-ЯЁ][а-яё]+)?"
INITIALS = r"(?P<initials>[А-ЯЁ]\.(?: ?[А-ЯЁ]\.?)?)"
SURNAME = rf"(?P<surname>{WORD})"
GIVEN = rf"(?P<first>{WORD}) (?P<patronymic>[А-ЯЁ][а-яё]+(?:ич|вна|чна))"
SPELLINGS = [rf"{SURNAME} {INITIALS}", rf"{INITIALS} ?{SURNAME}", rf"{SURNAME} {GIVEN}", rf"{GIVEN} {SURNAME}"]
PARTS = {"surname": NamePart.LASTNAME, "first": NamePart.FIRSTNAME, "patronymic": NamePart.MIDDLENAME}
GENDERS = {"masc": Gender.MALE, "femn": Gender.FEMALE}


@cache
def _maker() -> PetrovichDeclinationMaker:
    return PetrovichDeclinationMaker()


def _parts(name: str) -> dict[str, str]:
    """Empty unless this is plainly a person's name."""
    return next((found.groupdict() for spelling in SPELLINGS if (found := re.fullmatch(spelling, name))), {})


def name_in_dative(name: str) -> str:
    """«Петровой А.И.». A surname such as «Ким» declines by a gender that initials do not tell."""
    parts = _parts(name)
    if not parts:
        return name
    whole = " ".join(parts[part] for part in PARTS if part in parts)
    gender = gender_of(whole if "first" in parts else re.sub("ёв(а?)$", r"ев\1", whole.split("-")[-1]))
    forms = {
        " ".join(_maker().make(PARTS[part], one, Case.DATIVE, parts[part]) for part in PARTS if part in parts)
        for one in ([GENDERS[gender]] if gender else GENDERS.values())
    }
    return f"{forms.pop()} {parts.get('initials', '')}".strip() if len(forms) == 1 else name


def with_initials_first(name: str) -> str:
    """«П.П. Орлов», as it stands beside a signature."""
    parts = _parts(name)
    if not parts:
        return name
    initials = parts.get("initials") or f"{parts['first'][0]}.{parts['patronymic'][0]}."
    return f"{initials.replace(' ', '')} {parts['surname']}"


def position_in_dative(position: str) -> str:
    """«Главному специалисту отдела»: the words decline up to the first that is not in the nominative."""
    pieces = re.split("([ -])", position)
    for index in range(0, len(pieces), 2):
        form = _dative(pieces[index])
        if form is None and pieces[index + 1 : index + 2] != ["-"]:
            break
        pieces[index] = form or pieces[index]
    return "".join(pieces)


def _dative(word: str) -> str | None:
    """Of an adjective, or a noun for a person, in the nominative singular."""
    for reading in morphology().parse(word.lower()):
        tag = reading[1]
        if {"nomn", "sing"} in tag and ("anim" in tag or tag.POS in ("ADJF", "PRTF")):
            wanted = tag.updated_grammemes({"datv"})
            form = next((str(one[0]) for one in morphology().get_lexeme(reading) if one[1].grammemes == wanted), None)
            return form and word[0] + form[1:]
    return None
