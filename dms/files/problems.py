"""Why a file's text was not read, or not all of it, in words."""

from collections import defaultdict
from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from dms.text.files import limits
from dms.text.files.results import Gap, Problem

MEGABYTE = 2**20
MOST_NAMED = 20

EXPLANATIONS = {
    Problem.NO_TEXT: _("There is no text in it."),
    Problem.UNKNOWN_FORMAT: _("Text is not read from files of this format."),
    Problem.DAMAGED: _("The file is damaged."),
    Problem.PASSWORD: _("The file is encrypted or protected by a password."),
    Problem.EMBEDDED_OBJECT: _("An embedded object, linked file or dynamic form was not read."),
    Problem.SIGNATURE: _("This is an electronic signature, which has no text. Attach the signed file too."),
    Problem.GARBLED: _("The text is in a wrong encoding and could not be restored."),
    Problem.ILLEGIBLE: _("The text could not be made out: it may be handwriting, a photo or a poor scan."),
    Problem.MISSING: _("The file is missing from the server's disk. Attach it again, or ask the admin to restore it."),
    Problem.NO_OCR: _("Scans and photos need Tesseract with Russian, which is not installed on the server."),
    Problem.PAGES: _("It has more than %(pages)d pages."),
    Problem.UNPACKED_SIZE: _("It unpacks to more than %(unpacked)d MB or %(members)d files."),
    Problem.PIXELS: _("The picture is larger than %(megapixels)d megapixels."),
    Problem.CHARACTERS: _("Only the first %(characters)d characters were read."),
    Problem.NESTING: _("It has files nested more than %(depth)d deep."),
    Problem.MEMORY: _("Reading it needs more than %(memory)d MB of memory."),
    Problem.TIME: _("Reading was stopped after %(minutes)d minutes."),
}
LIMITS = {
    "pages": limits.MOST_PAGES,
    "unpacked": limits.MOST_UNPACKED_BYTES // MEGABYTE,
    "members": limits.MOST_MEMBERS,
    "megapixels": limits.MOST_PIXELS // 10**6,
    "characters": limits.MOST_CHARACTERS,
    "depth": limits.DEEPEST_NESTING,
    "memory": limits.MOST_MEMORY_BYTES // MEGABYTE,
    "minutes": limits.MOST_SECONDS // 60,
}


def explain(gaps: Iterable[Gap]) -> str:
    """Each problem once, after the files and pages that have it."""
    places = defaultdict(list)
    for gap in gaps:
        places[gap.problem].append(_place(gap))
    return " ".join(_sentence(Problem(problem), [*filter(None, dict.fromkeys(at))]) for problem, at in places.items())


def _place(gap: Gap) -> str:
    name = _("“%(name)s”") % {"name": gap.name} if gap.name else ""
    page = _("p. %(number)d") % {"number": gap.page} if gap.page else ""
    return f"{name} {page}".strip()


def _sentence(problem: Problem, places: list[str]) -> str:
    reason = str(EXPLANATIONS[problem]) % LIMITS
    if len(places) > MOST_NAMED:
        places[MOST_NAMED:] = [_("and %(count)d more") % {"count": len(places) - MOST_NAMED}]
    return f"{', '.join(places)}: {reason[0].lower()}{reason[1:]}" if places else reason
