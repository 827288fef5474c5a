"""The draft notice of a closed appeal's extension named its clerk as registrar, but did not let them in."""

from typing import Any

from django.db import migrations

TAKES_PART_AS_REGISTRAR = 1


def let_registrars_in(apps: Any, schema_editor: Any) -> None:
    participants = apps.get_model("documents", "Participant").objects
    extensions = apps.get_model("resolutions", "Extension").objects.filter(notice__registrar__isnull=False)
    for notice, registrar in extensions.values_list("notice", "notice__registrar"):
        participants.get_or_create(document_id=notice, party_id=registrar, reason=TAKES_PART_AS_REGISTRAR)


class Migration(migrations.Migration):
    dependencies = [("resolutions", "0007_draft_resolutions")]

    operations = [migrations.RunPython(let_registrars_in, migrations.RunPython.noop)]
