from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from dms.exchange.actions import receive_upload, start_upload, uploads_of
from dms.exchange.exporter.download import journal_download
from dms.exchange.forms import PreviewForm, UploadForm
from dms.exchange.options import ImportOptions
from dms.people.permissions import current_user
from dms.web.forms import refusals_shown_on
from dms.web.paging import page_of


@require_http_methods(["GET", "HEAD", "POST"])
def import_page(request: HttpRequest) -> HttpResponse:
    uploads = uploads_of(current_user(request))
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_shown_on(form):
            options = ImportOptions(rubric_list=form.cleaned_data["rubric_list"])
            return redirect(receive_upload(current_user(request), form.cleaned_data["file"], options))
    return render(request, "exchange/import.html", {"form": form, "page": page_of(uploads, request.GET.get("cursor"))})


@require_http_methods(["GET", "HEAD", "POST"])
def upload_page(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(uploads_of(current_user(request)), pk=pk)
    form = PreviewForm(request.POST if request.method == "POST" else None, upload)
    if form.is_valid():
        with refusals_shown_on(form):
            dry_run = "import" not in request.POST
            return redirect(start_upload(current_user(request), upload, form.chosen_options(), dry_run=dry_run))
    return render(request, "exchange/upload.html", {"upload": upload, "report": upload.report, "form": form})


@require_safe
def export(request: HttpRequest, suffix: str) -> FileResponse:
    return journal_download(request, suffix, for_excel=True)
