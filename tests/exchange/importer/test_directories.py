import pytest

from dms.db.transaction import Conflict
from dms.documents.actions.merges import merge_correspondents
from dms.documents.actions.refiling import refile_documents
from dms.documents.models import Document, Urgency
from dms.exchange.importer.pipeline import import_rows
from dms.exchange.readers.rows import read_row
from dms.people.models import Correspondent, Party, operator


def test_one_employee_however_they_are_written(bring):
    cells = [
        "Киму В.С.",
        "Ким В.С. и Ковалю И.И.",
        "Коваль И.И.",
        "Чебану А.А.",
        "Отделу кадров",
        "Отдел кадров",
        "ОКС",
    ]
    bring("Дата;Исполнитель\n" + "".join(f"01.02.2026;{cell}\n" for cell in cells))
    assert dict(Party.objects.values_list("name", "is_unit")) == {
        "Ким В.С.": False, "Коваль И.И.": False, "Чебану А.А.": False, "Отдел кадров": True, "ОКС": True
    }  # fmt: skip


def test_urgencies_in_short(bring, journal):
    cells = {"В.срочно": "Весьма срочно", "срочный!": "Срочно", "опер.": "Оперативно", "Не срочно": "Не срочно"}
    bring("Дата;Срочность\n" + "".join(f"01.02.2026;{cell}\n" for cell in cells))
    assert [name for (name,) in journal("urgency")] == list(cells.values())


def test_an_unknown_word_for_haste_is_asked_about(bring):
    rows = "Дата;Срочность\n01.02.2026;Немедленно\n"
    assert len(bring(rows).questions) == 1
    bring(rows, names={"Немедленно": "Весьма срочно"})
    assert Document.objects.get().urgency == Urgency.objects.get(rank=3)


def test_a_bare_surname_gets_a_restricted_card_only_when_confirmed(bring, journal):
    Party.objects.create(name="Зуев П.Р.")
    rows = "Дата;Исполнитель;Гриф\n01.02.2016;Зуев;{}\n"
    assert bring(rows.format(""), dry_run=True).added == 1
    [question] = bring(rows.format("ДСП")).questions
    assert [choice["value"] for choice in question["choices"]] == ["Зуев П.Р."]
    bring(rows.format("ДСП"), names={"Зуев": ""})
    assert journal("executors")[0][0].startswith("Зуев {#")


def test_nothing_is_merged_from_under_a_running_import(db):
    extra, survivor = (Correspondent.objects.create(name=name) for name in ("Школа 4", "Школа № 4"))
    merges = [lambda: merge_correspondents(operator(), extra, survivor), lambda: refile_documents(operator(), {})]
    steps = []

    def meanwhile(share, step):
        steps.append(step)
        for merge in merges:
            with pytest.raises(Conflict, match="import is under way"):
                merge()

    row = {"registered_at": "01.02.2026", "correspondent": "Школа 4"}
    import_rows(operator(), "old", lambda: [read_row(row)], progress=meanwhile)
    assert steps == ["Checked rows: 1", "Writing documents"]
    merges[0]()
    assert Document.objects.get().correspondent == survivor
