"""Failures that are the installation's, not the request's, in words that say what to mend."""

import errno
import shutil

import psycopg2
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from dms.db.locks import WriteLockTimeout, is_lock_error

LOCK_STUCK = _("Another process has held the database's write lock for too long. Try again in a minute.")
DISK_FULL = _("The server's disk is full.")
DATABASE_DOWN = _("The database is not answering.")

# With less, an upload or the next checkpoint fails.
LEAST_FREE_BYTES = 16 * 2**20


def disk_is_full() -> bool:
    return shutil.disk_usage(settings.HOME).free < LEAST_FREE_BYTES


def outage_behind(error: BaseException | None) -> str | None:
    """The outage that led to this error, if one did."""
    while error is not None:
        # SQLSTATE: 53100 is a full disk; 08, 53300 and 57P are a lost, refused or terminated connection.
        state, sqlite = getattr(error, "pgcode", None) or "", getattr(error, "sqlite_errorname", "")
        if isinstance(error, WriteLockTimeout) or is_lock_error(error):
            return str(LOCK_STUCK)
        if state == "53100" or sqlite == "SQLITE_FULL" or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT):
            return str(DISK_FULL)
        if sqlite.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
            return str(DISK_FULL if disk_is_full() else DATABASE_DOWN)
        lost = not state or state.startswith(("08", "53300", "57P"))
        if isinstance(error, psycopg2.OperationalError | psycopg2.InterfaceError) and lost:
            return str(DATABASE_DOWN)
        error = error.__cause__
    return None
