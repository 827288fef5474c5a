"""Downloads of letters and envelopes, which REST shares, and the admin's letterheads."""

from functools import partial
from io import BytesIO

from django import forms
from django.core.exceptions import ValidationError
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from dms.documents.actions.access import log_access, log_accesses
from dms.documents.models import Document, Journal
from dms.documents.visibility import visible_document, visible_to
from dms.outgoing.actions.drafts import GENRES
from dms.outgoing.actions.letterheads import remove_letterhead, upload_letterhead
from dms.outgoing.forms.dispatch import EnvelopesForm
from dms.outgoing.letterheads.rendering import letter_name, letterhead_file, render_letter
from dms.outgoing.letterheads.values import PLACEHOLDERS, own_letterhead
from dms.outgoing.models import Letterhead
from dms.people.models import Role, User
from dms.people.permissions import current_user, require_role
from dms.web.forms import form_page, posted
from dms.web.tables import Column, Table

TYPES = {"docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document", "pdf": "application/pdf"}


class LetterheadForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("A DOCX with placeholders"), widget=forms.FileInput({"accept": ".docx"}))


def _download(data: bytes, name: str) -> FileResponse:
    response = FileResponse(BytesIO(data), as_attachment=True, filename=name, content_type=TYPES[name.split(".")[-1]])
    response["Cache-Control"] = "private, no-store"
    return response


def letter(request: HttpRequest, pk: int, suffix: str) -> FileResponse:
    document = visible_document(request.user, pk)
    data, name = render_letter(document, suffix), letter_name(document, suffix)
    log_access(current_user(request), document, name)
    return _download(data, name)


def envelopes(request: HttpRequest) -> FileResponse:
    from dms.outgoing.letterheads.envelopes import paper_copies, render_envelopes

    user, form = require_role(current_user(request), Role.CLERK), EnvelopesForm(request.GET)
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    ids = set(form.cleaned_data["ids"])
    letters = visible_to(user).filter(pk__in=ids, journal__type=Journal.Type.OUTGOING)
    letters = letters.exclude(state__in=Document.NOT_IN_FORCE).select_related("correspondent").order_by("id")
    if len(letters) < len(ids):
        raise ValidationError({"ids": _("Envelopes are printed only for registered outgoing letters.")})
    if not (copies := list(paper_copies(letters))):
        raise ValidationError({"ids": _("None of these letters has a recipient who gets it on paper.")})
    log_accesses(user, letters, "export")
    return _download(render_envelopes(copies, form.cleaned_data["size"] or "dl"), "Конверты.docx")


def admin_of(request: HttpRequest, genre: str) -> User:
    user = require_role(current_user(request), Role.ADMIN)
    if genre not in GENRES:
        raise Http404
    return user


def letterhead_rows() -> list[dict[str, object]]:
    own = dict(Letterhead.objects.values_list("genre", "name"))
    return [{"genre": name, "label": genre.label, "file": own.get(name)} for name, genre in GENRES.items()]


def letterheads(request: HttpRequest) -> HttpResponse:
    require_role(current_user(request), Role.ADMIN)
    columns = [
        Column("label", _("Document"), css="main"),
        Column("file", _("Letterhead"), lambda row: row["file"] or _("Standard")),
        Column("buttons", template="outgoing/letterhead_cell.html", css="buttons"),
    ]
    meanings = [Column("name", _("Placeholder"), css="main nowrap"), Column("meaning", _("What it becomes"))]
    placeholders = [{"name": "{{" + name + "}}", "meaning": meaning} for name, meaning in PLACEHOLDERS.items()]
    context = {
        "title": _("Letterheads"),
        "letterheads": Table(letterhead_rows(), columns=columns),
        "placeholders": Table(placeholders, columns=meanings),
    }
    return render(request, "outgoing/letterheads.html", context)


def download_letterhead(request: HttpRequest, genre: str) -> FileResponse:
    admin_of(request, genre)
    return _download(letterhead_file(genre, own_letterhead(genre)), f"{GENRES[genre].kind} (бланк).docx")


def upload(request: HttpRequest, genre: str) -> HttpResponse:
    act = partial(upload_letterhead, admin_of(request, genre), genre)
    form, title = LetterheadForm(posted(request), request.FILES or None), f"{_('Letterhead')}: {GENRES[genre].label}"
    return form_page(request, form, act, title, reverse("outgoing:letterheads"), submit=_("Upload"))


@require_POST
def remove(request: HttpRequest, genre: str) -> HttpResponse:
    remove_letterhead(admin_of(request, genre), genre)
    return redirect("outgoing:letterheads")
