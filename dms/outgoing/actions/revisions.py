"""Keeping what a draft said."""

import hashlib
import json
from typing import Any

from dms.documents.models import Document, Participant
from dms.files.selectors import files_of
from dms.outgoing.models import Revision
from dms.people.models import User


def _contents(pk: int) -> dict[str, Any]:
    draft = Document.objects.select_related("body", "kind", "correspondent").get(pk=pk)
    addressees = draft.participants.filter(reason=Participant.Reason.ADDRESSEE).select_related("party")
    recipients = [draft.correspondent, *draft.co_applicants.order_by("id"), *(one.party for one in addressees)]
    return {
        "summary": draft.summary,
        "text": draft.body.text,
        "kind": str(draft.kind or ""),
        "recipients": [str(one) for one in recipients if one],
        "files": sorted(files_of(draft).filter(current=True).values_list("name", "content__sha256")),
        "links": sorted(draft.links.values_list("type", "target")),
    }


def keep_revision(actor: User, draft: Document) -> Revision:
    """A step of other changes: the revision that the draft now stands at, made if it differs from the last."""
    contents = _contents(draft.pk)
    digest = hashlib.sha256(json.dumps(contents, sort_keys=True, ensure_ascii=False).encode()).hexdigest()
    last = Revision.objects.filter(document=draft).last()
    if last and last.digest == digest:
        return last
    number = last.number + 1 if last else 1
    return Revision.objects.create(document=draft, number=number, digest=digest, author=str(actor), **contents)
