"""Whether a scheduled training is worth running. The scheduler imports this, so it loads no heavy library."""

import json

from dms.documents.models import Access, Document
from dms.documents.visibility import learnable
from dms.history.models import Event
from dms.history.selectors import documents_changed
from recommender.models import ModelVersion, serving_version

FEWEST_ON_TRIAL, MOST_ON_TRIAL = 10, 200


def has_news() -> bool:
    champion, latest = serving_version(), ModelVersion.objects.order_by("id").last()
    if champion is None or latest is None:
        return learnable().exists()
    if champion.is_outdated or holds_withdrawn(champion):
        return True
    return bool(documents_changed(latest.cursor)[0] and trial_documents(champion))


def trial_documents(champion: ModelVersion) -> list[int]:
    """The newer half of the documents that the version in service was not trained on; none while they are too few."""
    unseen = learnable().filter(pk__gt=champion.newest_document).order_by("-registered_at", "-id")
    ids = list(unseen.values_list("id", flat=True)[: 2 * MOST_ON_TRIAL])
    return ids[: len(ids) // 2] if len(ids) >= 2 * FEWEST_ON_TRIAL else []


def holds_withdrawn(version: ModelVersion) -> bool:
    """Whether a card that it was trained on has since been restricted or annulled."""
    touched = Event.objects.filter(id__gt=version.cursor, document_id__lte=version.newest_document)
    documents = Document.objects.filter(pk__in=touched.values("document_id")).exclude(state=Document.State.DRAFT)
    withdrawn = documents.exclude(access=Access.ORDINARY) | documents.filter(state=Document.State.ANNULLED)
    ids = set(withdrawn.values_list("id", flat=True))
    return bool(ids) and not (
        version.trained_on.exists() and ids.isdisjoint(json.loads(version.trained_on.read_text()))
    )
