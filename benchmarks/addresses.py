"""Real addresses for a route, from what the office holds."""

import re
from itertools import product

from django.apps import apps

from dms.control import worklists
from dms.documents.directories import DIRECTORIES
from dms.documents.models import Document
from dms.documents.visibility import visible_to
from dms.people.models import User
from tests.routes import Route

PARAMETER = re.compile(r"<(?:\w+:)?\w+>")
# What an id stands for, by the part of the address before it.
MODELS = {
    "documents": "documents.Document",
    "files": "files.Attachment",
    "tasks": "resolutions.Task",
    "resolutions": "resolutions.Resolution",
    "employees": "people.Party",
    "parties": "people.Party",
    "correspondents": "people.Correspondent",
    "rubrics": "documents.Rubric",
    "kinds": "documents.Kind",
    "journals": "documents.Journal",
    "urgencies": "documents.Urgency",
    "term-rules": "resolutions.TermRule",
    "concepts": "ontology.Concept",
    "classes": "ontology.DocumentClass",
    "axes": "ontology.Axis",
    "changes": "rubrics.Suggestion",
    "review": "rubrics.Suggestion",
    "inbox": "inbox.Item",
    "approval-routes": "outgoing.DefaultRoute",
    "copies": "outgoing.Dispatch",
    "cases": "archive.CaseFile",
    "acts": "archive.Act",
    "holds": "archive.Hold",
    "erasures": "archive.FileErasure",
    "import": "exchange.Upload",
    "imports": "exchange.Upload",
}
WORDS = {
    "control/tasks/": list(worklists.TASK_LISTS),
    "control/documents/": list(worklists.DOCUMENT_LISTS),
    "directories/": list(DIRECTORIES),
    "ontology/export/": ["skos.ttl"],
    "ontology/choices/": ["concepts", "examples"],
    "revisions/": ["1"],
    "pages/": ["1"],
    "calendar/": ["2026"],
    ">/": ["delegate", "report"],
}


def addresses_of(route: Route, user: User) -> list[str]:
    pieces = PARAMETER.split(route.pattern)
    choices = [_values(route.pattern[: found.start()], user) for found in PARAMETER.finditer(route.pattern)]
    return [
        "/" + "".join(piece + value for piece, value in zip(pieces, [*values, ""], strict=True))
        for values in product(*choices)
    ]


def _values(before: str, user: User) -> list[str]:
    for ending, found in WORDS.items():
        if before.endswith(ending):
            return found
    label = MODELS.get(before.split("/")[-2])
    if label is None:
        return []
    rows = apps.get_model(label).objects.all()
    if hasattr(rows.model, "document") and hasattr(rows.model, "document_id"):
        rows = rows.filter(document__in=visible_to(user))
    elif label == "documents.Document":
        rows = visible_to(user)
        kinds = (rows.filter(attachments__isnull=False), rows.filter(state=Document.State.DRAFT))
        return [str(one.order_by("-id").values_list("id", flat=True).first() or 0) for one in kinds]
    newest_first = label.startswith(("files", "resolutions", "inbox"))
    return [str(rows.order_by("-id" if newest_first else "id").values_list("id", flat=True).first() or 0)]
