from typing import Any

from django.db import migrations

SCHEMA = {
    "sqlite": ["CREATE VIRTUAL TABLE search_index USING fts5(tokens, tokenize='ascii')"],
    "postgresql": [
        "CREATE TABLE search_index (rowid bigint PRIMARY KEY, tokens tsvector NOT NULL)",
        "CREATE INDEX search_index_tokens ON search_index USING gin (tokens)",
    ],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in SCHEMA[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    operations = [migrations.RunPython(create_index)]
