"""Whether two names are of one organisation: «Минздрав России» and «Министерство здравоохранения РФ»."""

import re
from functools import cache

from dms.text.letters.sender import BARE_FORM
from dms.text.words import words

MOST_WORDS = 30
CONNECTIVES = {"и", "по", "в", "с", "при", "на", "о"}
SPELLINGS = {"россии": "рф", "г": "города", "город": "города", "обл": "области", "им": "имени"}
FORM_ALONE = re.compile(rf"^(?:{BARE_FORM.pattern})|,? (?:{BARE_FORM.pattern})$")


def _words(name: str) -> tuple[str, ...]:
    found = " ".join(words(name)).replace("российской федерации", "рф").split()
    return tuple(SPELLINGS.get(word, word) for word in found if word not in CONNECTIVES)[:MOST_WORDS]


def without_form(name: str) -> tuple[str, ...]:
    """Its words, less «ООО» or «Муниципальное бюджетное учреждение» at either end."""
    return _words(FORM_ALONE.sub("", name, count=1))


def _form(name: str) -> str:
    """By its initials."""
    found = FORM_ALONE.search(name)
    form = _words(found[0]) if found else ()
    return form[0] if len(form) == 1 else "".join(word[0] for word in form)


def is_same_name(one: str, other: str) -> bool:
    """Quotes and punctuation do not count, nor how or whether the legal form is given; another form does."""
    own, forms = without_form(one), {_form(one), _form(other)} - {""}
    return bool(own) and own == without_form(other) and len(forms) < 2


def is_abbreviation(one: str, other: str) -> bool:
    """Whether the shorter is made of the beginnings of all the words of the longer."""
    short, full = sorted((_words(one), _words(other)), key=len)

    @cache
    def spells(piece: str, at: int, start: int) -> bool:
        """Whether the rest of a word, and the words from `at`, are made of the full words from `start`."""
        if not piece and at == len(short):
            return start == len(full)
        if start == len(full):
            return False
        if not piece:
            piece, at = short[at], at + 1
            # A word that stands for one word must be that word: «Рома» is not «Ромашка», nor 5 the same as 51.
            if piece != full[start] and (piece.isdigit() or full[start].startswith(piece)):
                return False
        lengths = (length for length in range(1, len(piece) + 1) if full[start].startswith(piece[:length]))
        return any(spells(piece[length:], at, start + 1) for length in lengths)

    return len("".join(short)) > 2 and spells("", 0, 0)
