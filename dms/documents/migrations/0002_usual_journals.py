from typing import Any

from django.db import migrations

JOURNALS = [
    ("incoming", "Входящие", "01-12/{n}"),
    ("outgoing", "Исходящие", "01-14/{n}"),
    ("internal", "Внутренние", "01-16/{n}"),
    ("appeals", "Обращения граждан", "ОГ-{n}"),
]
URGENCIES = [(1, "Оперативно"), (2, "Срочно"), (3, "Весьма срочно")]


def add_usual_entries(apps: Any, schema_editor: Any) -> None:
    for journal_type, name, pattern in JOURNALS:
        apps.get_model("documents", "Journal").objects.create(type=journal_type, name=name, pattern=pattern)
    for rank, name in URGENCIES:
        apps.get_model("documents", "Urgency").objects.create(rank=rank, name=name)


class Migration(migrations.Migration):
    dependencies = [("documents", "0001_initial")]
    operations = [migrations.RunPython(add_usual_entries)]
