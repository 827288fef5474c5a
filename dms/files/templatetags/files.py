from typing import Any

from django import template
from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from dms.documents.models import Document
from dms.documents.permissions import can_change_files
from dms.files.letters import form_proposals
from dms.files.models import Content
from dms.files.problems import explain
from dms.files.selectors import current_files, form_uploads
from dms.files.storage import path_of, too_large_message
from dms.files.texts import contents_with
from dms.people.permissions import current_user
from dms.text.files.results import Gap, Problem
from dms.text.highlighting import Highlighter
from dms.text.query import parse

register = template.Library()
register.simple_tag(form_uploads)
register.simple_tag(can_change_files)

# As much of a dropped file as the form shows, and sends for suggestions at each keystroke.
FORM_CHARACTERS = 20_000


@register.simple_tag
def card_files(document: Document) -> dict[str, Any]:
    current = current_files(document.pk)
    return {"current": current, "reading": any(file.content.state == Content.State.WAITING for file in current)}


@register.simple_tag(takes_context=True)
def viewer_tabs(context: template.RequestContext, document: Document) -> dict[str, Any]:
    """The card's files, and the one to open: the first with the words searched for. None stands for the typed text."""
    query = parse(context.request.GET.get("q", ""))
    files = sorted(current_files(document.pk), key=lambda file: file.content.problem == Problem.SIGNATURE)
    found = contents_with(query, [file.content_id for file in files])
    hits = [file for file in files if file.content_id in found]
    typed = marked(context, document.body.text)
    opened = hits[0] if hits else files[0] if files and "<mark>" not in typed else None
    return {"files": files, "hits": hits, "opened": opened, "typed": typed}


@register.simple_tag(takes_context=True)
def marked(context: template.RequestContext, text: str) -> SafeString:
    """The text with the words of the page's `q` marked."""
    return mark_safe(Highlighter(parse(context.request.GET.get("q", ""))).whole(text))


@register.simple_tag
def missing_notice(content: Content) -> str:
    return "" if path_of(content.sha256).exists() else explain([Gap(Problem.MISSING)])


@register.simple_tag(takes_context=True)
def form_reading(context: template.RequestContext, content: Content) -> dict[str, Any]:
    """A dropped file's text, and what it proposes for each of the form's fields."""
    proposals = form_proposals(current_user(context.request), content)
    return {"text": content.text(FORM_CHARACTERS), "proposals": proposals}


@register.simple_tag
def size_limit() -> str:
    """Attributes by which the browser refuses a file before sending it."""
    return format_html(
        'data-limit="{}" data-too-large="{}" data-failed="{}"',
        str(settings.MAX_FILE_BYTES),
        too_large_message(),
        _("The file could not be sent. Try again."),
    )
