"""Cards that are not stored, as cases to ask about."""

from functools import cache
from typing import Any

from django.http import QueryDict
from django.utils import timezone

from dms.documents.card import value_key
from dms.documents.models import CustomField, Journal, Kind, Rubric, Urgency
from dms.exchange.rows import Row
from dms.people.models import Correspondent, Party
from dms.text.names import fold
from recommender.archive import FIELDS, days_allowed, in_days
from recommender.learning.cases import Case

DIRECTORIES: dict[str, Any] = {"journal": Journal, "urgency": Urgency, "correspondent": Correspondent}
DIRECTORIES |= dict.fromkeys(["registrar", "operator", "department"], Party)
UNKNOWN = 0


class RowReader:
    """Looks each name up once. A name that the office does not know says nothing."""

    def __init__(self) -> None:
        self.id_of = cache(self._id_of)

    @staticmethod
    def _id_of(model: Any, name: str) -> int:
        return model.objects.filter(key=fold(name)).values_list("id", flat=True).first() or UNKNOWN

    def case(self, row: Row) -> Case:
        values = row.values
        fields: dict[str, tuple[str, ...]]
        fields = {name: (str(self.id_of(model, values.get(name, ""))),) for name, model in DIRECTORIES.items()}
        fields["addressee"] = tuple(str(self.id_of(Party, name)) for name in values.get("addressee", ()))
        fields |= {f"custom:{self.id_of(CustomField, name)}": (value_key(cell),) for name, cell in row.custom.items()}
        registered = values.get("registered_at") or timezone.now()
        return Case(
            at=in_days(registered),
            term=days_allowed(registered, values.get("due_on")),
            summary=values.get("summary", ""),
            text=values.get("text", ""),
            fields={name: found for name, found in fields.items() if found not in ((), ("",), (str(UNKNOWN),))},
            kind=self.id_of(Kind, values.get("kind", "")) or None,
            rubrics=tuple(filter(None, (self.id_of(Rubric, name) for name in values.get("rubrics", ())))),
            chains=tuple(tuple(self.id_of(Party, name) for name in chain) for chain in values.get("executors", ())[:1]),
        )


def case_of_form(typed: QueryDict) -> Case:
    """The registration form as it stands, valid or not."""

    def ids(name: str) -> tuple[int, ...]:
        return tuple(int(value) for value in typed.getlist(name) if value.isdecimal())

    fields = {name: (value,) for name in FIELDS if (value := typed.get(name))}
    custom = {name: value for name in typed if name.startswith("custom_") and (value := typed.get(name))}
    fields |= {name.replace("_", ":"): (value_key(value),) for name, value in custom.items()}
    return Case(
        at=in_days(timezone.now()),
        summary=typed.get("summary", ""),
        text=typed.get("text", ""),
        fields=fields | {"addressee": tuple(map(str, ids("addressees")))},
        kind=next(iter(ids("kind")), None),
        rubrics=ids("rubrics"),
    )
