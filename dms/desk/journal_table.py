"""The journal's columns, on screen and on paper."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlencode

from django.db.models import CharField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Concat, Length
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Access, Document
from dms.resolutions.models import Task
from dms.text.highlighting import Highlighter
from dms.web.paging import Page, ordered
from dms.web.tables import Column, Table
from dms.web.tables.columns import shortened

FIRST_LEVEL = Q(level=1) & ~Q(state__in=[Task.State.CANCELLED, Task.State.REPLACED]) & ~Q(role=Task.Role.INFORMATION)

SORT_KEYS = {
    # The length comes first, so that 9 stands before 10.
    "number_order": Concat("year", Length("number") + 100, "number", output_field=CharField()),
    "lead_order": Subquery(Task.objects.filter(FIRST_LEVEL, document=OuterRef("pk")).values("appointed__key")[:1]),
}


def _state(row: Document) -> Any:
    return _("Overdue") if row.overdue else row.get_state_display()


def _urgency(row: Document) -> str:
    return row.urgency.name if row.urgency and row.urgency.rank and row.state == Document.State.OPEN else ""


def _summary(row: Any) -> str:
    badges = [_urgency(row), "" if row.access == Access.ORDINARY else row.get_access_display()]
    marks = "".join(format_html('<span class="badge warn">{}</span> ', badge) for badge in badges if badge)
    return format_html("{}{}", mark_safe(marks), row.title)


class JournalTable(Table):
    css = "journal"
    empty = _("Nothing found")
    columns = [
        Column("number", _("Number"), "marked_number", link="url", order_by="number_order"),
        Column("date", _("Date"), lambda row: timezone.localdate(row.registered_at), order_by="registered_at"),
        Column("journal", _("Journal"), order_by="journal__key", optional=True),
        Column("correspondent", _("Correspondent"), "marked_correspondent", order_by="correspondent__key"),
        Column("sender_number", _("Sender's number"), order_by="sender_number", optional=True),
        Column("summary", _("Summary"), _summary, link="url", note="hit", order_by="summary", css="main"),
        Column("kind", _("Kind"), order_by="kind__key", optional=True),
        Column("rubrics", _("Rubrics"), "filed_under", optional=True),
        Column("executor", _("Executor"), "executors", order_by="lead_order"),
        Column("resolution", _("Resolution"), "instructions"),
        Column("deadline", _("Due"), "due_on", style=lambda row: "late" if row.overdue else "", order_by="due_on"),
        Column(
            "state",
            _("State"),
            _state,
            style=lambda row: f"badge {'overdue' if row.overdue else row.state}",
            order_by="state",
        ),
    ]

    def arrange(self, documents: QuerySet[Document]) -> QuerySet[Document] | None:
        """The documents in the order of the chosen column, if one is chosen."""
        return ordered(documents.alias(**SORT_KEYS), self.order) if self.sorted_by else None

    def show(self, page: Page[Document], highlighter: Highlighter | None = None) -> None:
        def marked(text: str) -> str:
            return mark_safe(highlighter.whole(text)) if highlighter else text

        # The card marks the words that were searched for.
        words = f"?{urlencode({'q': self.query['q']})}" if highlighter else ""
        row: Any
        for row in page.rows:
            snippet = mark_safe(getattr(row, "snippet", ""))
            row.url = row.get_absolute_url() + words
            row.marked_number = marked(row.number) if row.number else str(row)
            row.marked_correspondent = marked(row.correspondent.name) if row.correspondent else ""
            title = marked(shortened(row.summary or row.opening))
            row.title, row.hit = (title, snippet) if row.summary else (snippet or title, "")
        _attach_work(page.rows)
        self.page = page


def _attach_work(documents: Sequence[Any]) -> None:
    executors: dict[int, list[str]] = defaultdict(list)
    instructions: dict[int, list[str]] = defaultdict(list)
    tasks = Task.objects.filter(FIRST_LEVEL, document__in=[one.pk for one in documents])
    for pk, executor, *texts in tasks.values_list("document", "appointed__name", "resolution__text", "text"):
        executors[pk].append(executor)
        instructions[pk] += texts
    for document in documents:
        document.executors, document.instructions = _once(executors[document.pk]), _once(instructions[document.pk])


def _once(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
