"""Cleaning and comparing what people type."""

import re
import unicodedata

# Line breaks and tabs stay. Lone surrogates cannot be stored by either database.
UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
INVISIBLE = re.compile("[\u00ad\u200b\ufeff\ufffe\uffff]")
QUOTES = re.compile("[«»„“”‟‹›]")
APOSTROPHES = re.compile("[‘’ʼ]")
SPACE_AFTER_DOT = re.compile(r"(?<=[^\W\d]\.) ")


def clean(text: str) -> str:
    """The text without control characters, with one kind of line break."""
    if not text.isprintable():
        text = INVISIBLE.sub("", UNSTORABLE.sub(" ", text)).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).strip()


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def fold(name: str) -> str:
    """The key under which two spellings are one name: letter case, ё, spacing and the style of quotes do not count."""
    key = one_line(name).casefold().replace("ё", "е")
    return SPACE_AFTER_DOT.sub("", APOSTROPHES.sub("'", QUOTES.sub('"', key)))
