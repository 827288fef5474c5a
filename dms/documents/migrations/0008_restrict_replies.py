"""A reply used to stay open when the document that it answers was restricted later."""

from typing import Any

from django.db import migrations
from django.db.models import F, Q

WORK = 3


def restrict_replies(apps: Any, schema_editor: Any) -> None:
    documents, participants = (apps.get_model("documents", name).objects for name in ("Document", "Participant"))
    too_open = apps.get_model("documents", "Link").objects.filter(
        Q(target__access="restricted", source__access__in=["ordinary", "confidential"])
        | Q(target__access="confidential", source__access="ordinary"),
        type__in=["reply", "interim_reply"],
    )
    while link := too_open.select_related("source", "target").first():
        reply, original = link.source, link.target
        documents.filter(pk=reply.pk).update(access=original.access, version=F("version") + 1)
        if original.registrar_id:
            participants.get_or_create(document=reply, party_id=original.registrar_id, reason=WORK)
        # The add-ons forget a restricted card when they read this row.
        apps.get_model("history", "Event").objects.create(
            actor="(operator)",
            login="(operator)",
            action="document.restricted",
            document_id=reply.pk,
            details={"changes": {"access": [reply.access, original.access]}},
        )


class Migration(migrations.Migration):
    dependencies = [("documents", "0007_fold_quotes"), ("history", "0001_initial")]

    operations = [migrations.RunPython(restrict_replies, migrations.RunPython.noop)]
