"""Every route of the site and the API."""

from dataclasses import dataclass

from django.urls import get_resolver


@dataclass(frozen=True)
class Route:
    name: str
    pattern: str
    view: object


def all_routes(patterns=None, prefix="", namespace=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(entry.pattern)
        if hasattr(entry, "url_patterns"):
            yield from all_routes(
                entry.url_patterns, pattern, f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            )
        else:
            yield Route(f"{namespace}{entry.name}", pattern, entry.callback)
