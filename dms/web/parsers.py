from typing import Any

from django.utils.translation import gettext as _
from rest_framework import exceptions, parsers

DEEPEST = 32


class JSONParser(parsers.JSONParser):
    """Refuses nesting that would exhaust the stack, here or in whatever walks the body later."""

    def parse(self, *args: Any, **kwargs: Any) -> Any:
        refusal = exceptions.ParseError(_("The JSON is nested more than %(limit)d deep.") % {"limit": DEEPEST})
        try:
            body = super().parse(*args, **kwargs)
        except RecursionError:
            raise refusal from None
        level: list[Any] = [body]
        for _depth in range(DEEPEST):
            level = [inner for outer in level for inner in _children(outer) if isinstance(inner, dict | list)]
        if level:
            raise refusal
        return body


def _children(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
