"""Rows of a journal file that are not stored, as cases to ask about."""

from functools import cache
from typing import Any

from django.utils import timezone

from dms.db.prepared import prepared
from dms.documents.card import value_key
from dms.documents.models import CustomField, Journal, Kind, Rubric, Urgency
from dms.exchange.readers.rows import Row
from dms.people.models import Correspondent, Party
from dms.text.names import fold
from recommender.data.cards import build_case
from recommender.data.texts import text_for_learning
from recommender.learning.cases import Case

DIRECTORIES: dict[str, Any] = {"journal": Journal, "urgency": Urgency, "correspondent": Correspondent}
DIRECTORIES |= dict.fromkeys(["registrar", "operator", "department"], Party)
UNKNOWN = 0

_incoming_journals = prepared(Journal.objects.filter(type="incoming").values_list("id", flat=True).all)


class RowReader:
    """Looks each name up once. A name that the office does not know says nothing."""

    def __init__(self) -> None:
        self.id_of = cache(self._id_of)
        # Where import would put a row that names no journal.
        self.incoming = min(_incoming_journals(), default=None)

    @staticmethod
    def _id_of(model: Any, name: str) -> int:
        return (name and model.objects.filter(key=fold(name)).values_list("id", flat=True).first()) or UNKNOWN

    def subject(self, row: Row) -> tuple[int, ...]:
        """Whom the row complains of, if it has a `subject` cell."""
        names = [cell for column, cell in row.custom.items() if fold(column) == "subject"]
        return tuple(Party.objects.filter(key__in=map(fold, names)).values_list("id", flat=True))

    def case(self, row: Row) -> Case:
        values = row.values
        columns = {name: self.id_of(model, values.get(name, "")) for name, model in DIRECTORIES.items()}
        return build_case(
            values.get("registered_at") or timezone.now(),
            values.get("due_on"),
            columns | {"journal": columns["journal"] or self.incoming, "access": values.get("access")},
            [self.id_of(Party, name) for name in values.get("addressee", ())],
            {pk: value_key(cell) for name, cell in row.custom.items() if (pk := self.id_of(CustomField, name))},
            summary=values.get("summary", ""),
            text=text_for_learning(values.get("text", ""), []),
            kind=self.id_of(Kind, values.get("kind", "")) or None,
            rubrics=tuple(filter(None, (self.id_of(Rubric, name) for name in values.get("rubrics", ())))),
            chains=tuple(tuple(self.id_of(Party, name) for name in chain) for chain in values.get("executors", ())[:1]),
        )
