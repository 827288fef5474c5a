from typing import Any

from django.db import migrations, models

# The tables are written out: on SQLite only an `integer` key is the row id that FTS5 refers to.
SCHEMA = {
    "sqlite": [
        "CREATE TABLE search_index (id integer PRIMARY KEY, terms text NOT NULL)",
        """CREATE VIRTUAL TABLE search_terms USING fts5(
            terms, content=search_index, content_rowid=id, detail=none, columnsize=0, tokenize="ascii tokenchars '-/.~'"
        )""",
        """CREATE TRIGGER search_index_insert AFTER INSERT ON search_index BEGIN
            INSERT INTO search_terms (rowid, terms) VALUES (new.id, new.terms);
        END""",
        """CREATE TRIGGER search_index_delete AFTER DELETE ON search_index BEGIN
            INSERT INTO search_terms (search_terms, rowid, terms) VALUES ('delete', old.id, old.terms);
        END""",
        """CREATE TRIGGER search_index_update AFTER UPDATE ON search_index BEGIN
            INSERT INTO search_terms (search_terms, rowid, terms) VALUES ('delete', old.id, old.terms);
            INSERT INTO search_terms (rowid, terms) VALUES (new.id, new.terms);
        END""",
    ],
    "postgresql": [
        # An entry of usual length stays in its row, uncompressed, because ranking reads a thousand of them.
        'CREATE TABLE search_index (id bigint PRIMARY KEY, terms text COLLATE "C" NOT NULL) WITH (toast_tuple_target = 8160)',
        "CREATE INDEX search_terms ON search_index USING gin (string_to_array(terms, ' '))",
    ],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in SCHEMA[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.RunPython(create_index)],
            state_operations=[
                migrations.CreateModel(
                    name="Entry",
                    fields=[
                        ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                        ("terms", models.TextField()),
                    ],
                    options={"db_table": "search_index"},
                )
            ],
        )
    ]
