"""The words that people attach to a change."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.resolutions.models import LONGEST_NOTE
from dms.text.names import clean


def note(typed: str, field: str, *, required: bool = True) -> str:
    text = clean(typed)
    if required and not text:
        raise ValidationError({field: _("This field is required.")})
    if len(text) > LONGEST_NOTE:
        raise ValidationError({field: _("Keep it within %(limit)d characters.") % {"limit": LONGEST_NOTE}})
    return text
