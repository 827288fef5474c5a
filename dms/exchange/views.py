from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from dms.documents.search.selectors import filtered
from dms.exchange.actions import receive_upload, start_upload, undo_upload
from dms.exchange.exporter.download import journal_download
from dms.exchange.exporter.journal import count_exported
from dms.exchange.forms import PreviewForm, UploadForm
from dms.exchange.options import ImportOptions
from dms.exchange.selectors import uploads_of
from dms.exchange.tables import UploadTable, preview_tables
from dms.people.permissions import current_user
from dms.web.forms import form_page, posted, refusals_shown_on


@require_http_methods(["GET", "HEAD", "POST"])
def import_page(request: HttpRequest) -> HttpResponse:
    uploads = uploads_of(current_user(request))
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_shown_on(form):
            options = ImportOptions(rubric_list=form.cleaned_data["rubric_list"])
            return redirect(receive_upload(current_user(request), form.cleaned_data["file"], options))
    return render(request, "exchange/import.html", {"form": form, "uploads": UploadTable(uploads, request)})


@require_http_methods(["GET", "HEAD", "POST"])
def upload_page(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(uploads_of(current_user(request)), pk=pk)
    form = PreviewForm(posted(request), upload)
    if form.is_valid():
        with refusals_shown_on(form):
            options = form.chosen_options()
            if "forget" in request.POST:
                options.names, options.answers = {}, {}
            # Only what the preview has shown is imported.
            dry_run = "import" not in request.POST or options != form.options
            return redirect(start_upload(current_user(request), upload, options, dry_run=dry_run))
    context = {"upload": upload, "report": upload.report, "form": form, **preview_tables(upload, form)}
    return render(request, "exchange/upload.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def undo_page(request: HttpRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(uploads_of(current_user(request)), pk=pk)
    return form_page(
        request,
        forms.Form(posted(request)),
        lambda: undo_upload(current_user(request), upload),
        upload.name,
        upload.get_absolute_url(),
        submit=_("Undo the import"),
        lead=_(
            "The cards that this import added are removed, with the new names that nothing else uses. "
            "Its changes to cards that were already here stay."
        ),
    )


@require_safe
def export_menu(request: HttpRequest) -> HttpResponse:
    """Loaded when the menu is opened, so that the journal page does not pay for the counts."""
    return render(request, "exchange/export_choices.html", count_exported(filtered(request)))


@require_safe
def export(request: HttpRequest, suffix: str) -> FileResponse:
    return journal_download(request, suffix, for_people=True)
