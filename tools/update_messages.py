"""Bring each part's Russian catalogue up to date with its source, and fail while any message is untranslated.

Usage: update_messages.py [PART_FOLDER ...]
"""

import os
import subprocess
import sys
from pathlib import Path

from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parents[1]
APPS = [path.parent for package in ("dms", "recommender", "rubrics") for path in (ROOT / package).rglob("apps.py")]
PARTS = [*sorted(APPS), ROOT / "templates"]


def update(part: Path) -> list[str]:
    """Returns the messages that still lack a translation."""
    (part / "locale").mkdir(exist_ok=True)
    nested = [f"--ignore={other.relative_to(part)}/*" for other in PARTS if part in other.parents]
    command = [
        sys.executable,
        "-P",
        "-m",
        "django",
        "makemessages",
        "-l",
        "ru",
        "--no-location",
        "--no-obsolete",
        "-v0",
    ]
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    subprocess.run([*command, *nested], cwd=part, env=environment, check=True)
    path = part / "locale/ru/LC_MESSAGES/django.po"
    if not path.exists():
        return []
    with path.open("rb") as file:
        catalogue = read_po(file, locale="ru")
    for message in catalogue:
        if message.id and message.fuzzy:
            message.flags.discard("fuzzy")
            message.string = ("", "", "") if message.pluralizable else ""
    with path.open("wb") as file:
        file.write(HEADER.encode())
        write_po(file, catalogue, width=0, omit_header=True, sort_output=True)
    texts = {message.id: message.string if message.pluralizable else [message.string] for message in catalogue}
    return [f"{part.relative_to(ROOT)}: {source!r}" for source, forms in texts.items() if source and not all(forms[:3])]


HEADER = r"""msgid ""
msgstr ""
"Language: ru\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"
"Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\n"

"""

if __name__ == "__main__":
    parts = [Path(name).resolve() for name in sys.argv[1:]] or PARTS
    untranslated = [line for part in parts for line in update(part)]
    sys.exit("\n".join(["Untranslated:", *untranslated]) if untranslated else 0)
