"""A place in a draft that its author must fill in: ⟦date⟧. Nobody types these brackets by chance."""

import re

BLANK = re.compile(r"⟦[^⟦⟧\n]{0,200}⟧|[⟦⟧]")


def blank(label: str) -> str:
    return f"⟦{label}⟧"


def blanks_in(text: str) -> list[str]:
    """Half of a blank counts too."""
    return BLANK.findall(text)
