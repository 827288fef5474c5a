"""What an import found and did."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.exchange.options import ImportOptions
from dms.text.names import fold

MOST_PROBLEMS = 200
MOST_WARNINGS = 1000
LONGEST_QUOTE = 60


class Question(TypedDict):
    """It is answered by putting `name` with a choice's value into the option `option`.

    In `names`, an empty answer makes a new entry.
    """

    option: Literal["names", "answers"]
    name: str
    place: str
    text: str
    choices: list[dict[str, str]]


class ImportRefused(ValidationError):
    """The import has problems or open questions, and saved nothing."""

    def __init__(self, report: "ImportReport") -> None:
        asked = [f"{question['place']}: {question['text']}" for question in report.questions]
        super().__init__([*report.problems, *asked, _("Nothing was saved.")])


@dataclass
class ImportReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    conflicts: int = 0
    problems: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unlisted_warnings: int = 0
    # For each sheet: its name, its journal, the row of its header, and what each column was taken for.
    sheets: list[dict[str, Any]] = field(default_factory=list)
    # The new cards by state, and how many of them are confidential or restricted.
    states: dict[str, int] = field(default_factory=dict)
    restricted: int = 0
    # For each journal: its `name`, how many cards are `added` to it, and its `next_number` afterwards.
    journals: list[dict[str, Any]] = field(default_factory=list)
    # For each directory that grows: what it is a `directory` of, and the new `names`.
    new_names: list[dict[str, Any]] = field(default_factory=list)
    # The id of the saved batch, by which the import is undone.
    batch: int | None = None
    undone: bool = False

    def ask(self, options: ImportOptions, name: str, place: str, text: str, choices: dict[str, str]) -> str:
        """The value of the choice that was made. Until one is, "", and the question is put once."""
        answer = next((fold(value) for key, value in options.answers.items() if fold(key) == fold(name)), "")
        if chosen := next((value for value, label in choices.items() if answer in (value, fold(label))), ""):
            return chosen
        if len(self.questions) < MOST_PROBLEMS and all(one["name"] != name for one in self.questions):
            listed = [{"value": value, "label": label} for value, label in choices.items()]
            self.questions.append({"option": "answers", "name": name, "place": place, "text": text, "choices": listed})
        return ""

    def refuse(self, place: str, cause: str) -> None:
        """Note a problem and go on, so that one run shows many."""
        self.problems.append(f"{place}: {cause}" if place else cause)
        if len(self.problems) == MOST_PROBLEMS:
            self.problems.append(_("The check stopped after %(count)d problems.") % {"count": MOST_PROBLEMS})
            raise ImportRefused(self)

    def warn(self, place: str, note: str) -> None:
        if len(self.warnings) < MOST_WARNINGS:
            self.warnings.append(f"{place}: {note}" if place else note)
        else:
            self.unlisted_warnings += 1

    def require_clean(self) -> None:
        if self.problems or self.questions:
            raise ImportRefused(self)


def quoted(value: object) -> dict[str, str]:
    """The start of a cell, for the `%(value)s` of a message."""
    text = " ".join(str(value)[: LONGEST_QUOTE * 2].split())
    text = "".join(character for character in text if character.isprintable())
    return {"value": text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"}
