"""Conditions that the ORM takes far longer to build than the database takes to check. Each is built once."""

from collections.abc import Callable
from datetime import date
from functools import lru_cache, wraps
from typing import Any, ParamSpec

from django.core.exceptions import EmptyResultSet
from django.db.models import BooleanField, Func, Model, Q
from django.utils import timezone

P = ParamSpec("P")

KEPT = 1000


class _Among(Func):
    """The row is one that this SQL selects. Both databases merge it into the outer query and look up only that id."""

    output_field = BooleanField()

    def __init__(self, sql: str, parameters: tuple[Any, ...]) -> None:
        super().__init__("pk")
        self.sql, self.parameters = sql, parameters

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> tuple[str, list[Any]]:
        row, _none = compiler.compile(self.source_expressions[0])
        return f"EXISTS (SELECT 1 FROM ({self.sql}) AS found WHERE found.id = {row})", list(self.parameters)


def compiled(model: type[Model]) -> Callable[[Callable[P, Q]], Callable[P, Q]]:
    """Keep the SQL of a condition on `model`, not its answer.

    The function must depend only on today's date and its hashable arguments, and must read no rows itself.
    """

    def decorate(condition: Callable[P, Q]) -> Callable[P, Q]:
        @lru_cache(KEPT)
        def build(_today: date, *args: Any, **kwargs: Any) -> Q:
            rows = model._base_manager.filter(condition(*args, **kwargs)).order_by().values("id")
            try:
                return Q(_Among(*rows.query.sql_with_params()))
            except EmptyResultSet:
                return Q(pk__in=[])

        @wraps(condition)
        def recalled(*args: P.args, **kwargs: P.kwargs) -> Q:
            return build(timezone.localdate(), *args, **kwargs)  # type: ignore[arg-type]

        return recalled

    return decorate
