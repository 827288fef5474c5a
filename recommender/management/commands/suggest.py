import json
from argparse import ArgumentParser
from itertools import islice
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from dms.exchange.journal_file import read_journal
from dms.web.command import OfficeCommand
from recommender.questions import RowReader
from recommender.serving import suggest

ROWS_AT_ONCE = 500


class Command(OfficeCommand):
    help = _("Print suggestions for each row of a journal file, one JSON line a row.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        cases = map(RowReader().case, read_journal(file))
        while chunk := list(islice(cases, ROWS_AT_ONCE)):
            for answer in suggest(chunk):
                self.stdout.write(json.dumps(answer, ensure_ascii=False))
