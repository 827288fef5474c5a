from dms.documents.permissions import can_change_files, can_manage
from dms.files.models import Attachment
from dms.people.models import User


def can_remove(user: User, attachment: Attachment) -> bool:
    document = attachment.document
    if attachment.is_frozen:
        return False
    return can_change_files(user, document) and (can_manage(user, document) or attachment.added_by_id == user.pk)
