from typing import Any

from django.db import migrations, models


def index_again(apps: Any, schema_editor: Any) -> None:
    """The text of attached files used to be counted twice."""
    apps.get_model("ontology", "TermStatistics").objects.all().delete()
    apps.get_model("ontology", "IndexState").objects.update(revision=models.F("revision") + 1)


class Migration(migrations.Migration):
    dependencies = [("ontology", "0001_initial")]

    operations = [migrations.RunPython(index_again, migrations.RunPython.noop)]
