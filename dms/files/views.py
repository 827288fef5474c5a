from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from dms.documents.visibility import visible_document
from dms.files.actions.attachments import attach_file, distinct_names, remove_file
from dms.files.actions.uploads import keep_upload
from dms.files.pages.responses import pages_response, picture_response
from dms.files.permissions import can_remove
from dms.files.responses import file_response, leafed_file, opened_file
from dms.files.selectors import files_of, uploads_of, visible_file
from dms.people.permissions import current_user


def panel(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "files/card_slot.html", {"document": visible_document(request.user, pk)})


@require_POST
def attach(request: HttpRequest, pk: int) -> HttpResponse:
    document = visible_document(request.user, pk)
    files = request.FILES.getlist("file")
    for name, file in zip(distinct_names(document, [file.name or "" for file in files]), files, strict=True):
        try:
            attach_file(current_user(request), document, name, file)
        except ValidationError as refusal:
            messages.error(request, f"{file.name}: {' '.join(refusal.messages)}")
    return redirect(f"{document.get_absolute_url()}#files")


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    file = opened_file(current_user(request), pk)
    versions = files_of(file.document).filter(name=file.name).reverse()
    removable = can_remove(current_user(request), file)
    return render(request, "files/preview.html", {"file": file, "versions": versions, "removable": removable})


@require_safe
def pages(request: HttpRequest, pk: int) -> HttpResponse:
    file = leafed_file(current_user(request), pk)
    return pages_response(request, file.content, file.name, download=reverse("files:download", args=[pk]))


@require_safe
def page_picture(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    return picture_response(request, leafed_file(current_user(request), pk).content, number)


def download(request: HttpRequest, pk: int, inline: bool = False) -> FileResponse:
    file = opened_file(current_user(request), pk)
    return file_response(file.content, file.name, inline=inline)


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    file = visible_file(current_user(request), pk)
    remove_file(current_user(request), file)
    messages.success(request, _("The file “%(name)s” is removed from the card.") % {"name": file.name})
    return redirect(file.document)


@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    try:
        if "file" not in request.FILES:
            raise ValidationError(_("Choose a file."))
        file = request.FILES.getlist("file")[0]
        kept = keep_upload(current_user(request), file.name or "", file)
    except ValidationError as refusal:
        return HttpResponse(" ".join(refusal.messages), "text/plain; charset=utf-8", status=400)
    return render(request, "files/upload.html", {"upload": kept}, status=201)


def upload_reading(request: HttpRequest, pk: UUID) -> HttpResponse:
    kept = get_object_or_404(uploads_of(current_user(request)), pk=pk)
    return render(request, "files/upload_reading.html", {"upload": kept})


def upload_inline(request: HttpRequest, pk: UUID) -> FileResponse:
    kept = get_object_or_404(uploads_of(current_user(request)), pk=pk)
    return file_response(kept.content, kept.name, inline=True)
