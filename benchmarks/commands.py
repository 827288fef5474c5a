"""The command line: wall time, CPU time and peak memory."""

import csv
import os
import time
from collections import Counter
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from dms.text.words import lemma, words
from tests.installation import Installation

SAMPLE = 1000


def timed(office: Installation, *arguments: object) -> None:
    started, process = time.perf_counter(), office.start(*arguments)
    _pid, status, usage = os.wait4(process.pid, 0)
    wall, cpu, memory = time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    if status:
        raise SystemExit(process.log.read_text())
    name = " ".join(argument.name if isinstance(argument, Path) else str(argument) for argument in arguments)
    print(f"dyak {name:<52}{wall:8.1f} s {cpu:8.1f} s CPU {memory:6.0f} MiB", flush=True)


def first_rows(journal: Path, count: int) -> list[dict[str, str]]:
    with journal.open(encoding="utf-8-sig", newline="") as file:
        return list(islice(csv.DictReader(file), count))


def words_by_frequency(rows: list[dict[str, str]], up_to: float = 1) -> list[str]:
    """The words that at most this share of the texts hold, the commonest first."""
    texts = ({lemma(word) for word in words(row.get("text", "")) if word.isalpha()} for row in rows)
    counts = Counter(word for text in texts for word in sorted(text))
    return [word for word, count in counts.most_common() if count <= up_to * len(rows)]


def new_journal(journal: Path, path: Path, count: int) -> Path:
    """The journal's first rows, as documents that the office has not seen."""
    rows = first_rows(journal, count)
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list({"external_id": "", "number": ""} | rows[0]))
        table.writeheader()
        table.writerows(row | {"external_id": f"{time.time_ns()}-{i}", "number": ""} for i, row in enumerate(rows))
    return path


def build(office: Installation, journal: Path) -> None:
    timed(office, "import", journal)
    timed(office, "train")


def others(office: Installation, journal: Path) -> None:
    login = f"user{time.time_ns() % 10**6}"
    with TemporaryDirectory() as scratch:
        for arguments in [
            ("adduser", login, "--role", "clerk"),
            ("token", login),
            ("suggest", new_journal(journal, Path(scratch, "1000-rows.csv"), 1000)),
            ("rubrics", "review"),
            ("import", journal, "--dry-run"),
            ("export", Path(scratch, "journal.csv")),
            ("export", Path(scratch, "journal.xlsx")),
            ("ontology", "export", Path(scratch, "ontology.ttl")),
            ("verify",),
            ("backup", Path(scratch, "backup.zip")),
        ]:
            timed(office, *arguments)
        timed(Installation(Path(scratch, "restored")), "restore", Path(scratch, "backup.zip"))
