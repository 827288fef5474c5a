from typing import Any

from django.db import migrations

# Name, purpose, length, unit, and the urgency that the rule is for.
RULES = [
    ("Общий срок", "work", 1, "months", None),
    ("Весьма срочно", "work", 1, "working_days", "Весьма срочно"),
    ("Срочно", "work", 3, "days", "Срочно"),
    ("Оперативно", "work", 10, "days", "Оперативно"),
    ("Соисполнитель", "co_executor", 50, "percent", None),
    ("Регистрация обращения", "appeal_registration", 3, "days", None),
    ("Ответ на обращение", "appeal_reply", 30, "days", None),
    ("Продление срока обращения", "appeal_extension", 30, "days", None),
    ("Направление по компетенции", "appeal_forwarding", 7, "days", None),
]


def add_usual_rules(apps: Any, schema_editor: Any) -> None:
    urgencies = {one.name: one for one in apps.get_model("documents", "Urgency").objects.all()}
    for name, purpose, length, unit, urgency in RULES:
        apps.get_model("resolutions", "TermRule").objects.create(
            name=name, purpose=purpose, length=length, unit=unit, urgency=urgency and urgencies[urgency]
        )


class Migration(migrations.Migration):
    dependencies = [("resolutions", "0001_initial"), ("documents", "0002_usual_journals")]
    operations = [migrations.RunPython(add_usual_rules)]
