from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from dms.appeals.actions.sstu import remember_report, set_department_id
from dms.appeals.forms.reports import MonthForm
from dms.appeals.sstu import Report, prepare_report, write_zip
from dms.people.models import operator
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Write the monthly report on appeals for the federal portal SSTU.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--month", default="", metavar="YYYY-MM", help=_("By default, last month."))
        parser.add_argument("--again", action="store_true", help=_("Include what was reported and has not changed"))
        parser.add_argument("--department-id", type=UUID, help=_("The office's GUID on the portal. It is remembered."))

    def handle(
        self, *args: Any, file: Path, month: str, again: bool, department_id: UUID | None, **options: Any
    ) -> None:
        first_day = MonthForm({"month": month}).checked().cleaned_data["month"]
        if department_id:
            set_department_id(operator(), department_id)
        report = prepare_report(operator(), first_day, again=again)
        self._warn(report)
        with TemporaryDirectory(dir=file.parent) as folder:
            with (whole := Path(folder, "report.zip")).open("wb") as out:
                write_zip(out, report.ready)
            whole.replace(file)
        remember_report(operator(), report)
        counts = {"ready": len(report.ready), "incomplete": len(report.incomplete), "same": len(report.unchanged)}
        message = _("%(path)s: %(ready)d reported, %(incomplete)d incomplete, %(same)d unchanged (see --again).")
        self.stdout.write(message % (counts | {"path": file}))

    def _warn(self, report: Report) -> None:
        if not report.department_id:
            self.stderr.write(_("The portal needs the office's GUID. Give it once with --department-id."))
        for gap in report.gaps:
            self.stderr.write(f"{gap.appeal.number}: {gap}")
        for appeal in report.withdrawn:
            self.stderr.write(f"{appeal.number}: {_('Reported earlier, and since annulled or restricted')}")
        if report.restricted:
            self.stderr.write(f"{_('Restricted, and never reported')}: {len(report.restricted)}")
