from django import template
from django.utils.safestring import mark_safe

from dms.text.highlighting import Highlighter

register = template.Library()


@register.filter
def marked(text: str, highlighter: Highlighter | None) -> str:
    return mark_safe(highlighter.whole(text)) if highlighter else text


@register.filter
def grouped(count: int) -> str:
    return f"{count:,}".replace(",", "\N{NARROW NO-BREAK SPACE}")
