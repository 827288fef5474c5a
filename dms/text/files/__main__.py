"""The reading process. It writes a line of JSON for each piece of text, each gap and each page's words, as it goes."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from dms.text.files.confinement import confine
from dms.text.files.extraction import extract
from dms.text.files.isolation import LONG_FILE_CODE
from dms.text.files.limits import MOST_CHARACTERS
from dms.text.files.positions import PageWords
from dms.text.files.results import Gap, LongFile, Problem


def _write(one: str | Gap | PageWords) -> None:
    plain = one.as_json() if isinstance(one, PageWords) else asdict(one) if isinstance(one, Gap) else one
    line = json.dumps(plain, ensure_ascii=False)
    sys.stdout.buffer.write(line.encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()


def main(path: str, name: str, seconds: int, only_short: bool) -> None:
    confine(seconds, awaited=only_short)
    room = MOST_CHARACTERS
    try:
        for one in filter(None, extract(Path(path).read_bytes(), name, only_short=only_short)):
            if not isinstance(one, str):
                _write(one)
                continue
            _write(one[:room])
            room -= len(one) + 1
            if room < 0:
                _write(Gap(Problem.CHARACTERS))
                break
    except LongFile:
        sys.exit(LONG_FILE_CODE)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
