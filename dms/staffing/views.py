from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from dms.people.models import Party, Role
from dms.people.permissions import current_user, present_parties, require_role
from dms.staffing.actions import departures, merges, substitutions
from dms.staffing.forms import HandoverForm, LeaverForm, MergeForm, SubstitutionForm
from dms.staffing.models import Departure
from dms.staffing.permissions import in_charge_of
from dms.staffing.selectors import custodian_is_needed, held_tasks, visible_substitutions
from dms.staffing.tables import DepartureTable, HandoverTable, SubstitutionTable
from dms.web.forms import form_page, posted, refusals_shown_on

# Each task that can be given to someone else is a field of the form. Any further ones go to the successor.
MOST_CHOICES = 300


def substitution_list(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = SubstitutionForm(user, request.POST or None)
    if form.is_valid():
        try:
            with refusals_shown_on(form):
                substitutions.name_substitute(user, **form.cleaned_data)
                messages.success(request, _("The substitute has been named."))
                return redirect("staffing:substitutions")
        except PermissionDenied as refusal:
            form.add_error("absent", str(refusal))
    table = SubstitutionTable(visible_substitutions(user), request)
    absent = [one.absent_id for one in table.current_page().rows]
    in_charge = set(in_charge_of(user).filter(pk__in=[0, *absent]).values_list("id", flat=True))
    context = {"form": form, "table": table, "in_charge": in_charge, "today": timezone.localdate()}
    return render(request, "staffing/substitutions.html", context)


@require_POST
def end_substitution(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    substitutions.end_substitution(user, get_object_or_404(visible_substitutions(user), pk=pk))
    messages.success(request, _("The substitution has ended."))
    return redirect("staffing:substitutions")


@require_safe
def departure_list(request: HttpRequest) -> HttpResponse:
    require_role(current_user(request), Role.ADMIN)
    form = LeaverForm(request.GET if "employee" in request.GET else None)
    if form.is_valid():
        return redirect("staffing:handover", form.cleaned_data["employee"].pk)
    table = DepartureTable(Departure.objects.select_related("employee", "successor"), request)
    context = {"form": form, "table": table, "custodian_is_needed": custodian_is_needed()}
    return render(request, "staffing/departures.html", context)


def handover(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_role(current_user(request), Role.ADMIN)
    employee = get_object_or_404(Party, pk=pk, is_unit=False)
    tasks = held_tasks(user, employee)
    form = HandoverForm(list(tasks[:MOST_CHOICES]), request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            typed = form.cleaned_data
            departures.record_leaving(user, employee, typed["successor"], typed["left_on"], form.chosen())
            messages.success(request, _("The leaving has been recorded: %(name)s.") % {"name": employee.name})
            return redirect("staffing:departures")
    context = {
        "form": form,
        "employee": employee,
        "table": HandoverTable([{"task": task, "field": field} for task, field in form.rows()]),
        "further": tasks.count() - len(form.tasks),
        "managed": present_parties().filter(manager=employee).order_by("-is_unit", "key"),
        "logins": employee.logins.filter(is_active=True),
    }
    return render(request, "staffing/handover.html", context)


@require_POST
def undo_leaving(request: HttpRequest, pk: int) -> HttpResponse:
    user = require_role(current_user(request), Role.ADMIN)
    departures.undo_leaving(user, get_object_or_404(Departure, pk=pk))
    messages.success(request, _("The leaving has been undone. API tokens and substitutions must be made anew."))
    return redirect("staffing:departures")


def merge(request: HttpRequest) -> HttpResponse:
    user = require_role(current_user(request), Role.ADMIN)

    def act(extra: Party, into: Party) -> None:
        merges.merge_parties(user, extra, into)
        messages.success(request, _("“%(extra)s” has been merged into “%(into)s”.") % {"extra": extra, "into": into})

    return form_page(
        request,
        MergeForm(posted(request), initial={"extra": request.GET.get("extra")}),
        act,
        _("Merge employees or units"),
        reverse("admin:people_party_changelist"),
        submit=_("Merge"),
        lead=_(
            "For one person or unit entered twice. All cards, tasks and logins of the extra entry move to the one "
            "that stays, and so does its access to restricted cards. This cannot be undone."
        ),
    )
