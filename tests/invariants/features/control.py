"""The start pages and the reports."""

from datetime import timedelta
from functools import cache

from dms.appeals.forms.reports import AppealsListForm
from dms.appeals.review import appeals_review
from dms.appeals.review_lists import counted_appeals, counted_questions
from dms.control.dashboard import worklists_for
from dms.control.forms import DisciplineListForm
from dms.control.reports.discipline import discipline_report
from dms.control.selectors import counted_tasks
from dms.control.worklists import LISTS, Viewer
from dms.documents.models import Document, Link, Participant
from dms.people.models import Party, Substitution, operator
from dms.resolutions.models import Report, Task
from dms.staffing.actions.merges import merge_parties
from tests.invariants.features.importing import is_import
from tests.invariants.simulation import invariant

WHOLE_RUN = {"first": "2025-01-01", "last": "2027-12-31"}

# The lists that ask their reader to act, by the state of the task. Lists of what is overdue only watch.
TASK_LISTS = {
    "open": ["my-other", "my-due-soon", "my-overdue", "ownerless"],
    "reported": ["to-review"],
    "returned": ["returned-to-me", "returned"],
}
DOCUMENT_LISTS = ["unassigned", "awaiting-reply", "to-dispatch", "awaiting-resolution", "to-answer"]


def _affected(office):
    """The open documents that this step may have taken off a list."""
    now, documents = office.now, office.now.all(Document, state="open")
    if (
        now.differs(office.before, Party, Substitution, Link)
        or not now[Participant].keys() >= office.before[Participant].keys()
    ):
        return documents
    ended = [one for one in now.all(Substitution) if office.before.today <= one.ends_on < now.today]
    touched = {new.pk for _old, new in office.changes(Document)} | {
        new.document_id for _old, new in office.changes(Task)
    }
    return [one for one in documents if ended or one.pk in touched]


def _has_impartial_clerk(now, task, document):
    """A closed card may have nobody inside but its executor. Their report then waits until someone is let in."""
    reporters = {one.author_id for one in now.all(Report, task_id=task.pk)}
    clerks = now.clerks(document) + now.users(role="clerk", is_custodian=True)
    partial = {task.appointed_id, task.executor_id, document.subject_id, *reporters}
    return any(not partial & now.acts_as(clerk, document) for clerk in clerks)


@invariant
def an_open_document_is_on_somebodys_list(office):
    now, viewer_of = office.now, cache(Viewer)

    @cache
    def listed(user, kind, name):
        if f"{kind}/{name}" not in worklists_for(user):
            return set()
        return set(LISTS[kind][name].rows(viewer_of(user)).values_list("id", flat=True))

    def is_listed(row, kind, names, likely):
        return any(row.pk in listed(user, kind, name) for user in likely + now.users() for name in names)

    for document in _affected(office):
        work = now.live_work(document_id=document.pk)
        if not work:
            unread = now.all(Task, document_id=document.pk, state="open")
            assert unread or is_listed(document, "documents", DOCUMENT_LISTS, now.clerks(document)), (
                f"Document {document.pk} is on no list"
            )
        for task in work:
            if task.state == "reported" and not _has_impartial_clerk(now, task, document):
                continue
            if task.state != "open" or not now.live_work(parent_id=task.pk):
                holders = now.users_for(task.appointed_id if task.state == "open" else task.author_id, document)
                assert is_listed(task, "tasks", TASK_LISTS[task.state], holders + now.clerks(document)), (
                    f"{task} ({task.state}) is on no list"
                )


def _discipline(user, query):
    return discipline_report(user, DisciplineListForm(query).checked().scope, query["by"])


@invariant
def a_past_days_report_never_changes(office):
    """Yesterday's is the one that a step is likeliest to spoil; the others are looked at as the days pass."""
    printed = office.memory.setdefault("printed reports", [])
    if office.did(merge_parties):
        printed[:] = [(query, report) for query, report in printed if query["by"] == "unit"]
    if is_import(office):
        printed.clear()
    elif office.now.today != office.before.today:
        if printed:
            query, report = office.pick(printed)
            assert _discipline(operator(), query) == report, query
        query = WHOLE_RUN | {"as_of": str(office.before.today), "by": office.pick(["unit", "executor"])}
        printed.append((query, _discipline(operator(), query)))
    elif printed and office.now.differs(office.before, Task, Party):
        query, report = printed[-1]
        assert _discipline(operator(), query) == report, query


@invariant
def every_figure_equals_the_list_that_it_opens(office):
    """One figure a step, as one reader sees it."""
    if office.deed.refusal:
        return
    user = office.pick(office.now.users(role=("clerk", "manager", "admin")))
    if office.chance(0.5):
        as_of = office.now.today - timedelta(office.pick([0, 0, 1, 7]))
        query = WHOLE_RUN | {"as_of": str(as_of), "by": office.pick(["unit", "executor"])}
        report, form, column, rows_of = _discipline(user, query), DisciplineListForm, "outcome", counted_tasks
        total = report.total
    else:
        query, form = (
            WHOLE_RUN | {"by": office.pick(["rubric", "national", "unit", "source", "period"])},
            AppealsListForm,
        )
        report = appeals_review(user, form(query).checked().scope, query["by"])
        column, rows_of = ("result", counted_questions) if report.questions else ("outcome", counted_appeals)
        total = report.questions or report.total
    assert total.total == sum(row.total for row in report.rows)
    row = office.pick([total, *(row for row in report.rows if row.total)])
    key, figure = office.pick([("", row.total), *sorted(row.counts.items())])
    query |= {name: str(value) for name, value in row.filters.items()} | {column: key}
    assert len(rows_of(user, form(query).checked())) == figure, f"{user.username}: {query}"
