"""What comes of reading a letter."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from dms.text.files.positions import Box

# Tesseract's confidence runs to 100, which is also what typed text gets.
TYPED = 100
SURE = 85
READABLE = 60
MOST_FILES = 4


@dataclass(frozen=True)
class Offer:
    # A date is in ISO form.
    value: str
    # That of its worst word.
    confidence: float = TYPED
    # It was not in its usual place, or had rivals.
    is_guess: bool = False
    page: int | None = None
    box: Box | None = None
    # Which of several files it is in, by the caller's own numbers.
    file: int | None = None

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE and not self.is_guess

    def guessed(self) -> "Offer":
        return replace(self, is_guess=True)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Offer":
        return replace(cls(**stored), box=stored["box"] and Box(*stored["box"]))


# By name: correspondent, short_name, inn, email, phone, address, signer, sender_number, sender_date, summary, due_on,
# due_within, reply_to_number, reply_to_date, access and text. What was not found is left out.
Letter = dict[str, Offer]

REQUISITES = ("correspondent", "sender_number", "sender_date", "summary")
SENDER_DETAILS = ("correspondent", "short_name", "inn", "email", "phone", "address", "signer")


def fullest(letters: Iterable[Letter]) -> Letter:
    """The letter among its enclosures. Files are read one by one, and only until it is plain."""

    def fullness(letter: Letter) -> tuple[int, bool]:
        return sum(name in letter and not letter[name].is_guess for name in REQUISITES), bool(letter)

    best: Letter = {}
    for letter in islice(letters, MOST_FILES):
        # A mark on any of them restricts them all.
        mark = {name: offer for name, offer in (letter | best).items() if name == "access"}
        best = max(best, letter, key=fullness) | mark
        if fullness(best)[0] >= len(REQUISITES) - 1:
            break
    return best


def over_note(letter: Letter, note: Letter) -> Letter:
    """The covering note fills gaps, unsurely: it may be from someone who is only passing the letter on."""
    if not letter:
        return note
    merged = {name: offer.guessed() for name, offer in note.items()} | letter
    # Its subject is a better summary than the letter's first sentence.
    if "summary" in note and not note["summary"].is_guess and merged["summary"].is_guess:
        merged["summary"] = note["summary"].guessed()
    return merged
