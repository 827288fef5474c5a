"""The nightly backup."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.jobs.children import start_child
from dms.jobs.kinds import Progress
from dms.jobs.queue import is_night

PATTERN = "dyak-????-??-??-??????.zip"
# A machine that is switched off at night still gets its backups.
LATE_AFTER = timedelta(hours=36)


def _saved(folder: Path) -> list[Path]:
    """Oldest first. Other files in the folder are not Dyak's to remove."""
    return sorted(folder.glob(PATTERN))


def backup_is_due() -> bool:
    if settings.BACKUP_FOLDER is None:
        return False
    newest = max((path.stat().st_mtime for path in _saved(settings.BACKUP_FOLDER)), default=0)
    return is_night() or timezone.now().timestamp() - newest > LATE_AFTER.total_seconds()


def scheduled_backup(progress: Progress) -> None:
    """Old backups go only after a whole new one, without faults, is on disk."""
    folder = settings.BACKUP_FOLDER
    # Not made here: a share that failed to mount would be replaced by a folder on the office's own disk.
    if folder is None or not folder.is_dir():
        raise ValidationError(_("The backup folder %(path)s does not exist.") % {"path": folder})
    for interrupted in folder.glob(f".{PATTERN}.*"):
        interrupted.unlink()
    # The command also saves the data of add-ons that are switched off.
    with start_child("backup", str(folder / f"dyak-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip")) as child:
        if child.wait():
            raise ValidationError(_("The backup failed or found damaged files. The worker's log says why."))
    for old in _saved(folder)[: -settings.BACKUPS_KEPT]:
        old.unlink()
