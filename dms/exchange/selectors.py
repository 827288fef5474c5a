from django.db.models import QuerySet

from dms.documents.models import Batch
from dms.exchange.models import PendingUpdate, Upload
from dms.people.models import Role, User
from dms.people.permissions import require_role


def uploads_of(user: User) -> QuerySet[Upload]:
    return Upload.objects.filter(owner=require_role(user, Role.ADMIN)).select_related("job")


def has_unfinished_import() -> bool:
    """One is running, or has left something to be removed or completed."""
    return Batch.objects.filter(published=False).exists() or PendingUpdate.objects.exists()
