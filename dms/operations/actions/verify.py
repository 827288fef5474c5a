"""Checking that the files and the search index are what the cards say."""

from collections.abc import Callable

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.search.index import stale_documents
from dms.files.models import Attachment, Content
from dms.files.storage import is_intact, path_of
from dms.history.actions import Action
from dms.inbox.models import ItemFile
from dms.jobs.kinds import Progress
from dms.jobs.queue import enqueue
from dms.operations.apps import VERIFY
from dms.people.models import Role, User, operator
from dms.people.permissions import require_role

STARTED = Action("job.started", gettext_lazy("Background job started"))
VERIFIED = Action("office.verified", gettext_lazy("Files and search index verified"))

FAULTS_KEPT = 100


def file_faults(is_whole: Callable[[Content], bool]) -> list[str]:
    """Names files by hash and cards by id, so that an admin learns nothing of a restricted one."""
    faults = []
    on_card, in_inbox = (Exists(model.objects.filter(content=OuterRef("pk"))) for model in (Attachment, ItemFile))
    for content in Content.objects.filter(on_card | in_inbox).iterator():
        if not is_whole(content):
            cards = ", ".join(map(str, sorted(set(content.attachments.values_list("document", flat=True)))))
            message = _("The file %(path)s is missing or altered. Ids of its cards: %(cards)s.")
            faults.append(message % {"path": path_of(content.sha256), "cards": cards or "—"})
    return faults


def verify(progress: Progress) -> list[str]:
    """Returns what is wrong, and changes nothing."""
    progress(0, _("Checking the files"))
    faults = file_faults(is_intact)
    progress(0.5, _("Checking the search index"))
    if stale := stale_documents():
        faults.append(
            _("Cards that differ from the search index: %(count)d. Run “dyak reindex”.") % {"count": len(stale)}
        )
    with change():
        VERIFIED.record(operator(), faults=len(faults), first_faults=faults[:FAULTS_KEPT])
    return faults


@change()
def start_verification(actor: User) -> None:
    require_role(actor, Role.ADMIN)
    STARTED.record(actor, note=enqueue(VERIFY).kind)
