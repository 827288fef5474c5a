import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from dms.exchange.readers.journal import read_journal
from dms.jobs.progress_bar import progress_bar
from dms.jobs.runner import run_now
from dms.web.command import OfficeCommand
from recommender.apps import TRAIN
from recommender.data.rows import RowReader
from recommender.models import serving_version
from recommender.serving.suggestions import suggest


class Command(OfficeCommand):
    help = _("Print suggestions for each row of a journal file, one JSON line a row.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        # No worker need be running to replace the model that an upgrade has outdated.
        if (version := serving_version()) and version.is_outdated:
            with progress_bar() as progress:
                run_now(TRAIN, progress, forced=True)
        for answer in suggest(map(RowReader().case, read_journal(file))):
            self.stdout.write(json.dumps(answer, ensure_ascii=False))
