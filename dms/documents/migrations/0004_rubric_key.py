from collections import defaultdict
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import migrations, models

AT_ONCE = 900


def fill_keys(apps: Any, schema_editor: Any) -> None:
    filings = apps.get_model("documents", "Filing").objects.order_by("document", "rubric")
    by_key = defaultdict(list)
    for pk, filed in groupby(filings.values_list("document", "rubric").iterator(), itemgetter(0)):
        rubrics = [str(rubric) for _pk, rubric in filed]
        by_key[" ".join(rubrics) if len(rubrics) <= 20 else "*"].append(pk)
    documents = apps.get_model("documents", "Document").objects
    for key, ids in by_key.items():
        for start in range(0, len(ids), AT_ONCE):
            documents.filter(pk__in=ids[start : start + AT_ONCE]).update(rubric_key=key)
    # PostgreSQL alters no table that has checks pending.
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("documents", "0003_counts_index")]

    operations = [
        migrations.RemoveIndex(model_name="document", name="documents_d_state_64d3f8_idx"),
        migrations.AddField(
            model_name="document", name="rubric_key", field=models.TextField(blank=True, default="", editable=False)
        ),
        migrations.RunPython(fill_keys, migrations.RunPython.noop),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                fields=["state", "kind", "rubric_key", "access", "batch", "journal", "id"], name="for_counts"
            ),
        ),
    ]
