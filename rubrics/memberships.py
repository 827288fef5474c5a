"""A document's nearest rubrics, and the queue of documents that fit nowhere or look misfiled."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.models import Document, Rubric
from dms.documents.visibility import can_see, visible_to
from dms.history.actions import Action
from dms.people.models import Role, User
from dms.people.permissions import require_role
from rubrics.analysis.syntax import ROLES
from rubrics.models import Reading

CONFIRMED = Action("document.filing_confirmed", gettext_lazy("Rubrics confirmed as right"))

CURATORS = (Role.ADMIN, Role.CLERK)


def nearest_rubrics(readings: Iterable[Reading]) -> dict[int, list[dict[str, Any]]]:
    """By document, best first. A text that has not been parsed has the one role `text`."""
    stored = {reading.pk: reading.nearest for reading in readings}
    rubrics = Rubric.objects.filter(retired=False).in_bulk({near["rubric"] for one in stored.values() for near in one})

    def described(near: dict[str, Any]) -> dict[str, Any]:
        mu = dict(zip(ROLES if len(near["mu"]) > 1 else ["text"], near["mu"], strict=True))
        return near | {"rubric": rubrics[near["rubric"]], "mu": mu, "rho0": round(1 - near["rho1"], 4)}

    return {pk: [described(near) for near in nearest if near["rubric"] in rubrics] for pk, nearest in stored.items()}


def with_nearest(documents: Sequence[Any]) -> Sequence[Any]:
    """Gives each document of the queue its `nearest` rubrics."""
    nearest = nearest_rubrics(document.reading for document in documents)
    for document in documents:
        document.nearest = nearest[document.pk]
    return documents


def membership_of(document: Document) -> dict[str, Any]:
    reading = Reading.objects.defer("roles").filter(document=document).first()
    if reading is None:
        return {"state": "waiting", "verdict": "", "rubrics": []}
    return {
        "state": "parsed" if reading.parsed else "whole_text",
        "verdict": "" if reading.confirmed else reading.verdict,
        "rubrics": nearest_rubrics([reading])[reading.pk],
    }


def misfits(user: User, verdict: str | None = None) -> QuerySet[Document]:
    require_role(user, *CURATORS)
    verdicts = [verdict] if verdict else Reading.Verdict.values
    doubted = visible_to(user).filter(reading__verdict__in=verdicts, reading__confirmed=False)
    listed = doubted.exclude(state=Document.State.ANNULLED).select_related("reading", "body").defer("reading__roles")
    return listed.prefetch_related("filings__rubric")


@change()
def confirm_filing(actor: User, document: Document) -> None:
    """Take a document off the queue until its text changes."""
    require_role(actor, *CURATORS)
    if not can_see(actor, document):
        raise PermissionDenied
    if Reading.objects.filter(document=document, confirmed=False).update(confirmed=True):
        CONFIRMED.record(actor, document.pk)
