"""The archive's part of the access table. Every case has a closed letter in `{case_file}`, and a held one."""

from datetime import date

from dms.archive.actions.cases import close_case, save_case
from dms.archive.actions.destruction import prepare_act
from dms.archive.models import FileErasure, Hold, Placement
from tests.access.rules import ADMIN, CLERK, MANAGER, ask, delete, form, get, patch, post, shows

API = "/api/v1"
KEEPERS, READERS = ADMIN | CLERK, ADMIN | CLERK | MANAGER
REASON = {"reason": "Идёт проверка"}
CASE = {"year": 2027, "index": "09-09", "title": "Переписка", "years": 5, "volumes": 1}
LIST = {"year": 2027, "file": ("дела.csv", "Индекс;Заголовок;Срок хранения\n09-01;Переписка;5 лет\n")}
RULES = {"inventory_over_years": 15, "sheets_per_volume": 200}
ERASURE = {**REASON, "file": "{file}"}

ARCHIVE = {
    "/archive/": get(),
    "/archive/import/": form(KEEPERS, LIST),
    "/archive/roll/": post(KEEPERS, {"year": 2027}),
    "/archive/rules/": form(ADMIN, RULES),
    "/archive/unfiled/": get(CLERK),
    "/archive/inventory/?year=2020": get(READERS),
    "/archive/volume/": get(READERS),
    "/archive/cases/new/": form(KEEPERS, CASE),
    "/archive/cases/close/?ids={case_file}": form(KEEPERS),
    "/archive/cases/{case_file}/": shows(),
    "/archive/cases/{case_file}/edit/": form(KEEPERS, CASE),
    "/archive/cases/{due_case}/reopen/": post(KEEPERS),
    "/archive/cases/{due_case}/delete/": post(KEEPERS),
    "/archive/cases/{case_file}/export.zip": get(),
    "/archive/cases/{case_file}/hold/": form(KEEPERS, REASON),
    "/archive/holds/": get(READERS),
    "/archive/holds/{hold}/lift/": post(KEEPERS),
    "/archive/due/": get(READERS),
    "/archive/acts/": get(READERS),
    "/archive/acts/new/?ids={due_case}": form(KEEPERS),
    "/archive/acts/{act}/": get(READERS),
    "/archive/acts/{act}/approve/": post(ADMIN | MANAGER),
    "/archive/acts/{act}/withdraw/": post(READERS),
    "/archive/erasures/": shows(KEEPERS),
    "/archive/erasures/{erasure}/": shows(KEEPERS),
    "/archive/erasures/{erasure}/confirm/": post(CLERK),
    "/archive/erasures/{erasure}/decline/": post(KEEPERS),
    "/documents/file/?ids=1": form(CLERK, {"case": "{case_file}"}, changes=False),
    "/documents/{filed}/unfile/": post(CLERK),
    "/documents/{filed}/hold/": form(KEEPERS, REASON),
    "/documents/{with_file}/erase-file/": form(KEEPERS, ERASURE),
    API + "/archive/cases/": get() + post(KEEPERS, CASE),
    API + "/archive/cases/import/": post(KEEPERS, LIST),
    API + "/archive/cases/roll/": post(KEEPERS, {"year": 2027}),
    API + "/archive/cases/{due_case}/": get() + patch(KEEPERS, {"years": 3}) + delete(KEEPERS),
    API + "/archive/cases/{case_file}/close/": post(KEEPERS),
    API + "/archive/cases/{due_case}/reopen/": post(KEEPERS),
    API + "/archive/cases/{case_file}/documents/": shows() + ask(CLERK, {"documents": [1]}),
    API + "/archive/cases/{case_file}/export.zip": get(),
    API + "/archive/cases/{case_file}/hold/": post(KEEPERS, REASON),
    API + "/archive/unfiled/": get(CLERK),
    API + "/archive/inventory/?year=2020": get(READERS),
    API + "/archive/volume/": get(READERS),
    API + "/archive/rules/": get() + patch(ADMIN, RULES),
    API + "/archive/holds/": shows(READERS),
    API + "/archive/holds/{hold}/": delete(KEEPERS),
    API + "/archive/due/": get(READERS),
    API + "/archive/acts/": get(READERS) + post(KEEPERS, {"cases": ["{due_case}"]}),
    API + "/archive/acts/{act}/": get(READERS) + delete(READERS),
    API + "/archive/acts/{act}/approve/": post(ADMIN | MANAGER),
    API + "/archive/erasures/": shows(KEEPERS),
    API + "/archive/erasures/{erasure}/": shows(KEEPERS) + delete(KEEPERS),
    API + "/archive/erasures/{erasure}/confirm/": post(CLERK),
    API + "/documents/{filed}/case/": get() + delete(CLERK),
    API + "/documents/{filed}/hold/": post(KEEPERS, REASON),
    API + "/documents/{with_file}/erasures/": post(KEEPERS, {**REASON, "file_id": "{file}"}),
}


def add_case_files(office, cases):
    """Rows are made directly, as no one clerk sees every case."""
    clerk = office.clerk
    current = save_case(clerk, None, **{**CASE, "index": "01-01"})
    old = [save_case(clerk, None, **{**CASE, "year": 2020, "index": f"01-0{number}"}) for number in (1, 2, 3)]
    save_case(clerk, old[2], years=50)
    for one in old:
        close_case(clerk, one, date(2020, 12, 31))
    for case in cases:
        ids, asked = case.ids, {"reason": case.marker, "asked_by": office.admin, "asked_as": office.admin.role}
        Placement.objects.create(document_id=ids["letter"], case=current, volume=1)
        ids |= {
            "filed": ids["letter"],
            "with_file": ids["document"],
            "erasure": FileErasure.objects.create(document_id=ids["document"], file_id=ids["scan"], **asked).pk,
            "hold": Hold.objects.create(document_id=ids["waiting"], reason=case.marker).pk,
        }
    return {"case_file": current.pk, "due_case": old[0].pk, "act": prepare_act(clerk, [old[1]]).pk}
