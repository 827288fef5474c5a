from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from dms.web.slots import templates_of

register = template.Library()


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str) -> SafeString:
    assert context.template is not None
    engine = context.template.engine
    return mark_safe("".join(engine.get_template(path).render(context) for path in templates_of(name)))


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, route: str, label: str) -> SafeString:
    url = reverse(route)
    current = "page" if context.request.path == url else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)
