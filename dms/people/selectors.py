from collections.abc import Sequence

from django.db.models import Model

from dms.people.models import Party


def attach_parties(rows: Sequence[Model]) -> None:
    """Load every person whom the rows name in one query. A dozen joins cost more than the rest of the card."""
    links = [(row, link) for row in rows for link in row._meta.fields if link.related_model is Party]
    parties = Party.objects.in_bulk({getattr(row, link.attname) for row, link in links} - {None})
    for row, link in links:
        setattr(row, link.name, parties.get(getattr(row, link.attname)))
