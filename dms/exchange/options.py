"""What the person who imports has said about the file."""

from dataclasses import dataclass, field

DATE_ORDERS = {"day-first": True, "month-first": False}


@dataclass
class ImportOptions:
    # The journal for rows that name none.
    journal: str = ""
    rubric_list: bool = False
    # A heading, and the column that it is.
    columns: dict[str, str] = field(default_factory=dict)
    skipped_sheets: list[str] = field(default_factory=list)
    day_first: bool | None = None
    # An ambiguous name, and who is meant by it: "" for someone new.
    names: dict[str, str] = field(default_factory=dict)
    # The name of any other question, and the value of the choice that answers it.
    answers: dict[str, str] = field(default_factory=dict)
    # A sheet, and the journal that it goes to.
    sheet_journals: dict[str, str] = field(default_factory=dict)
