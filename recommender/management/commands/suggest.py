import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from dms.exchange.readers.journal import read_journal
from dms.web.command import OfficeCommand
from recommender.data.unsaved import RowReader
from recommender.serving.suggestions import suggest


class Command(OfficeCommand):
    help = _("Print suggestions for each row of a journal file, one JSON line a row.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        for answer in suggest(map(RowReader().case, read_journal(file))):
            self.stdout.write(json.dumps(answer, ensure_ascii=False))
