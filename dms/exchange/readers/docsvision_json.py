"""Typed reading of Docsvision's JSON: a value of the wrong type is refused by its name."""

import json
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.exchange import limits
from dms.exchange.readers.dates import parse_moment
from dms.exchange.readers.docsvision_files import Member
from dms.exchange.readers.task_trees import too_many_tasks
from dms.text.names import clean, one_line

# What .NET writes for a date or an id that was never set.
NO_DATE, NO_ID = "0001-01-01", "00000000-0000-0000-0000-000000000000"


class Record:
    """A JSON object. Keys match in any letter case; a missing one is the same as null."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = {key.lower(): value for key, value in fields.items()}

    def __bool__(self) -> bool:
        return bool(self.fields)

    def _get(self, key: str, *types: type) -> Any:
        value = self.fields.get(key.lower())
        if value not in (None, "") and type(value) not in types:
            raise _wrong_type(key)
        return value

    def text(self, key: str) -> str:
        value = self._get(key, str, int)
        return "" if value is None else clean(str(value))

    def line(self, key: str) -> str:
        return one_line(self.text(key))

    @property
    def id(self) -> str:
        return self.line("Id").strip("{}").lower().replace(NO_ID, "")

    def flag(self, key: str) -> bool:
        return bool(self._get(key, bool, int))

    def moment(self, key: str) -> datetime | None:
        text = self.text(key)
        try:
            return None if text.startswith(NO_DATE) else parse_moment(text)
        except ValidationError as error:
            raise ValidationError(f"{key}: {error.messages[0]}") from None

    def day(self, key: str) -> date | None:
        moment = self.moment(key)
        return moment.date() if moment else None

    def child(self, key: str) -> "Record":
        return Record(self._get(key, dict) or {})

    def name_of(self, key: str) -> str:
        return self.child(key).line("Name")

    def children(self, key: str) -> list["Record"]:
        items = [item for item in self._get(key, list) or [] if item is not None]
        if not all(isinstance(item, dict) for item in items):
            raise _wrong_type(key)
        return list(map(Record, items))

    def descendants(self) -> Iterator[tuple[str, "Record"]]:
        """Every object inside, with its key in lower case."""
        waiting = list(self.fields.items())
        while waiting:
            key, value = waiting.pop()
            if isinstance(value, dict):
                record = Record(value)
                yield key, record
                waiting += record.fields.items()
            elif isinstance(value, list):
                waiting += ((key, item) for item in value)


def _wrong_type(key: str) -> ValidationError:
    return ValidationError(_("“%(key)s” holds a value of the wrong type.") % {"key": key})


def read_record(member: Member) -> Record:
    if member.size > limits.LARGEST_JSON:
        limit = limits.LARGEST_JSON // limits.MEGABYTE
        raise ValidationError(_("The file is larger than %(limit)d MB.") % {"limit": limit})
    with member.open() as file:
        content = file.read()
    try:
        fields = json.loads(content, strict=False)
    except RecursionError:
        raise too_many_tasks() from None
    except json.JSONDecodeError as error:
        message = _("The JSON is broken at line %(line)d, column %(column)d.")
        raise ValidationError(message % {"line": error.lineno, "column": error.colno}) from None
    except ValueError:
        raise ValidationError(_("The file is not JSON in UTF-8.")) from None
    if not isinstance(fields, dict):
        raise ValidationError(_("The file must hold one JSON object."))
    return Record(fields)
