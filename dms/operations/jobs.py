"""The nightly backup."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.history.models import Event
from dms.jobs.children import start_child
from dms.jobs.kinds import Progress
from dms.jobs.queue import is_night
from dms.operations.actions.backup import BACKED_UP

PATTERN = "dyak-????-??-??-??????.zip"
# A machine that is switched off at night still gets its backups.
LATE_AFTER = timedelta(hours=36)


def backup_is_due() -> bool:
    if settings.BACKUP_FOLDER is None:
        return False
    newest = max((path.stat().st_mtime for path in settings.BACKUP_FOLDER.glob(PATTERN)), default=0)
    return is_night() or timezone.now().timestamp() - newest > LATE_AFTER.total_seconds()


def scheduled_backup(progress: Progress) -> None:
    folder = settings.BACKUP_FOLDER
    # Not made here: a share that failed to mount would be replaced by a folder on the office's own disk.
    if folder is None or not folder.is_dir():
        raise ValidationError(_("The backup folder %(path)s does not exist.") % {"path": folder})
    for interrupted in folder.glob(f".{PATTERN}.*"):
        interrupted.unlink()
    # The command also saves the data of add-ons that are switched off.
    with start_child("backup", str(folder / f"dyak-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip")) as child:
        failed = child.wait()
    rotate(folder)
    if failed:
        raise ValidationError(_("The backup failed or found damaged files. The worker's log says why."))


def rotate(folder: Path) -> None:
    """A backup goes once enough newer ones are there. One with damaged files never displaces a sound one.

    The history says which are this office's, and their order. Going by names, an empty office set up on a new disk
    would remove the lost one's backups, and a clock once set wrong would have each new backup removed.
    """
    present = {str(path.resolve()): path for path in folder.glob(PATTERN)}
    newer = newer_sound = 0
    for made in Event.objects.filter(action=BACKED_UP.code).order_by("-id").values_list("details", flat=True):
        if path := present.pop(made["note"], None):
            if (newer if made["faults"] else newer_sound) >= settings.BACKUPS_KEPT:
                path.unlink()
            newer += 1
            newer_sound += not made["faults"]
