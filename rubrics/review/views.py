"""The admin's pages for the review."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from dms.db.transaction import Conflict
from dms.people.models import User
from dms.people.permissions import current_user
from dms.web.forms import form_page, refusals_shown_on
from dms.web.paging import page_of
from rubrics.models import Review, ReviewRules, Suggestion
from rubrics.permissions import require_rubric_admin
from rubrics.review import explanations
from rubrics.review.actions.apply import apply_suggestion, preview_of, undo_suggestion
from rubrics.review.actions.runs import ask_for_review, set_rules
from rubrics.review.actions.triage import (
    USUAL_POSTPONEMENT,
    dismiss_suggestion,
    edit_groups,
    move_documents,
    postpone_suggestion,
    reopen_suggestion,
)
from rubrics.review.forms import GroupsForm, MoveForm, PostponeForm, RulesForm
from rubrics.review.selectors import evidence_rows, latest_job, page_of_suggestions, suggestion_for
from rubrics.review.tables import EvidenceTable, PreviewTable, SuggestionTable
from rubrics.trends import trend_chart


def _found(request: HttpRequest, pk: int) -> Suggestion:
    return suggestion_for(current_user(request), pk)


def review(request: HttpRequest) -> HttpResponse:
    user, state = current_user(request), request.GET.get("state", Suggestion.State.OPEN)
    if request.method == "POST":
        ask_for_review(user)
        return redirect("rubrics:review")
    if state not in Suggestion.State.values:
        raise Http404
    page = page_of_suggestions(user, state, request.GET.get("cursor"))
    context = {
        "state": state,
        "states": Suggestion.State.choices,
        "review": Review.latest(),
        "job": latest_job(),
    }
    return render(request, "rubrics/review.html", {"page": page, "table": SuggestionTable(page.rows), **context})


def suggestion(request: HttpRequest, pk: int) -> HttpResponse:
    user, found = current_user(request), _found(request, pk)
    form = GroupsForm(found, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            if form.groups:
                edit_groups(user, found, form.edits(), form.cleaned_data["version"])
            return redirect("rubrics:suggestion" if "save" in request.POST else "rubrics:preview", pk)
    groups, picture = explanations.groups_of(user, found), explanations.picture_of(user, found)
    for group, fields in zip(groups, form.by_group(), strict=False):
        group["fields"] = fields
    context = {
        "suggestion": found,
        "title": explanations.headline(found),
        "explanation": explanations.explanation(found),
        "mostly_late": explanations.mostly_late(found),
        "form": form,
        "groups": groups,
        "trend": trend_chart(explanations.trend_of(user, found)),
        "picture": picture,
        "scatter": picture and explanations.picture_chart(picture),
    }
    return render(request, "rubrics/suggestion.html", context)


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    user, found = current_user(request), _found(request, pk)
    try:
        if request.method == "POST":
            apply_suggestion(user, found, GroupsForm.base_fields["version"].clean(request.POST.get("version")))
            messages.success(request, _("The change is applied, and the models are being retrained."))
            return redirect(found)
        context = {"suggestion": found, "title": explanations.headline(found), **preview_of(user, found)}
    except (ValidationError, Conflict) as refusal:
        messages.error(request, " ".join(getattr(refusal, "messages", [str(refusal)])))
        return redirect(found)
    table = PreviewTable([*context["targets"], *({"rubric": one, "retired": True} for one in context["retired"])])
    return render(request, "rubrics/preview.html", {"table": table, **context})


def evidence(request: HttpRequest, pk: int) -> HttpResponse:
    user, found = current_user(request), _found(request, pk)
    form = MoveForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            move_documents(user, found, form.cleaned_data["ids"], form.cleaned_data["group"])
            return redirect(request.get_full_path())
    groups = {str(group.pk): explanations.group_label(group) for group in found.groups.all()}
    shown = request.GET.get("group", next(iter(groups)))
    rows = evidence_rows(user, found).filter(group=int(shown) if shown in groups else None)
    page = page_of(rows, request.GET.get("cursor"), rising=True)
    context = {"suggestion": found, "title": explanations.headline(found), "groups": groups, "shown": shown}
    table = EvidenceTable([row.document for row in page.rows], selectable=found.pending and found.regroupable)
    return render(request, "rubrics/evidence.html", {"form": form, "table": table, "page": page, **context})


def postpone(request: HttpRequest, pk: int) -> HttpResponse:
    user, found = current_user(request), _found(request, pk)
    form = PostponeForm(request.POST or None, initial={"until": timezone.localdate() + USUAL_POSTPONEMENT})

    def act(**typed: object) -> None:
        postpone_suggestion(user, found, form.cleaned_data["until"])

    return form_page(request, form, act, explanations.headline(found), reverse("rubrics:review"), submit=_("Postpone"))


def _button(act: Callable[[User, Suggestion], Suggestion]) -> Callable[..., HttpResponse]:
    return require_POST(lambda request, pk: redirect(act(current_user(request), _found(request, pk))))


dismiss = _button(dismiss_suggestion)
reopen = _button(reopen_suggestion)
undo = _button(undo_suggestion)


def rules(request: HttpRequest) -> HttpResponse:
    user = require_rubric_admin(current_user(request))
    form = RulesForm(request.POST or None, instance=ReviewRules.current())
    back = reverse("rubrics:review")
    return form_page(request, form, lambda **values: set_rules(user, values), _("Costs and thresholds"), back)
