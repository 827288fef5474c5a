"""Cards that are not stored, as cases to ask about."""

import re
from functools import cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils import timezone

from dms.documents.card import value_key
from dms.documents.models import CustomField, Document, Journal, Kind, Rubric, Urgency
from dms.exchange.readers.rows import Row
from dms.people.models import Correspondent, Party, User
from dms.text.names import clean, fold
from recommender.data.documents import FIELDS, case_of, days_allowed, in_days
from recommender.data.texts import file_texts, text_for_learning
from recommender.learning.cases import LONGEST_READ, Case

DIRECTORIES: dict[str, Any] = {"journal": Journal, "urgency": Urgency, "correspondent": Correspondent}
DIRECTORIES |= dict.fromkeys(["registrar", "operator", "department"], Party)
UNKNOWN = 0
STORED_ID = re.compile("[0-9]{1,12}")


class RowReader:
    """Looks each name up once. A name that the office does not know says nothing."""

    def __init__(self) -> None:
        self.id_of = cache(self._id_of)

    @staticmethod
    def _id_of(model: Any, name: str) -> int:
        return (name and model.objects.filter(key=fold(name)).values_list("id", flat=True).first()) or UNKNOWN

    def subject(self, row: Row) -> tuple[int, ...]:
        """Whom the row complains of, if it has a `subject` cell."""
        names = [cell for column, cell in row.custom.items() if fold(column) == "subject"]
        return tuple(Party.objects.filter(key__in=map(fold, names)).values_list("id", flat=True))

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


def ids_in(typed: QueryDict, name: str) -> tuple[int, ...]:
    return tuple(int(value) for value in typed.getlist(name) if STORED_ID.fullmatch(value))


def case_of_form(user: User, typed: QueryDict, document: Document | None = None) -> Case:
    """The card form as it stands, valid or not, with the fields that saving it would add."""
    if document:
        stored = case_of(document)
    else:
        party = user.party
        people = {
            "registrar": party.pk,
            "operator": party.pk,
            "department": party.pk if party.is_unit else party.unit_id,
        }
        stored = Case(at=in_days(timezone.now()), fields={name: (str(pk),) for name, pk in people.items() if pk})
    fields = {**stored.fields, "addressee": tuple(map(str, ids_in(typed, "addressees")))}
    fields |= {name: tuple(map(str, ids_in(typed, name))) for name in FIELDS if name in typed}
    for name in (name for name in typed if name.startswith("custom_")):
        fields[name.replace("_", ":")] = tuple(filter(None, [value_key(typed.get(name, ""))]))
    files = file_texts([document.pk])[document.pk] if document else []
    text, *files = (clean(one[:LONGEST_READ]) for one in (typed.get("text", ""), typed.get("file_text", ""), *files))
    try:
        due_on = forms.DateField(required=False).clean(typed.get("due_on"))
    except ValidationError:
        due_on = None
    return Case(
        id=stored.id,
        at=stored.at,
        summary=clean(typed.get("summary", "")[:LONGEST_READ]),
        text=text_for_learning(text, files),
        fields={name: values for name, values in fields.items() if values},
        kind=next(iter(ids_in(typed, "kind")), None),
        rubrics=ids_in(typed, "rubrics"),
        term=days_allowed(document.registered_at if document else timezone.now(), due_on),
    )
