"""What an import found and did."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MOST_PROBLEMS = 200
MOST_WARNINGS = 1000
LONGEST_QUOTE = 60


class Question(TypedDict):
    """A name that fits several entries. The answer is one of the choices' values, or "" for a new entry."""

    name: str
    place: str
    choices: list[dict[str, str]]


class ImportRefused(ValidationError):
    """The import has problems or open questions, and saved nothing."""

    def __init__(self, report: "ImportReport") -> None:
        asked = [
            _("%(place)s: “%(name)s” could be any of: %(choices)s.")
            % {**question, "choices": "; ".join(choice["label"] for choice in question["choices"])}
            for question in report.questions
        ]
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
    # For each sheet: its name, the row of its header, and what each column was taken for.
    sheets: list[dict[str, Any]] = field(default_factory=list)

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
