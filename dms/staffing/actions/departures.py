"""Recording that an employee has left, and undoing it."""

from collections.abc import Mapping
from datetime import date

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.models import Journal
from dms.documents.validation import EARLIEST_YEAR
from dms.history.actions import Action
from dms.people.actions.directories import save_entry
from dms.people.models import ApiToken, Party, Role, Substitution, User
from dms.people.permissions import present_parties, require_role
from dms.staffing.actions.handover import hand_over_tasks, pass_on_documents, take_back
from dms.staffing.actions.substitutions import end_substitution
from dms.staffing.models import Departure
from dms.staffing.selectors import current_or_future
from dms.staffing.signals import employee_left, leaving_undone

LEFT = Action("employee.left", gettext_lazy("Employee left"))
LEAVING_UNDONE = Action("employee.leaving_undone", gettext_lazy("Leaving undone"))


@change()
def record_leaving(
    actor: User,
    employee: Party,
    successor: Party | None = None,
    left_on: date | None = None,
    tasks: Mapping[int, Party] | None = None,
) -> Departure:
    """Pass everything on to `successor`, but for the tasks that `tasks` gives to others, and shut the leaver out."""
    require_role(actor, Role.ADMIN)
    employee, left_on = Party.objects.get(pk=employee.pk), left_on or timezone.localdate()
    _check(actor, employee, successor, left_on)
    departure = Departure(employee=employee, successor=successor)
    departure.managers = _pass_on_subordinates(actor, employee, successor)
    departure.tasks = hand_over_tasks(actor, employee, successor, tasks or {})
    departure.documents = pass_on_documents(actor, employee, successor)
    if successor:
        departure.journals = _readdress(actor, Journal.objects.filter(default_addressee=employee), successor)
    for substitution in current_or_future(Substitution.objects.filter(Q(absent=employee) | Q(substitute=employee))):
        end_substitution(actor, substitution)
    departure.logins = _shut_out(employee)
    Party.objects.filter(pk=employee.pk).update(left_on=left_on)
    employee.left_on = left_on
    departure.save()
    employee_left.send(Party, actor=actor, employee=employee, successor=successor)
    LEFT.record(actor, id=employee.pk, note=str(employee), left_on=left_on, successor=successor and successor.pk)
    return departure


def _check(actor: User, employee: Party, successor: Party | None, left_on: date) -> None:
    if employee.left_on:
        raise Conflict(_("This employee has already left."))
    if employee.is_unit:
        raise ValidationError({"employee": _("Choose an employee who still works here.")})
    if employee.pk == actor.party_id:
        raise ValidationError({"employee": _("Another administrator must record your leaving.")})
    if not date(EARLIEST_YEAR, 1, 1) <= left_on <= timezone.localdate():
        raise ValidationError({"left_on": _("Give today or an earlier day: the login stops at once.")})
    if successor is None:
        return
    if successor == employee or not present_parties().filter(pk=successor.pk, is_unit=False).exists():
        raise ValidationError({"successor": _("Choose another employee who still works here.")})
    # Refused whether or not there is confidential work, so that the refusal tells nothing.
    if successor.pk == actor.party_id:
        message = _("You cannot name yourself: a successor sees the closed work of the units they take over.")
        raise ValidationError({"successor": message})


def _pass_on_subordinates(actor: User, employee: Party, successor: Party | None) -> list[list[int | None]]:
    managed = list(present_parties().filter(manager=employee).exclude(pk=successor.pk if successor else 0))
    if successor is None:
        if managed:
            raise ValidationError(
                {"successor": _("This employee heads a unit or has subordinates. Choose a successor.")}
            )
        return []
    successor = Party.objects.get(pk=successor.pk)
    above = successor.manager
    while above and above != employee:
        above = above.manager
    # A successor from among the subordinates steps up first, or they would end up under themselves.
    moves = [(successor, employee.manager_id)] if above else []
    moves += [(party, successor.pk) for party in managed]
    changed = [[party.pk, party.manager_id, manager] for party, manager in moves]
    for party, manager in moves:
        party.manager_id = manager
        save_entry(actor, party)
    return changed


def _readdress(actor: User, journals: QuerySet[Journal], addressee: Party) -> list[int]:
    for journal in journals:
        journal.default_addressee = addressee
        save_entry(actor, journal)
    return [journal.pk for journal in journals]


def _shut_out(employee: Party) -> list[int]:
    logins = list(employee.logins.filter(is_active=True).values_list("id", flat=True))
    employee.logins.update(is_active=False)
    # Tokens and sessions go for good, so that an undone leaving does not bring a lost device back in.
    ApiToken.objects.filter(user__party=employee).delete()
    keys = {str(pk) for pk in logins}
    for session in Session.objects.filter(expire_date__gt=timezone.now()) if keys else ():
        if session.get_decoded().get(SESSION_KEY) in keys:
            session.delete()
    return logins


@change()
def undo_leaving(actor: User, departure: Departure) -> None:
    """Give back the login, the subordinates and the work, as far as nobody has changed them since."""
    require_role(actor, Role.ADMIN)
    if not Departure.objects.filter(pk=departure.pk).delete()[0]:
        raise Conflict(_("This leaving has already been undone."))
    Party.objects.filter(pk=departure.employee_id).update(left_on=None)
    employee = Party.objects.get(pk=departure.employee_id)
    employee.logins.filter(pk__in=departure.logins).update(is_active=True)
    for pk, before, after in reversed(departure.managers):
        if party := Party.objects.filter(pk=pk, manager=after).first():
            party.manager = Party.objects.filter(pk=before).first()
            save_entry(actor, party)
    _readdress(
        actor, Journal.objects.filter(pk__in=departure.journals, default_addressee=departure.successor), employee
    )
    take_back(actor, employee, departure.successor, departure.tasks, departure.documents)
    leaving_undone.send(Party, actor=actor, employee=employee)
    LEAVING_UNDONE.record(actor, id=employee.pk, note=str(employee))
