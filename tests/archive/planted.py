"""The planted word, and the search for it in all that Dyak stores."""

import base64
import json
import os
import re
import subprocess
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from django.conf import settings
from django.db import connection

from dms.jobs.kinds import unwatched
from dms.operations.actions.backup import back_up

# The stem is in every form of the word, and in its lemma. The Latin word is for what keeps no Cyrillic as it is.
WORDS, STEMS = "выхухолями quokkaberry", ("ыхухол", "uokkaberr")
# FTS5 keeps only the part of a term that differs from the one before it, hence the stems' missing first letters.
SIGNS = [
    sign
    for stem in STEMS
    for sign in (stem.encode(), stem.encode("utf-32-le"), stem.encode("utf-16-le"), json.dumps(stem)[1:-1].encode())
]


def has_word(data):
    if is_zipfile(BytesIO(data)):
        with ZipFile(BytesIO(data)) as archive:
            return any(has_word(archive.read(name)) for name in archive.namelist())
    if b"Content-Transfer-Encoding: base64" in data:
        data += b"".join(
            base64.b64decode(line) for line in re.findall(rb"(?m)^(?:[\w+/]{4})+(?:[\w+/]{2,3}=+)?\r?$", data)
        )
    return any(sign in data for sign in SIGNS)


def database_files():
    if connection.vendor == "sqlite":
        name = connection.settings_dict["NAME"]
        # Read by another process: closing a file drops the locks that this one holds on it.
        for path in filter(os.path.exists, [name, f"{name}-wal"]):
            yield Path(path).name, subprocess.check_output(["cat", path])
        return
    with connection.cursor() as cursor:
        cursor.execute("CHECKPOINT")
        cursor.execute(
            "SELECT relname, pg_read_binary_file(pg_relation_filepath(oid)) FROM pg_class "
            "WHERE pg_relation_filepath(oid) IS NOT NULL AND NOT relisshared AND relpersistence = 'p'"
        )
        yield from ((name, bytes(data)) for name, data in cursor.fetchall())


def places_with_word(tmp_path):
    """Of the home folder, the database's own files and a new backup."""
    back_up(tmp_path / "backup.zip", unwatched)
    files = [
        (str(path.relative_to(settings.HOME)), path.read_bytes()) for path in settings.HOME.rglob("*") if path.is_file()
    ]
    with ZipFile(tmp_path / "backup.zip") as backup:
        files += [(f"backup/{name}", backup.read(name)) for name in backup.namelist()]
    files += [(f"database/{name}", data) for name, data in database_files()]
    return {name for name, data in files if has_word(data)}
