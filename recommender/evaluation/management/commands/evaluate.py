import json
from argparse import ArgumentParser
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _
from tqdm import tqdm

from dms.jobs.kinds import Progress
from dms.jobs.progress_bar import progress_bar
from dms.web.command import OfficeCommand
from recommender.data.documents import office_history
from recommender.evaluation.apps import usual_methods
from recommender.evaluation.replay import SCORED, STEPS
from recommender.evaluation.selectors import stand_ins
from recommender.evaluation.wording import Figures, row_line, skipped_lines, tables
from recommender.methods import METHODS, Method
from recommender.published.catalogue import CHURIKOV

if TYPE_CHECKING:
    from recommender.evaluation.comparison import Comparison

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
        parser.add_argument(
            "--bands", action="store_true", help=_("as in the thesis: a random split, each workload band apart")
        )
        parser.add_argument("--json", action="store_true", help=_("print JSON instead of tables"))

    def handle(self, *args: Any, **options: Any) -> None:
        if not 1 <= options["steps"] <= MOST_STEPS:
            raise CommandError(_("--steps takes a number from 1 to %(most)d.") % {"most": MOST_STEPS})
        names = METHODS if options["all_methods"] else options["method"] or ()
        methods = [method for name, method in METHODS.items() if name in names]
        tasks = [task for task in SCORED if task in (options["task"] or SCORED)]
        with progress_bar() as progress:
            if options["bands"]:
                comparison = _by_bands(methods, tasks, progress)
            else:
                comparison = _replayed(methods, tasks, options["steps"], progress, self.show_last_row)
        for line in (*skipped_lines(comparison.skipped, codes=True), *stand_ins()):
            self.stderr.write(line, style_func=str)
        if options["json"]:
            self.stdout.write(json.dumps(comparison.rows, ensure_ascii=False))
        else:
            self.stdout.write(
                "\n\n".join(map(_aligned, tables(comparison.rows, codes=True))) or _("There is nothing to score.")
            )

    def show_last_row(self, comparison: "Comparison") -> None:
        with tqdm.external_write_mode():
            self.stderr.write(row_line(comparison.rows[-1]), style_func=str)


def _replayed(
    methods: list[Method], tasks: list[str], steps: int, progress: Progress, on_row: Callable[["Comparison"], None]
) -> "Comparison":
    from recommender.evaluation.comparison import compare

    return compare(office_history(), methods or usual_methods(), tasks, steps, progress, on_row=on_row)


def _by_bands(methods: list[Method], tasks: list[str], progress: Progress) -> "Comparison":
    from recommender.evaluation.bands import compare_by_bands

    methods = [method for method in CHURIKOV if "executor" in method.tasks and method in (methods or CHURIKOV)]
    tasks = [task for task in tasks if SCORED[task] == "executor"]
    if not (methods and tasks):
        raise CommandError(_("--bands scores only the thesis's methods, and only for executors."))
    return compare_by_bands(office_history(), methods, tasks, progress)


def _aligned(table: Figures) -> str:
    lines = [table.headers, *table.rows]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    padded = ("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines)
    return "\n".join([table.title, *padded])
