from datetime import timedelta

from dms.archive.actions.cases import roll_list
from dms.archive.actions.filing import file_document
from dms.archive.models import CaseFile
from dms.desk.actions.cards import correct_card
from dms.documents.models import Access
from dms.jobs.runner import run_now
from recommender.case_files import is_due
from tests.archive.scenes import LONG_AGO, finished, new_case
from tests.conftest import client_of

TOPICS = {"02-01": "Не горит фонарь на улице", "03-01": "Холодные батареи в квартире"}


def test_last_years_filing_suggests_this_years_case_and_the_form_takes_it(office):
    assert not is_due()
    cases = {index: new_case(office, index) for index in TOPICS}
    for number in range(30):
        for index, summary in TOPICS.items():
            file_document(
                office.clerk, old := finished(office, f"{summary} {number}", LONG_AGO + timedelta(number)), cases[index]
            )
    assert is_due()
    assert run_now("recommender.case-files") == {"documents": 60}
    assert not is_due()

    roll_list(office.clerk, 2020)
    new = [finished(office, summary, LONG_AGO.replace(year=2021)) for summary in TOPICS.values()]
    wanted, client = list(CaseFile.objects.filter(year=2021).order_by("key")), client_of(office.clerk)
    offered = [client.get(f"/api/v1/documents/{one.pk}/case/").json()["suggestions"][0]["case"]["id"] for one in new]
    assert offered == [case.pk for case in wanted]
    url = f"/documents/file/?ids={new[0].pk}&ids={new[1].pk}"
    filled = {name: field.initial or "" for name, field in client.get(url).context["form"].fields.items()}
    assert client.post(url, filled, format="multipart").status_code == 302
    assert [list(case.placements.values_list("document", flat=True)) for case in wanted] == [[one.pk] for one in new]

    correct_card(office.clerk, old, {"access": Access.RESTRICTED}, None)
    assert run_now("recommender.case-files") == {"documents": 61}
