"""The folder that holds an installation's data."""

import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock
from platformdirs import user_data_path

SETUP_SECONDS = 120


def home_path() -> Path:
    return Path(os.environ.get("DYAK_HOME") or user_data_path("dyak", appauthor=False)).expanduser().resolve()


def prepared_home() -> Path:
    home = home_path()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A folder made beforehand may be open to others. A shared one, such as /tmp, is not Dyak's to close.
    if not home.stat().st_mode & stat.S_ISVTX:
        with suppress(PermissionError):
            home.chmod(0o700)
    return home


def setup_lock(home: Path) -> BaseFileLock:
    return FileLock(home / "setup.lock", timeout=SETUP_SECONDS)


def secret_key(home: Path) -> str:
    """Generated on first use."""
    path = home / "secret-key"
    if not path.exists():
        with setup_lock(home):
            if not path.exists():
                fresh = path.with_suffix(".new")
                fresh.touch(mode=0o600)
                fresh.write_text(secrets.token_urlsafe(50))
                fresh.replace(path)
    return path.read_text().strip()
