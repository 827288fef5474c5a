from django import template

from dms.notices.selectors import unread_count

register = template.Library()
register.simple_tag(unread_count)
