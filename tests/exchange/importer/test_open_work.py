from datetime import date

from dms.documents.models import Document
from dms.people.models import Party
from dms.resolutions.models import Task


def test_an_open_appeal_gets_its_legal_deadline(bring, journal):
    rows = "Дата;Исполнитель;Срок;Дата исполнения\n02.03.2027;А;;\n03.03.2027;А;10.03.2027;\n04.03.2027;А;;05.03.2027\n"
    bring(rows, journal="appeals")
    assert journal("due_on") == [("2027-04-01",), ("2027-03-10",), ("",)]
    appeal = Document.objects.earliest("registered_at")
    assert appeal.term.due_on == appeal.tasks.get().due_on == date(2027, 4, 1)
    assert bring(rows, journal="appeals").unchanged == 3


def test_a_leaver_keeps_finished_work_and_gets_none_that_is_open(bring):
    Party.objects.create(name="Зуев П.Р.", left_on=date(2026, 1, 1))
    head = "external_id;Дата;Исполнитель;Дата исполнения\n"
    rows = head + "a;01.02.2025;Зуев П.Р.;05.02.2025\nb;02.02.2025;Зуев П.Р.;\nc;03.02.2025;Зуев П.Р. > Ли А.А.;\n"
    assert "Зуев П.Р. has left" in bring(rows + "d;04.02.2025;Ли А.А.;\n").warnings[0]
    assert bring(rows + "d;04.02.2025;Зуев П.Р.;\n").updated == 1
    assert list(Task.objects.values_list("document__external_id", "appointed__name", "level", "state")) == [
        ("a", "Зуев П.Р.", 1, "done"),
        ("b", "Зуев П.Р.", 1, "cancelled"),
        ("c", "Зуев П.Р.", 1, "cancelled"),
        ("c", "Ли А.А.", 1, "open"),
        ("d", "Зуев П.Р.", 1, "cancelled"),
    ]
