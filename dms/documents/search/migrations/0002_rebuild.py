from typing import Any

from django.db import migrations, models


def ask_for_rebuild(apps: Any, schema_editor: Any) -> None:
    """Dates, sums and numbers have gained terms."""
    if last := apps.get_model("search", "Entry").objects.order_by("id").only("id").last():
        apps.get_model("search", "Rebuild").objects.create(last_id=last.pk)


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Rebuild",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("last_id", models.BigIntegerField()),
            ],
        ),
        migrations.RunPython(ask_for_rebuild, migrations.RunPython.noop),
    ]
