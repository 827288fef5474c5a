"""Time every feature through the command line, the pages and REST: `python -m benchmarks JOURNAL.csv ...`."""

import argparse
import os
import tempfile
from pathlib import Path

import django

from tests.installation import Installation

PARTS = ("build", "commands", "jobs", "reads", "writes", "reports", "routes")


def measure(journal: Path, office: Installation, parts: list[str]) -> None:
    from benchmarks import commands, jobs, served

    if "build" in parts:
        commands.build(office, journal)
    if "commands" in parts:
        commands.others(office, journal)
    if "jobs" in parts:
        jobs.every_job()
    over_http = (served.reads, served.writes, served.reports, served.routes)
    if steps := [step for step in over_http if step.__name__ in parts]:
        site = served.Site(office, journal)
        for step in steps:
            step(site)
        office.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journal", type=Path, help="a CSV journal with text, rubrics and executors")
    parser.add_argument("--database-url", default="", help="an empty scratch PostgreSQL database (default: SQLite)")
    parser.add_argument("--redis-url", default="", help="a scratch Redis database (default: the embedded queue)")
    parser.add_argument("--home", type=Path, help="keep the scratch office here, to run other parts on it later")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.home or Path(scratch, "office")).resolve()
        office = Installation(home, DYAK_DATABASE_URL=options.database_url, DYAK_REDIS_URL=options.redis_url)
        os.environ.update(office.environment, DJANGO_SETTINGS_MODULE="dms.site.settings")
        django.setup()
        try:
            office.run("migrate")
            measure(options.journal.resolve(), office, options.parts)
        finally:
            office.stop()


if __name__ == "__main__":
    main()
