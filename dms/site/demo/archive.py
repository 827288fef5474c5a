"""Three years' lists of case files: the oldest is closed and partly due, and the newest mail waits to be filed."""

from datetime import date, datetime, timedelta
from typing import Any

from django.apps import apps
from django.db.models import Q
from django.utils import timezone

from dms.archive.actions.cases import close_case, roll_list, save_case
from dms.archive.actions.filing import file_document
from dms.archive.models import CaseFile, Placement
from dms.db.transaction import change
from dms.documents.actions.completion import mark_completed
from dms.documents.actions.registration import register_document
from dms.documents.models import Document
from dms.jobs.runner import run_now
from dms.people.models import User
from dms.site.demo.town import town

LEFT_TO_FILE = timedelta(days=45)
REGISTRY: list[dict[str, Any]] = [
    {"title": "Постановления и распоряжения администрации", "permanent": True, "article": "ст. 4"},
    {"title": "Приказы по личному составу", "years": 50, "needs_review": True, "article": "ст. 434"},
    {"title": "Инструкции вышестоящих органов. Копии", "condition": "До замены новыми"},
]
OTHER = "Переписка по общим вопросам"


@change()
def _fill_lists(clerk: User) -> None:
    this_year = timezone.localdate().year
    first = this_year - 2
    for number, fields in enumerate([*REGISTRY, {"title": OTHER, "years": 5}], 1):
        save_case(clerk, None, year=first, index=f"01-{number:02}", section="Канцелярия", **fields)
    units = {topic["section"]: topic["unit"] for topic in town()["topics"] if "section" in topic}
    for number, (section, unit) in enumerate(units.items(), 2):
        title = f"Обращения и переписка: {section.lower()}"
        save_case(
            clerk, None, year=first, index=f"{number:02}-01", title=title, section=unit, years=5, needs_review=True
        )
    for year in range(first, this_year):
        roll_list(clerk, year)

    finished = Document.objects.filter(state=Document.State.COMPLETED, completed_at__lt=timezone.now() - LEFT_TO_FILE)
    sections = {unit: section for section, unit in units.items()}
    for case in CaseFile.objects.filter(Q(section__in=sections) | Q(title=OTHER)).order_by("-key"):
        waiting = finished.filter(year=case.year, placement=None)
        if case.title != OTHER:
            waiting = waiting.filter(rubrics__parent__name=sections[case.section])
        ids = waiting.values_list("id", flat=True).distinct()
        Placement.objects.bulk_create(Placement(document_id=pk, case=case, volume=1) for pk in ids)
    for case in CaseFile.objects.filter(year=first):
        close_case(clerk, case)

    # The demo's mail is too young to have come due, so an old case file stands for it.
    old = save_case(clerk, None, year=this_year - 7, index="01-04", title=OTHER, section="Канцелярия", years=5)
    for day in range(10, 15):
        at = datetime(old.year, 3, day, 10, tzinfo=timezone.get_current_timezone())
        letter = register_document(clerk, {"summary": f"Приглашение на совещание {day + 7} марта"}, at=at)
        mark_completed(clerk, letter, at)
        file_document(clerk, letter, old)
    close_case(clerk, old, date(old.year, 12, 31))


def fill_archive(clerk: User) -> None:
    _fill_lists(clerk)
    if apps.is_installed("recommender"):
        run_now("recommender.case-files")
