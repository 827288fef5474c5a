from typing import Any

from django.db import migrations, models


def mark_outdated(apps: Any, schema_editor: Any) -> None:
    """In all but plain text, the first release could miss or garble something and not say so."""
    contents = apps.get_model("files", "Content").objects.exclude(state="waiting")
    contents.exclude(problem="", name__iregex=r"\.(txt|csv)$").update(is_outdated=True)


class Migration(migrations.Migration):
    dependencies = [
        ("files", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="content",
            name="gaps",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="content",
            name="is_long",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="content",
            name="is_outdated",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="transcript",
            name="terms",
            field=models.TextField(null=True),
        ),
        migrations.AddIndex(
            model_name="content",
            index=models.Index(
                condition=models.Q(("is_outdated", True)), fields=["received_at"], name="outdated_contents"
            ),
        ),
        migrations.RunPython(mark_outdated, migrations.RunPython.noop),
    ]
