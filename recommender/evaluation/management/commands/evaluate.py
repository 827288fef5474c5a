import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from dms.jobs.bars import progress_bar
from dms.web.command import OfficeCommand
from recommender.archive import office_history
from recommender.evaluation.apps import usual_methods
from recommender.evaluation.replay import SCORED, STEPS
from recommender.evaluation.wording import Table, skipped_lines, tables
from recommender.methods import METHODS

MOST_STEPS = 100


class Command(OfficeCommand):
    help = _("Replay the newest fifth of the office's history and score the suggestions.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        chosen = parser.add_mutually_exclusive_group()
        chosen.add_argument("--all-methods", action="store_true", help=_("score the published methods too"))
        chosen.add_argument(
            "--method", action="append", choices=METHODS, metavar="NAME", help=_("only this method; may be repeated")
        )
        parser.add_argument("--task", action="append", choices=SCORED, help=_("only this task; may be repeated"))
        parser.add_argument("--steps", type=int, default=STEPS, metavar="N", help=_("how many times to retrain"))
        parser.add_argument("--json", action="store_true", help=_("print JSON instead of tables"))

    def handle(self, *args: Any, **options: Any) -> None:
        from recommender.evaluation.comparison import compare

        if not 1 <= options["steps"] <= MOST_STEPS:
            raise CommandError(_("--steps takes a number from 1 to %(most)d.") % {"most": MOST_STEPS})
        named = [
            method for method in METHODS.values() if options["all_methods"] or method.name in (options["method"] or ())
        ]
        tasks = [task for task in SCORED if task in (options["task"] or SCORED)]
        with progress_bar() as progress:
            comparison = compare(office_history(), named or usual_methods(), tasks, options["steps"], progress)
        for line in skipped_lines(comparison.skipped):
            self.stderr.write(line, style_func=str)
        if options["json"]:
            self.stdout.write(json.dumps(comparison.rows, ensure_ascii=False))
        else:
            self.stdout.write("\n\n".join(map(_aligned, tables(comparison.rows))) or _("There is nothing to score."))


def _aligned(table: Table) -> str:
    lines = [table.headers, *table.rows]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    padded = ("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines)
    return "\n".join([table.title, *padded])
