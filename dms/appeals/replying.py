"""Asking for an appeal's results on the page that sends its reply."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from dms.appeals.forms.cards import ResultsForm
from dms.documents.actions.corrections import set_results
from dms.documents.models import Document
from dms.outgoing.selectors.dispatch import answered_appeals
from dms.people.permissions import current_user
from dms.web.forms import posted


def results_forms(request: HttpRequest, letters: Iterable[Document]) -> list[ResultsForm]:
    """For the pages that dispatch: one for each appeal that these letters answer."""
    user = current_user(request)
    appeals = dict.fromkeys(appeal for letter in letters for appeal in answered_appeals(user, letter))
    return [ResultsForm(appeal, posted(request), sending=True) for appeal in appeals]


def on_dispatch_form_saved(sender: Any, request: HttpRequest, letter: Document, **signal: Any) -> None:
    for form in results_forms(request, [letter]):
        if not form.is_valid():
            raise ValidationError(_("Give the result of each question of appeal %(number)s.") % {"number": form.appeal})
        set_results(current_user(request), form.appeal, form.results())
