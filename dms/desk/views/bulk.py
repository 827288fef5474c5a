"""What is done to the rows ticked in the journal."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.desk.actions import cards
from dms.documents.bulk import bulk_page
from dms.documents.models import Document
from dms.people.models import Role
from dms.people.permissions import current_user, require_role
from dms.resolutions.actions.assignments import Item, write_resolution
from dms.resolutions.forms import ItemForm
from dms.resolutions.models import Task
from dms.web.forms import posted


class AssignForm(forms.Form):
    use_required_attribute = False

    executors = ItemForm.base_fields["executors"]
    text = ItemForm.base_fields["text"]
    due_on = ItemForm.base_fields["due_on"]


class CloseForm(forms.Form):
    reason = forms.CharField(
        label=gettext_lazy("Reason"),
        help_text=gettext_lazy("An appeal is closed without a reply only for a stated reason."),
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
    )


def assign(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    require_role(user, Role.CLERK, Role.MANAGER)

    @change()
    def give(document: Document, **item: Any) -> None:
        # On its own card a resolution may reopen a document or add to its work. Here that would be a slip.
        document.refresh_from_db()
        if document.state != Document.State.OPEN:
            raise Conflict(_("This document is not in progress."))
        if busy := document.tasks.filter(appointed__in=item["executors"], state__in=Task.UNFINISHED).first():
            raise Conflict(_("%(name)s already has this task.") % {"name": busy.appointed.name})
        write_resolution(user, document, [Item(**item)])

    return bulk_page(request, AssignForm(posted(request)), give, _("Assign executors"), submit=_("Assign"))


def close(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    require_role(user, Role.CLERK)
    return bulk_page(
        request,
        CloseForm(posted(request)),
        lambda document, reason: cards.close_card(user, document, reason),
        _("Close the documents"),
        lead=_("Their unfinished tasks are closed too."),
        submit=_("Close"),
    )
