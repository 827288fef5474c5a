"""Those who are on restricted cards alone stay hidden when they are taken off them."""

from typing import Any

from django.db import migrations
from django.db.models import Q


def withhold_correspondents(apps: Any, schema_editor: Any) -> None:
    def named_on(cards: Any) -> Q:
        first, others = (
            cards.filter(**{f"{name}__isnull": False}).values(name) for name in ("correspondent", "co_applicants")
        )
        return Q(pk__in=first) | Q(pk__in=others)

    documents = apps.get_model("documents", "Document").objects
    restricted = apps.get_model("people", "Correspondent").objects.filter(
        named_on(documents.exclude(access="ordinary"))
    )
    restricted.exclude(named_on(documents.filter(access="ordinary"))).update(is_withheld=True)


class Migration(migrations.Migration):
    dependencies = [("documents", "0013_case_index_and_destruction"), ("people", "0005_withheld_correspondents")]

    operations = [migrations.RunPython(withhold_correspondents, migrations.RunPython.noop)]
