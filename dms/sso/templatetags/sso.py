from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def has_oidc() -> bool:
    return bool(settings.OIDC_PROVIDER.host)
