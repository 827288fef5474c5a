"""Files dropped on the registration form: kept for their owner until the form is saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.http import HttpRequest
from django.utils.translation import gettext as _

from dms.files.actions.attachments import store_file
from dms.files.models import Content, Upload
from dms.files.selectors import form_uploads
from dms.files.storage import file_name
from dms.people.models import User


def keep_upload(actor: User, name: str, file: "File[Any]") -> Upload:
    name = file_name(name)
    return Upload.objects.create(owner=actor, name=name, content=store_file(actor, name, file))


@contextmanager
def claimed_uploads(request: HttpRequest) -> Iterator[list[tuple[str, Content]]]:
    """The posted form's files as (name, content). Once the block has put them on a card, they are uploads no more."""
    uploads = form_uploads(request)
    if len(uploads) < len(set(request.POST.getlist("uploads"))):
        raise ValidationError(_("A file that was added to this form is no longer kept. Add it again."))
    yield [(upload.name, upload.content) for upload in uploads]
    Upload.objects.filter(pk__in=[upload.pk for upload in uploads]).delete()
