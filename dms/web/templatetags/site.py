from functools import cache

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

from dms.web.slots import templates_of
from dms.web.tables import Table

register = template.Library()


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str) -> SafeString:
    assert context.template is not None
    engine = context.template.engine
    return mark_safe("".join(engine.get_template(path).render(context) for path in templates_of(name)))


@register.filter
def grouped(count: int) -> str:
    return f"{count:,}".replace(",", "\N{NARROW NO-BREAK SPACE}")


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """One of the icons at lucide.dev."""
    return mark_safe(lucide(name, size=18, aria_hidden="true", **{"class": "icon"}))


@register.simple_tag
def nav_link(route: str, label: str, icon_name: str = "") -> SafeString:
    return format_html('<a href="{}">{}{}</a>', _address(route), icon_name and icon(icon_name), label)


@cache
def _address(route: str) -> str:
    """Every page draws the whole menu."""
    return reverse(route)


@register.simple_tag(takes_context=True)
def table(context: template.Context, table: Table) -> SafeString:
    assert context.template is not None
    page = table.current_page()
    rows, footer = table.render_rows(page.rows, context), table.render_rows(table.footer, context, boxes=False)
    with context.push(table=table, page=page, rows=rows, footer=footer):
        return context.template.engine.get_template("web/table.html").render(context)
