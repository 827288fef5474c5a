"""Tables as lines of JSON that mean the same on either database.

They are read and written through the models as they stood at the backup's migrations,
which is what lets a later version restore an earlier backup.
"""

import base64
import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field

from dms.text.batches import batched

Migration = tuple[str, str]

ROWS_AT_ONCE = 500
# Sign-ins and failed attempts at them belong to the old installation.
LEFT_OUT = {"sessions", "axes"}
WRITTEN_AS_TEXT = {"DateField", "DateTimeField", "DecimalField", "DurationField", "TimeField", "UUIDField"}


def models_at(migrations: Iterable[Migration]) -> list[Any]:
    state = MigrationLoader(None).project_state(list(migrations))
    models = state.apps.get_models(include_auto_created=True)
    return [model for model in models if not model._meta.proxy and model._meta.app_label not in LEFT_OUT]


def _as_text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def table_lines(model: Any) -> Iterator[bytes]:
    """The column names, then the rows."""
    columns = [field.attname for field in model._meta.concrete_fields]
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    yield encode(columns).encode() + b"\n"
    # By key rather than by cursor, which behind a pooler would load the whole table.
    rest = rows = model._base_manager.order_by("pk").values_list(*columns)
    while batch := list(rest[:ROWS_AT_ONCE]):
        yield from (encode(row).encode() + b"\n" for row in batch)
        rest = rows.filter(pk__gt=batch[-1][columns.index(model._meta.pk.attname)])


def _was_text(field: "Field[Any, Any]") -> bool:
    kind = getattr(field, "target_field", field).get_internal_type()
    return kind in WRITTEN_AS_TEXT or kind == "BinaryField"


def load_table(model: Any, lines: IO[bytes]) -> None:
    columns = json.loads(next(lines))
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    parsers = {name: by_name[name].to_python for name in columns if _was_text(by_name[name])}

    def row_in(line: bytes) -> Any:
        values = dict(zip(columns, json.loads(line), strict=True))
        return model(**values | {name: parse(values[name]) for name, parse in parsers.items()})

    # Migrations put in default rows, such as the usual journals; the backup has its own.
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
    for rows in batched(map(row_in, lines), ROWS_AT_ONCE):
        model._base_manager.bulk_create(rows)
