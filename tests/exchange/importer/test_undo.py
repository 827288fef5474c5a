import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import CommandError, call_command

from dms.db.transaction import Conflict
from dms.desk.actions.cards import correct_card
from dms.documents.actions.numbering import raise_counter
from dms.documents.actions.registration import register_document
from dms.documents.models import Batch, Document, Journal, Kind
from dms.documents.numbers import next_number
from dms.documents.search.index import stale_documents
from dms.exchange.importer.undo import undo_import
from dms.people.models import Correspondent, Party

ROWS = "Рег. №;Дата;Вид;От кого;Исполнитель;Содержание\n01-12/40;01.02.2027;Акт;Школа;Зуев П.Р.;О кровле\n"


@pytest.fixture
def imported(office, tmp_path, time_machine):
    time_machine.move_to("2027-03-01")
    register_document(office.clerk, {"summary": "The clerk's"})
    (path := tmp_path / "old.csv").write_text(ROWS)
    call_command("import", path)
    return path


def test_the_office_is_as_it_was(imported):
    call_command("import", imported, "--undo")
    assert [one.summary for one in Document.objects.all()] == ["The clerk's"] and stale_documents() == []
    assert not (Kind.objects.exists() or Correspondent.objects.exists() or Party.objects.filter(name="Зуев П.Р."))
    assert next_number(Journal.objects.get(type="incoming"), 2027) == "01-12/2"
    with pytest.raises(CommandError, match="already been undone"):
        call_command("import", imported, "--undo")
    call_command("import", imported, "--journal", "internal")
    assert Document.objects.get(number="01-12/40").journal.type == "internal"


def test_names_and_numbers_used_since_stay(office, imported):
    journal, school = Journal.objects.get(type="incoming"), Correspondent.objects.get()
    later = register_document(office.clerk, {"summary": "a", "kind": Kind.objects.get(), "co_applicants": [school]})
    raise_counter(office.admin, journal, 70)
    call_command("import", imported, "--undo")
    assert Kind.objects.exists() and list(later.co_applicants.all()) == [school]
    assert next_number(journal, 2027) == "01-12/70"


def test_work_on_one_card_keeps_the_import(office, imported):
    with pytest.raises(PermissionDenied):
        undo_import(office.clerk, Batch.objects.get().pk)
    correct_card(office.clerk, Document.objects.get(number="01-12/40"), {"summary": "О крыше"}, version=None)
    with pytest.raises(Conflict, match=r"worked on: 1\. 01-12/40"):
        undo_import(office.admin, Batch.objects.get().pk)
    assert Batch.objects.get().published
