"""Merging two entries of one employee or unit, as an import of an old journal often leaves."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import F, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.control.actions import keep_former_units
from dms.db.transaction import change
from dms.documents.models import Document, DraftExecutor, Participant
from dms.documents.signals import merge_requested
from dms.documents.visibility import visible_to
from dms.history.actions import Action
from dms.people.actions.directories import check_entry, entry_renamed
from dms.people.models import FormerName, Party, Role, Substitution, User
from dms.people.permissions import own_parties, require_role
from dms.resolutions.models import Task
from dms.staffing.signals import parties_merged

MERGED = Action("employee.merged", gettext_lazy("Employees or units merged"))
MOVED = Action("document.party_merged", gettext_lazy("An employee or a unit was merged with another"))

NAMED_CARDS = 5


@change()
def merge_parties(actor: User, extra: Party, survivor: Party) -> None:
    """Move all that names `extra` to `survivor`, which also takes the details that it lacks.

    The extra entry goes. Its name is kept, so that a later import of it finds the survivor.
    """
    require_role(actor, Role.ADMIN)
    merge_requested.send(Party)
    stored = Party.objects.in_bulk([extra.pk, survivor.pk])
    if len(stored) < 2:
        raise ValidationError({"into": _("Choose another employee or unit.")})
    extra, survivor = stored[extra.pk], stored[survivor.pk]
    _check_entries(actor, extra, survivor)
    _check_shared_work(actor, extra, survivor)

    named = Q(registrar=extra) | Q(operator=extra) | Q(department=extra) | Q(subject=extra)
    for rows in (Participant.objects.filter(party=extra), Task.objects.filter(appointed=extra)):
        named |= Q(pk__in=rows.values("document"))
    MOVED.record_each(actor, Document.objects.filter(named))
    Document.objects.filter(named).update(version=F("version") + 1)
    keep_former_units(extra, survivor)
    _take_details(extra, survivor)
    _drop_repeats(extra, survivor)
    # Every table that refers to a party, so that one added later is not forgotten.
    relation: Any
    for relation in Party._meta.get_fields(include_hidden=True):
        if relation.auto_created and not relation.concrete:
            field = relation.field.name
            relation.related_model._base_manager.filter(**{field: extra}).update(**{field: survivor})
    check_entry(Party.objects.get(pk=survivor.pk))
    FormerName.objects.create(party=survivor, name=extra.name, external_id=extra.external_id)
    MERGED.record(actor, extra=extra.pk, survivor=survivor.pk, note=f"{extra} → {survivor}")
    extra.delete()
    parties_merged.send(Party, actor=actor)
    entry_renamed.send(Party, entry=survivor)


def _check_entries(actor: User, extra: Party, survivor: Party) -> None:
    # Refused whether or not there are restricted cards, so that the refusal tells nothing.
    if own_parties(actor) & {extra.pk, survivor.pk}:
        raise ValidationError(_("Another administrator must merge your own entry: a merge opens restricted cards."))
    if extra.left_on:
        raise ValidationError({"extra": _("An employee who has left must be the entry that stays.")})
    is_in_use = extra.logins.exists() or extra.members.exists() or extra.managed.exists()
    if extra.is_unit != survivor.is_unit and is_in_use:
        raise ValidationError({"into": _("One of these is a unit and the other is not.")})
    if survivor.left_on and (is_in_use or extra.tasks.filter(state__in=Task.UNFINISHED).exists()):
        message = _("This employee has left, and the extra entry still has tasks, a login or subordinates.")
        raise ValidationError({"into": message})


def _check_shared_work(actor: User, extra: Party, survivor: Party) -> None:
    """As one, they would hold two tasks on a card, accept their own work, or handle a complaint about themselves."""
    live, clashing = Task.objects.filter(Task.LIVE_WORK), Q(pk__in=[])
    for one, other in ((extra, survivor), (survivor, extra)):
        beside = Q(document__in=live.filter(appointed=other).values("document"))
        clashing |= Q(appointed=one) & (beside | Q(author=other) | Q(document__subject=other))
        clashing |= Q(author=one, document__subject=other)
    if live.filter(clashing).exists():
        seen = visible_to(actor).filter(pk__in=live.filter(clashing).values("document")).order_by("id")[:NAMED_CARDS]
        message = _("Both have a part in the same unfinished work. Finish, reassign or cancel it first.")
        raise ValidationError(f"{message} {', '.join(map(str, seen))}".strip())


def _take_details(extra: Party, survivor: Party) -> None:
    for link in ("unit_id", "manager_id"):
        above = (getattr(one, link) for one in (survivor, extra))
        setattr(survivor, link, next((pk for pk in above if pk not in (None, extra.pk, survivor.pk)), None))
    survivor.position = survivor.position or extra.position
    survivor.phone = survivor.phone or extra.phone
    survivor.save()


def _drop_repeats(extra: Party, survivor: Party) -> None:
    for reason in Participant.Reason:
        theirs = Participant.objects.filter(party=survivor, reason=reason).values("document")
        Participant.objects.filter(party=extra, reason=reason, document__in=theirs).delete()
    chosen = DraftExecutor.objects.filter(party=survivor).values("document")
    DraftExecutor.objects.filter(party=extra, document__in=chosen).delete()
    Substitution.objects.filter(absent__in=[extra, survivor], substitute__in=[extra, survivor]).delete()
