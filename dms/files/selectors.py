from contextlib import suppress
from uuid import UUID

from django.db.models import CASCADE, Exists, OuterRef, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from dms.db.prepared import prepared
from dms.db.relations import relations_to
from dms.db.request_cache import request_cached
from dms.documents.models import Document
from dms.documents.visibility import can_see
from dms.files.models import Attachment, Content, Upload
from dms.people.models import User
from dms.people.permissions import current_user


def files_of(document: Document) -> QuerySet[Attachment]:
    """Every version on a card that the caller has already found visible."""
    return Attachment.objects.filter(document=document, removed=False).select_related("content", "added_by__party")


@request_cached
@prepared
def current_files(document: Document) -> QuerySet[Attachment]:
    """Called with the id of a card that is already found visible."""
    return files_of(document).filter(current=True)


def visible_file(user: User, pk: int, **where: int) -> Attachment:
    files = Attachment.objects.select_related("content", "document", "added_by__party")
    attachment = get_object_or_404(files, pk=pk, removed=False, **where)
    if not can_see(user, attachment.document):
        raise Http404("No Attachment matches the given query.")
    return attachment


def uploads_of(user: User) -> QuerySet[Upload]:
    return Upload.objects.filter(owner=user).select_related("content")


def form_uploads(request: HttpRequest) -> list[Upload]:
    """The user's uploads that the posted form names."""
    ids = []
    for posted in request.POST.getlist("uploads"):
        with suppress(ValueError):
            ids.append(UUID(posted))
    return list(uploads_of(current_user(request)).filter(pk__in=ids))


def unneeded_contents() -> QuerySet[Content]:
    """Whatever keeps a file, in any part, has a key to it that does not cascade."""
    contents = Content.objects.all()
    for key in relations_to(Content):
        if key.remote_field.on_delete is not CASCADE:
            contents = contents.filter(~Exists(key.model._base_manager.filter(**{key.name: OuterRef("pk")})))
    return contents
