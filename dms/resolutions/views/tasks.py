"""The pages on which work is given, answered and extended."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.documents.visibility import visible_document
from dms.people.models import User
from dms.people.permissions import current_user
from dms.resolutions import forms as own
from dms.resolutions import permissions
from dms.resolutions.actions import assignments, closing, extensions, reports
from dms.resolutions.actions.assignments import Item, ItemRefused
from dms.resolutions.actions.extensions import MoreTime
from dms.resolutions.models import Task
from dms.resolutions.selectors import visible_extensions, visible_resolutions, visible_tasks
from dms.web.forms import form_page, posted
from dms.web.idempotency import submit_once


def _delegate(actor: User, task: Task, **item: Any) -> None:
    assignments.delegate_task(actor, task, Item(**item))


def _ask(actor: User, subject: Any, **wanted: Any) -> None:
    extensions.ask_extension(actor, subject, MoreTime(**wanted))


def _extend(actor: User, subject: Any, **wanted: Any) -> None:
    extensions.extend_term(actor, subject, MoreTime(**wanted))


STEP_PAGES: list[tuple[permissions.Step, type[forms.Form], Callable[..., object]]] = [
    (permissions.REPORT, own.ReportForm, reports.submit_report),
    (permissions.ACKNOWLEDGE, forms.Form, reports.acknowledge_task),
    (permissions.DELEGATE, own.ItemForm, _delegate),
    (permissions.ASK, own.MoreTimeForm, _ask),
    (permissions.RETURN, own.ReasonForm, reports.return_task),
    (permissions.ACCEPT, own.RemarkForm, reports.accept_report),
    (permissions.REWORK, own.CommentForm, reports.send_for_rework),
    (permissions.REASSIGN, own.ExecutorForm, assignments.reassign_task),
    (permissions.EXTEND, own.MoreTimeForm, _extend),
    (permissions.CANCEL, own.ReasonForm, closing.cancel_task),
]


def _do_once(request: HttpRequest, change: Callable[..., object], subject: Any, **arguments: Any) -> None:
    def make() -> Any:
        change(current_user(request), subject, **arguments)
        return subject

    submit_once(request, make)


def _form_page(
    request: HttpRequest, form: forms.Form, change: Callable[..., object], subject: object, **context: Any
) -> HttpResponse:
    """Make the change and go back to the card, or show the form with what was typed."""
    back = (context.get("task") or context["document"]).get_absolute_url()
    act = partial(_do_once, request, change, subject)
    return form_page(request, form, act, back=back, template="resolutions/step.html", **context)


def step(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    task = get_object_or_404(visible_tasks(current_user(request)).select_related("document__journal"), pk=pk)
    page = next((page for page in STEP_PAGES if page[0].name == name), None)
    if page is None:
        raise Http404
    chosen, form_class, change = page
    if request.method != "POST":
        chosen.begin(current_user(request), task)
    options: Any = {"document": task.document} if form_class is own.ItemForm else {}
    return _form_page(
        request,
        form_class(posted(request), **options),
        change,
        task,
        title=chosen.label,
        document=task.document,
        task=task,
        step=name,
        report=task.reports.last(),
        parent=task if chosen is permissions.DELEGATE else task.parent,
    )


def write(request: HttpRequest, pk: int) -> HttpResponse:
    """`?route=` is a draft to edit: party ids, the top one first. `?item=` asks for the fields of one more item."""
    document = visible_document(request.user, pk)
    assignments.require_resolver(current_user(request), document)
    route = [one.strip() for one in request.GET.get("route", "").split(",")][: assignments.MOST_EXECUTORS]
    route = [one for one in route if one.isdecimal() and len(one) < 19]
    draft = None if request.method == "POST" else [{"executors": route[:1], "route": route[1:]}]
    items: Any = own.ItemFormSet(posted(request), initial=draft, form_kwargs={"document": document})
    context = {"document": document, "parent": None, "most": assignments.MOST_ITEMS}

    if (wanted := request.GET.get("item", "")) in map(str, range(assignments.MOST_ITEMS)):
        form = own.ItemForm(prefix=items.add_prefix(wanted), document=document)
        return render(request, "resolutions/next_item.html", {"form": form, "count": int(wanted) + 1, **context})
    if items.is_valid() and (filled := [form for form in items if form.cleaned_data]):
        try:
            _do_once(
                request, assignments.write_resolution, document, items=[Item(**one.cleaned_data) for one in filled]
            )
            return redirect(document)
        except ItemRefused as refusal:
            filled[refusal.index].add_error(None, refusal)
    return render(request, "resolutions/write.html", {"items": items, "count": len(items.forms), **context})


def slip(request: HttpRequest, pk: int) -> HttpResponse:
    resolution = get_object_or_404(visible_resolutions(current_user(request)), pk=pk)
    in_force = resolution.tasks.filter(parent=None).exclude(state__in=[Task.State.REPLACED, Task.State.CANCELLED])
    tasks = in_force.select_related("appointed", "urgency").order_by("item", "-role", "id")
    context = {"resolution": resolution, "document": resolution.document, "tasks": tasks}
    return render(request, "resolutions/slip.html", context)


def extend_document(request: HttpRequest, pk: int) -> HttpResponse:
    """A manager extends the term here; others ask for that."""
    document, standing = visible_document(request.user, pk), permissions.TaskPermissions(current_user(request))
    if standing.manages(document):
        title, change = _("Extend the term"), _extend
    elif extensions.may_ask_for_document(standing, document):
        title, change = _("Ask to extend the term"), _ask
    else:
        raise PermissionDenied
    return _form_page(request, own.MoreTimeForm(posted(request)), change, document, title=title, document=document)


@require_POST
def grant(request: HttpRequest, pk: int) -> HttpResponse:
    extension = get_object_or_404(visible_extensions(current_user(request)), pk=pk)
    _do_once(request, extensions.grant_extension, extension)
    return redirect(extension.task or extension.document)


def refuse(request: HttpRequest, pk: int) -> HttpResponse:
    extension = get_object_or_404(visible_extensions(current_user(request)), pk=pk)
    if request.method != "POST":
        extensions.require_decider(current_user(request), extension)
    context = {"title": _("Refuse the extension"), "document": extension.document, "task": extension.task}
    form = own.CommentForm(posted(request))
    return _form_page(request, form, extensions.refuse_extension, extension, extension=extension, **context)
