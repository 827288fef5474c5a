"""Keys now count straight and angled quotes as the same."""

from typing import Any

from django.db import migrations

from dms.people.named import FoldedName

QUOTES, APOSTROPHES = "«»„“”‟‹›", "‘’ʼ"
FOLDED = str.maketrans(dict.fromkeys(QUOTES, '"') | dict.fromkeys(APOSTROPHES, "'"))


def fold_keys(apps: Any, schema_editor: Any) -> None:
    # Any directory that has rows was migrated earlier, so it is among these models, whichever app it is in.
    directories = [model for model in apps.get_models() if any(isinstance(f, FoldedName) for f in model._meta.fields)]
    for model in [*directories, apps.get_model("documents", "FieldValue")]:
        for pk, key in list(model.objects.filter(key__regex=f"[{QUOTES}{APOSTROPHES}]").values_list("id", "key")):
            model.objects.filter(pk=pk).update(key=key.translate(FOLDED))


class Migration(migrations.Migration):
    dependencies = [("documents", "0006_draft_executors")]

    operations = [migrations.RunPython(fold_keys, migrations.RunPython.noop)]
