"""The office's directories as the learner's `Catalog`."""

from pkgutil import resolve_name

from django.utils import timezone

from dms.db.prepared import prepared
from dms.documents.models import Kind, Rubric
from dms.history.selectors import latest_directory_cursor
from dms.people.models import Party
from recommender.learning.catalog import Catalog
from recommender.methods import WORD_WEIGHT_SOURCES

_newest_ids = [
    prepared(model.objects.order_by("-id").values_list("id", flat=True)[:1].all) for model in (Kind, Rubric, Party)
]


def catalog_stamp() -> object:
    """Changes whenever the catalog may have, and is far quicker to read.

    An import makes entries with no history row of their own, and people leave as the clock moves.
    """
    return (
        latest_directory_cursor(),
        [newest() for newest in _newest_ids],
        timezone.now().replace(second=0, microsecond=0),
    )


def office_catalog() -> Catalog:
    rubrics = list(Rubric.objects.order_by().values_list("id", "name", "retired", "keywords", "responsible"))
    parties = list(
        Party.objects.order_by().values_list("id", "name", "left_on", "position", "is_unit", "unit", "manager")
    )
    today = timezone.localdate()
    return Catalog(
        names={
            "kind": dict(Kind.objects.values_list("id", "name")),
            "rubric": {row[0]: row[1] for row in rubrics},
            "executor": {row[0]: row[1] for row in parties},
        },
        retired={
            "rubric": frozenset(row[0] for row in rubrics if row[2]),
            "executor": frozenset(row[0] for row in parties if row[2] and row[2] <= today),
        },
        keywords={pk: keywords for pk, _, _, keywords, _ in rubrics if keywords},
        word_weights={pk: weights for source in WORD_WEIGHT_SOURCES for pk, weights in resolve_name(source)().items()},
        responsible={pk: party for pk, _, _, _, party in rubrics if party},
        positions={pk: position for pk, _, _, position, is_unit, _, _ in parties if position and not is_unit},
        superiors={pk: (unit or 0, manager or 0) for pk, _, _, _, _, unit, manager in parties if unit or manager},
        heads={pk: manager for pk, _, _, _, is_unit, _, manager in parties if is_unit and manager},
    )
