from django.utils.translation import gettext as _

from dms.db.transaction import Conflict
from dms.exchange.selectors import has_unfinished_import


def require_no_import(**signal: object) -> None:
    """An import holds the ids of cards and directory entries, so none may be merged away or undone under it."""
    if has_unfinished_import():
        raise Conflict(_("An import is under way. Try again when it has finished."))
