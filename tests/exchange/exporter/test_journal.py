import csv
import io

import pytest
from django.db import transaction
from django.utils import translation
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from dms.desk.actions.cards import register_and_assign
from dms.documents.actions.registration import register_document, save_draft
from dms.documents.models import CustomField, Document, Rubric
from dms.exchange.exporter.journal import export_journal
from dms.exchange.importer.sources import import_path
from dms.exchange.options import ImportOptions
from dms.exchange.readers.columns import COLUMNS, JOURNAL
from dms.people.models import Correspondent, Party, operator
from tests.conftest import client_of

AWKWARD = [
    "то же",
    "-",
    "=1+1",
    "'=a",
    "a; b > c\\",
    "Ким В.С.",
    "Ким",
    "Ким В.С., Ли А.А.",
    "x {#1}",
    "#N/A",
    "007",
    "Киму В.С.",
    "Сомов и Ким",
    "ДСП",
]
names = st.sampled_from(AWKWARD) | st.text('аб1 ;>\\",', min_size=1, max_size=5).map(
    lambda s: " ".join(s.split()) or "я"
)
cards = st.fixed_dictionaries(
    {
        "summary": names,
        "text": st.text(max_size=30),
        "sender": names,
        "rubrics": st.lists(names, max_size=2),
        "executors": st.lists(names, max_size=3),
        "access": st.sampled_from(["ordinary", "restricted"]),
    }
)


CARD = {"summary": "то же", "sender": "то же", "rubrics": [], "executors": [], "access": "ordinary"}


# Each example is three imports, so a failing one is reported as it is, without shrinking.
@pytest.mark.parametrize(("suffix", "for_people"), [("csv", False), ("xlsx", False), ("csv", True)])
@settings(
    max_examples=3, derandomize=True, phases=[Phase.explicit, Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)  # fmt: skip
@example(written=[CARD | {"text": "A¿"}, CARD | {"text": "длинно \n" * 5000, "executors": AWKWARD}])
@given(written=st.lists(cards, min_size=2, max_size=4))
def test_an_export_imports_back_to_the_same_journal(journal, tmp_path, suffix, for_people, written):
    path = tmp_path / f"journal.{suffix}"
    with transaction.atomic():
        CustomField.objects.create(name="Исполнитель")
        for one in written:
            card = {name: one[name] for name in ("summary", "text", "access")}
            card["correspondent"] = Correspondent.objects.create(name=one["sender"], address=one["summary"])
            card["rubrics"] = [Rubric.objects.get_or_create(name=name)[0] for name in one["rubrics"]]
            card |= {"custom": {"Исполнитель": one["sender"]}, "sender_number": "07/1"}
            register_and_assign(operator(), card, [Party.objects.create(name=name) for name in one["executors"]])
        before = journal()
        with path.open("wb") as out, translation.override("ru"):
            export_journal(operator(), Document.objects.all(), out, suffix, restricted=True, for_people=for_people)
        again = import_path(operator(), path, ImportOptions())
        assert (again.problems, again.warnings, again.unchanged) == ([], [], len(written))
        transaction.set_rollback(True)
    with transaction.atomic():
        report = import_path(operator(), path, ImportOptions())
        assert (report.problems, report.questions) == ([], [])
        assert journal() == before
        transaction.set_rollback(True)


@pytest.mark.parametrize("language", ["ru", "en"])
def test_every_heading_of_a_download_is_read_as_its_column(language):
    with translation.override(language):
        headings = [JOURNAL.label(column) for column in COLUMNS]
    assert tuple(JOURNAL.match(headings)) == COLUMNS


def test_the_page_gives_russian_and_rest_gives_codes(office, bring, journal):
    head = "journal,registered_at,summary,rubrics,rubric_results,completed_at,addressee,Отметка об исполнении\n"
    bring(head + "appeals,01.02.2026 10:30,О кровле,Жильё,explained,05.02.2026,Ким В.С.,в дело\n")
    client = client_of(office.clerk)

    def download(url):
        content = client.get(url, headers={"Accept-Language": "ru"}).getvalue()
        return content, next(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))

    content, russian = download("/export/journal.csv")
    assert [russian[one] for one in ("Дата регистрации", "Состояние карточки", "Результат по каждой рубрике")] == [
        "01.02.2026 10:30:00", "Исполнен", "Разъяснено"
    ]  # fmt: skip
    codes = download("/api/v1/export/journal.csv")[1]
    assert (codes["card_state"], codes["access"], codes["Отметка об исполнении"]) == ("completed", "ordinary", "в дело")
    assert bring(content).unchanged == 1


def test_the_menu_says_what_the_file_leaves_out(office):
    for access in ("ordinary", "ordinary", "restricted"):
        register_document(office.clerk, {"summary": "roof", "access": access})
    save_draft(office.clerk, {"summary": "roof"})
    register_document(office.clerk, {"summary": "boiler"})
    client = client_of(office.clerk)
    menu = client.get("/export/menu/?q=roof").content.decode()
    assert all(words in menu for words in ("2 of the 4 listed", "left out: 1", "on request: 1", "q=roof"))
    assert len(client.get("/export/journal.csv?q=roof").getvalue().splitlines()) == 1 + 2


@pytest.mark.parametrize(("suffix", "for_people"), [("csv", False), ("xlsx", True)])
def test_what_a_card_says_of_the_letter_and_its_delivery_imports_back(office, tmp_path, suffix, for_people):
    said = {"delivery": "courier", "sheets": 12, "sender_signer": "А.И. Белова", "sender_email": "a@example.org"}
    said["sender_phone"] = "+7 (4712) 70-11-22"
    path = tmp_path / f"journal.{suffix}"
    with transaction.atomic(), path.open("wb") as out, translation.override("ru"):
        register_and_assign(office.clerk, {"summary": "Письмо"} | said)
        register_and_assign(office.clerk, {"summary": "Другое"})
        export_journal(operator(), Document.objects.all(), out, suffix, for_people=for_people)
        transaction.set_rollback(True)
    import_path(operator(), path, ImportOptions())
    assert list(Document.objects.order_by("id").values(*said)) == [said, dict.fromkeys(said, "") | {"sheets": None}]
