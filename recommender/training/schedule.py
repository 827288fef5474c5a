"""Whether a scheduled training is worth running. The scheduler imports this, so it loads no heavy library."""

import json
from datetime import timedelta

from django.utils import timezone

from dms.documents.models import Access, Document, Rubric
from dms.documents.visibility import learnable
from dms.history.models import Event
from dms.history.selectors import documents_changed
from dms.jobs.models import Job
from dms.jobs.queue import latest_job
from recommender.apps import TRAIN
from recommender.models import ModelVersion, serving_version

EVERY = timedelta(hours=1)
FEWEST_ON_TRIAL, MOST_ON_TRIAL = 10, 200


def is_due() -> bool:
    """News waits for the hour. A model that is missing, unreadable or outgrown does not."""
    last_run = latest_job(TRAIN)
    if last_run is None or timezone.now() - last_run.created_at >= EVERY:
        return has_news()
    champion, latest = serving_version(), ModelVersion.objects.order_by("id").last()
    if last_run.state == Job.State.FAILED:
        return False
    if champion is None or latest is None or champion.is_outdated:
        return has_news()
    seen = latest.documents + len(latest.held_out)
    unseen = learnable().filter(pk__gt=latest.newest_document).exclude(pk__in=latest.held_out)
    return unseen[max(seen // 2, 2 * FEWEST_ON_TRIAL) :].exists() and has_news()


def has_news() -> bool:
    champion, latest = serving_version(), ModelVersion.objects.order_by("id").last()
    if champion is None or latest is None:
        return learnable().exists() or Rubric.objects.exists()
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
