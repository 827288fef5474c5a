"""Why a file's text was not read, or not all of it, in words."""

from django.utils.translation import gettext_lazy as _

from dms.text.files import results
from dms.text.files.results import Problem

MEGABYTE = 2**20

EXPLANATIONS = {
    Problem.NO_TEXT: _("There is no text in it."),
    Problem.UNKNOWN_FORMAT: _("Text is not read from files of this format."),
    Problem.DAMAGED: _("The file, or one inside it, is damaged."),
    Problem.PASSWORD: _("The file, or one inside it, is protected by a password."),
    Problem.EMBEDDED_OBJECT: _("A message or object embedded in this Outlook message was not read."),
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
    "pages": results.MOST_PAGES,
    "unpacked": results.MOST_UNPACKED_BYTES // MEGABYTE,
    "members": results.MOST_MEMBERS,
    "megapixels": results.MOST_PIXELS // 10**6,
    "characters": results.MOST_CHARACTERS,
    "depth": results.DEEPEST_NESTING,
    "memory": results.MOST_MEMORY_BYTES // MEGABYTE,
    "minutes": results.MOST_SECONDS // 60,
}


def explain(problem: str) -> str:
    return str(EXPLANATIONS[Problem(problem)]) % LIMITS
