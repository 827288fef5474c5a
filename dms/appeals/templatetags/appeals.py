from typing import Any

from django import template

from dms.appeals import permissions
from dms.appeals.overview import overview_of
from dms.appeals.replying import results_forms
from dms.appeals.selectors import open_questions
from dms.documents.models import Document
from dms.documents.permissions import can_set_results
from dms.people.models import User

register = template.Library()
register.simple_tag(results_forms)
register.filter(permissions.can_report)


@register.inclusion_tag("appeals/panel.html", takes_context=True)
def appeal_panel(context: template.Context, user: User, appeal: Document) -> dict[str, Any]:
    overview, in_force = overview_of(user, appeal), appeal.in_force
    has_questions = bool(open_questions(appeal)) if overview.decisions else True
    return {
        "csrf_token": context.get("csrf_token"),
        "appeal": appeal,
        "overview": overview,
        "source": overview.particulars,
        "is_undecided": appeal.state == Document.State.OPEN and has_questions,
        "can_forward": in_force and permissions.can_forward(user, appeal),
        "can_decide": in_force and can_set_results(user, appeal),
        "can_edit": in_force and permissions.can_edit_particulars(user, appeal),
    }
