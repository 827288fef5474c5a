"""Asking for an appeal's results on the page that sends its reply."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from dms.appeals.forms.cards import ResultsForm
from dms.desk.actions.replies import answered_by
from dms.documents.actions.corrections import set_results
from dms.documents.models import Document
from dms.documents.permissions import can_set_results
from dms.documents.visibility import can_see
from dms.people.permissions import current_user
from dms.web.forms import posted


def results_forms(request: HttpRequest, letter: Document) -> list[ResultsForm]:
    """For the dispatch page: one for each appeal that this letter answers."""
    user = current_user(request)
    appeals = [one for one in answered_by(letter) if one.in_force and can_set_results(user, one) and can_see(user, one)]
    return [ResultsForm(appeal, posted(request), sending=True) for appeal in appeals]


def on_dispatch_form_saved(sender: Any, request: HttpRequest, letter: Document, **signal: Any) -> None:
    for form in results_forms(request, letter):
        if not form.is_valid():
            raise ValidationError(_("Give the result of each question of appeal %(number)s.") % {"number": form.appeal})
        set_results(current_user(request), form.appeal, form.results())
