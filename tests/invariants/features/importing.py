"""Import writes cards past the actions, so what it leaves must keep the same rules."""

import csv
from datetime import timedelta

from django.core.exceptions import ValidationError

from dms.exchange.importer import sources
from dms.exchange.options import ImportOptions
from dms.people.models import Party
from tests.invariants.simulation import step

CHAINS = ["", "{0}", "{0}", "{0}; {1}", "{0} > {1}", "{0} > {1} > {2}", "{0} > {1} > {0}", "{0} > {1}; {2}"]


def import_path(actor, path, _rows):
    report = sources.import_path(actor, path, ImportOptions())
    if report.problems or report.questions:
        raise ValidationError(str(report.problems or report.questions))


def is_import(office):
    return office.did(import_path)


def _row(office, external_id):
    registered = office.now.today - timedelta(office.random.randint(0, 20))
    names = [party.name for party in office.some(office.now.all(Party), 4, 4)]
    return {
        "external_id": external_id,
        "journal": ["incoming", "appeals", "incoming", "appeals", "outgoing"][external_id % 5],
        "registered_at": registered,
        "due_on": office.pick(["", registered + timedelta(office.random.randint(1, 30))]),
        "completed_at": office.now.today if office.chance(0.25) else "",
        "access": office.pick(["", "", "", "ДСП"]),
        "summary": f"Из старого журнала {external_id}",
        "rubrics": office.pick(["", "Дороги", "Дороги; Свет"]),
        "correspondent": office.pick(["Абрамова А.В.", "Прокуратура", f"Заявитель {external_id}"]),
        "registrar": office.pick(["", "Clerk"]),
        "addressee": office.pick(["", "Head", names[3]]),
        "executors": office.pick(CHAINS).format(*names),
    }


@step(1)
def import_journal(office):
    """A row that was imported before comes again changed."""
    rows = [_row(office, number) for number in office.some(range(1, 7), 1 if office.log else 4, 2 if office.log else 5)]
    path = office.folder / "journal.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    office.do(office.pick(office.now.users(role="admin")), import_path, path, rows)
