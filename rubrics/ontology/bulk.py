"""Writing many plain rows, ten times faster than through model instances."""

from collections.abc import Sequence
from itertools import chain

from django.db import connection
from django.db.models import Model

from dms.text.batches import batched

ROWS_AT_ONCE = 1000


def put_rows(model: type[Model], key: Sequence[str], rows: Sequence[Sequence[object]], value: str = "") -> None:
    """Each row holds the columns of a unique `key`, then `value` if there is one, which replaces what is stored."""
    columns = [*key, value] if value else key
    otherwise = f"UPDATE SET {value} = excluded.{value}" if value else "NOTHING"
    row = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for some in batched(rows, ROWS_AT_ONCE):
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES {', '.join([row] * len(some))} "
                f"ON CONFLICT ({', '.join(key)}) DO {otherwise}",
                list(chain.from_iterable(some)),  # type: ignore[arg-type]
            )
