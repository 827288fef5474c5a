"""Matching the access table's addresses with the schema's paths."""

import re


def parameters_in(path, template):
    """The values that `path` gives to the template's parameters, or None if it does not fit."""
    found = re.fullmatch(re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^/]+)", re.escape(template)), path)
    return found and found.groupdict()


def template_of(path, templates):
    """The most literal of the templates that fit."""
    fitting = (template for template in templates if parameters_in(path, template) is not None)
    return min(fitting, key=lambda template: template.count("{"), default=None)
