"""Changes to directories: staff, correspondents, kinds, rubrics, journals and the like."""

from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import ForeignKey, Model, ProtectedError
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.people.models import Correspondent, Role, User
from dms.people.named import Named
from dms.people.permissions import require_role
from dms.text.names import fold, one_line

ENTRY_SAVED = Action("directory.saved", gettext_lazy("Directory entry saved"))
ENTRY_DELETED = Action("directory.deleted", gettext_lazy("Directory entry deleted"))

# Sent with `entry` inside the transaction, for parts that keep a copy of names and addresses.
entry_renamed = Signal()

M = TypeVar("M", bound=Model)


def require_keeper_of(actor: User, directory: type[Model]) -> None:
    require_role(actor, Role.ADMIN, *([Role.CLERK] if directory is Correspondent else []))


def _values(entry: Model | None) -> dict[str, Any]:
    fields = [field for field in entry._meta.fields if field.editable and not field.primary_key] if entry else []
    return {field.name: field.value_from_object(entry) for field in fields if entry}


def check_entry(entry: Model) -> None:
    """The rules that every directory shares: one entry to a name, and no loops in a hierarchy."""
    entries = type(entry)._default_manager
    if isinstance(entry, Named) and not entry.namesakes_allowed:
        namesakes = entries.filter(key=fold(entry.name)).exclude(pk=entry.pk)
        if hasattr(entry, "parent_id"):
            namesakes = namesakes.filter(parent=entry.parent_id)
        if namesakes.exists():
            raise ValidationError({"name": _("An entry with this name already exists.")})
    for field in entry._meta.fields:
        if entry.pk and isinstance(field, ForeignKey) and field.related_model is type(entry):
            above, seen = getattr(entry, field.name), {entry.pk}
            while above and above.pk not in seen:
                seen.add(above.pk)
                above = getattr(above, field.name)
            if above and above.pk == entry.pk:
                raise ValidationError({field.name: _("An entry cannot be placed under itself.")})


def mark_handed_out(actor: User, login: User) -> None:
    """A step of other changes. Commands do not count: whoever runs them has the database anyway."""
    if not actor.is_operator:
        login.handed_out_at = timezone.now()
        login.save(update_fields=["handed_out_at"])


@change()
def save_entry(actor: User, entry: M) -> M:
    require_keeper_of(actor, type(entry))
    if isinstance(entry, Named):
        entry.name = one_line(entry.name)
    entry.full_clean(exclude=[field.name for field in entry._meta.fields if not field.editable])
    check_entry(entry)
    before = _values(type(entry)._default_manager.filter(pk=entry.pk).first() if entry.pk else None)
    entry.save()
    changes = {name: [before.get(name), new] for name, new in _values(entry).items() if before.get(name) != new}
    if isinstance(entry, User) and changes.keys() & {"password", "role", "party", "is_active"}:
        mark_handed_out(actor, entry)
    if "password" in changes:
        changes["password"] = ["", ""]
    ENTRY_SAVED.record(actor, directory=entry._meta.label_lower, id=entry.pk, note=str(entry), changes=changes)
    if before and changes.keys() & {"name", "address"}:
        entry_renamed.send(type(entry), entry=entry)
    return entry


@change()
def delete_entry(actor: User, entry: Model) -> None:
    require_role(actor, Role.ADMIN)
    if isinstance(entry, User):
        entry.require_another_admin()
    ENTRY_DELETED.record(actor, directory=entry._meta.label_lower, id=entry.pk, note=str(entry))
    try:
        entry.delete()
    except ProtectedError:
        raise ValidationError(_("This entry is in use and cannot be deleted.")) from None
