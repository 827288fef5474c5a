"""A user's own tabs in the journal. They change nothing in the office, so they leave no history."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.people.models import User

MOST_VIEWS = 20


@change()
def save_view(user: User, name: str, query: str) -> None:
    """Saving under the same name again replaces the view."""
    if user.saved_views.exclude(name=name).count() >= MOST_VIEWS:
        raise ValidationError(_("You can keep at most %(most)d views. Delete one first.") % {"most": MOST_VIEWS})
    user.saved_views.update_or_create(name=name, defaults={"query": query})


@change()
def delete_view(user: User, pk: int) -> None:
    user.saved_views.filter(pk=pk).delete()
