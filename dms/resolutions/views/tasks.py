"""The pages on which work is given, answered and extended."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.documents.models import Document
from dms.documents.visibility import visible_document
from dms.people.permissions import current_user
from dms.resolutions import forms
from dms.resolutions.actions import assignments, extensions
from dms.resolutions.actions.assignments import Item, ItemRefused
from dms.resolutions.drafts import prepared_draft
from dms.resolutions.models import Task
from dms.resolutions.permissions import TaskPermissions, require, require_resolver
from dms.resolutions.selectors import visible_extensions, visible_resolutions, visible_tasks
from dms.resolutions.steps import STEPS
from dms.resolutions.validators import MOST_EXECUTORS
from dms.web.forms import form_page, posted
from dms.web.idempotency import submit_once


def _run_once(request: HttpRequest, act: Callable[..., object], subject: Any, **fields: Any) -> None:
    def run() -> Any:
        # On a copy: a refused action may have changed its object, and the page goes on to show ours.
        act(current_user(request), type(subject).objects.get(pk=subject.pk), **fields)
        return subject

    submit_once(request, run)


def _form_page(
    request: HttpRequest,
    form_class: type[forms.DocumentForm],
    act: Callable[..., object],
    subject: object,
    title: Any,
    document: Document,
    task: Task | None = None,
    **context: Any,
) -> HttpResponse:
    """Run the action and go back to the card, or show the form with what was typed."""
    form, run = form_class(posted(request), document=document), partial(_run_once, request, act, subject)
    back = (task or document).get_absolute_url()
    return form_page(request, form, run, title, back, "resolutions/step.html", document=document, task=task, **context)


def take_step(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    task = get_object_or_404(visible_tasks(current_user(request)).select_related("document__journal"), pk=pk)
    if name not in STEPS:
        raise Http404
    step = STEPS[name]
    if request.method != "POST":
        step.rule.check(current_user(request), task)
    context = {"step": name, "report": task.reports.last(), "parent": task if name == "delegate" else task.parent}
    return _form_page(request, step.form, step.run, task, step.label, task.document, task, **context)


def _typed_items(typed: QueryDict, document: Document) -> list[dict[str, Any]]:
    """What a resolution's form held, as initial values: nothing is checked yet."""
    sent: Any = forms.ItemFormSet(typed, form_kwargs={"document": document})
    return [{field.name: field.data for field in form} for form in sent]


def write(request: HttpRequest, pk: int) -> HttpResponse:
    """`?route=` is a draft to edit: party ids, the top one first; without it, the clerk's draft is.

    `?item=` asks for the fields of one more item.
    A form posted to `?restore` is only drawn again, for someone who left the page and came back.
    """
    document = visible_document(request.user, pk)
    require_resolver(current_user(request), document)
    route = [one.strip() for one in request.GET.get("route", "").split(",")][:MOST_EXECUTORS]
    route = [one for one in route if one.isdecimal() and len(one) < 19]
    data, initial = posted(request), None
    if data is None:
        draft = None if route else prepared_draft(document)
        initial = [vars(draft.item) if draft else {"executors": route[:1], "route": route[1:]}]
    elif "restore" in request.GET:
        data, initial = None, _typed_items(request.POST, document)
    items: Any = forms.ItemFormSet(data, initial=initial, form_kwargs={"document": document})
    context = {"document": document, "parent": None, "most": assignments.MOST_ITEMS}

    if (wanted := request.GET.get("item", "")) in map(str, range(assignments.MOST_ITEMS)):
        form = forms.ItemForm(prefix=items.add_prefix(wanted), document=document)
        return render(request, "resolutions/next_item.html", {"form": form, "count": int(wanted) + 1, **context})
    if items.is_valid() and (filled := [form for form in items if form.cleaned_data]):
        try:
            _run_once(
                request, assignments.write_resolution, document, items=[Item(**one.cleaned_data) for one in filled]
            )
            return redirect(document)
        except ItemRefused as refusal:
            filled[refusal.index].add_error(None, refusal)
    return render(request, "resolutions/write.html", {"items": items, "count": len(items.forms), **context})


def slip(request: HttpRequest, pk: int) -> HttpResponse:
    resolution = get_object_or_404(visible_resolutions(current_user(request)), pk=pk)
    in_force = resolution.tasks.filter(parent=None).exclude(state__in=Task.WITHDRAWN)
    tasks = in_force.select_related("appointed", "urgency").order_by("item", "-role", "id")
    context = {"resolution": resolution, "document": resolution.document, "tasks": tasks}
    return render(request, "resolutions/slip.html", context)


def extend_document(request: HttpRequest, pk: int) -> HttpResponse:
    """A manager extends the deadline here. An executor asks their task's author instead, and a clerk asks a manager."""
    document, permissions = visible_document(request.user, pk), TaskPermissions(current_user(request))
    # Both steps take a document as well as a task.
    if permissions.can_extend(document):
        act, title = STEPS["extend"].run, _("Extend the deadline")
        return _form_page(request, forms.ExtendDocumentForm, act, document, title, document)
    require(permissions.can_ask_to_extend(document))
    task = permissions.held_tasks(document).filter(state=Task.State.OPEN).order_by("level", "-due_on").first()
    act, title = STEPS["ask-extension"].run, _("Ask to extend the deadline")
    return _form_page(request, forms.MoreTimeForm, act, task or document, title, document, task)


def _decision_page(
    request: HttpRequest, pk: int, form_class: type[forms.DocumentForm], act: Callable[..., object], title: str
) -> HttpResponse:
    extension = get_object_or_404(visible_extensions(current_user(request)), pk=pk)
    if request.method != "POST":
        extensions.require_decider(current_user(request), extension)
    return _form_page(
        request, form_class, act, extension, title, extension.document, extension.task, extension=extension
    )


@require_POST
def grant(request: HttpRequest, pk: int) -> HttpResponse:
    """The card's button posts here. The form shows only when something more is needed."""
    return _decision_page(request, pk, forms.GrantForm, extensions.grant_extension, _("Grant"))


def refuse(request: HttpRequest, pk: int) -> HttpResponse:
    return _decision_page(request, pk, forms.CommentForm, extensions.refuse_extension, _("Refuse the extension"))
