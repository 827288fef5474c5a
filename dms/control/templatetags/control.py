from typing import Any

from django import template

from dms.control.dashboard import first_steps, panels_for
from dms.people.models import User
from dms.people.permissions import substitutions_on

register = template.Library()


@register.inclusion_tag("control/start.html")
def start_page(user: User) -> dict[str, Any]:
    panels = panels_for(user)
    return {
        "steps": first_steps(user),
        "standing_in": substitutions_on().filter(substitute=user.party_id).select_related("absent"),
        "panels": panels,
        "previews": [panel for panel in panels if panel.count],
    }
