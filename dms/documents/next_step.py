"""What happens next to a document, and who must act: the line at the top of its card."""

from bisect import insort
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext as _

from dms.documents.models import Document
from dms.documents.models.deadlines import has_passed
from dms.people.models import Party, User


@dataclass(frozen=True)
class NextStep:
    what: str
    # None stands for the registry office. Empty when nothing is left to do.
    who: Sequence[Party | None] = ()
    due_on: date | None = None

    @property
    def overdue(self) -> bool:
        return has_passed(self.due_on)


# Given a user and a document that they see. It answers with nothing where the document is not its business.
Source = Callable[[User, Document], list[NextStep]]

_sources: list[tuple[int, Source]] = []


def add_source(source: Source, order: int = 50) -> None:
    """Call it from `AppConfig.ready`. Sources are asked in order, and the first to answer has the line."""
    insort(_sources, (order, source), key=lambda entry: entry[0])


def next_steps(user: User, document: Document) -> list[NextStep]:
    answers = (source(user, document) for _order, source in _sources)
    return next(filter(None, answers), None) or [_by_state(document)]


def _by_state(document: Document) -> NextStep:
    match document.state:
        case Document.State.DRAFT:
            return NextStep(_("Awaits registration"), [None])
        case Document.State.ANNULLED:
            return NextStep(f"{_('Registration annulled')}: {document.body.annulment_reason}")
        case Document.State.ARCHIVED:
            return NextStep(_("From the archive. Nothing is to be done."))
        case Document.State.COMPLETED:
            return NextStep(_("Completed. Nothing more is to be done."))
    return NextStep(_("Awaits a decision"), [None])
