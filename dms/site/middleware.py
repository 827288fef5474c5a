from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from dms.site.views import plain_refusal
from dms.web.middleware import Responder


def refuse_oversized(get_response: Responder) -> Responder:
    """Answers from the stated length alone, before anything parses the body."""

    def respond(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > settings.MAX_FILE_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            reason = _("This is too large. Send at most %(limit)d MB of files at a time.")
            return plain_refusal(request, reason % {"limit": settings.MAX_FILE_BYTES // 2**20}, status=413)
        return get_response(request)

    return respond
