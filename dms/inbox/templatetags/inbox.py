from django import template

from dms.inbox.permissions import can_stamp, can_use_inbox
from dms.inbox.selectors import open_count
from dms.people.models import User

register = template.Library()
register.simple_tag(can_stamp)
register.simple_tag(can_use_inbox)


@register.simple_tag
def inbox_count(user: User) -> int:
    return open_count(user)
