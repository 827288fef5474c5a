import csv

import pytest
from django.core.exceptions import PermissionDenied

from dms.db.transaction import change
from dms.documents.actions.registration import register_document
from dms.documents.models import Batch, Counter, Document, Kind
from dms.exchange.importer import pipeline, validation
from dms.exchange.importer.pipeline import import_rows
from dms.exchange.readers.rows import read_row
from dms.exchange.report import ImportRefused
from dms.history.actions import Action
from dms.people.models import Party, operator

HEAD = "external_id,registered_at,summary,kind,executors,completed_at\n"


def test_again_only_the_files_changes_are_taken(bring, journal):
    bring(HEAD + "a,01.02.2026,Old,Letter,A > B,\nb,02.02.2026,Old,Letter,A,\n")
    Document.objects.filter(external_id="a").update(summary="Corrected")
    with change():
        Action("task.reported", "").record(operator(), Document.objects.get(external_id="b").pk)
    changed = HEAD + "a,01.02.2026,New,Order,A > C,05.02.2026\nb,02.02.2026,New,Letter,C,\n"
    assert bring(changed, dry_run=True).updated == 2
    assert not Kind.objects.filter(name="Order").exists()
    report = bring(changed)
    assert (report.added, report.updated, report.conflicts) == (0, 2, 2)
    assert journal("number", "summary", "kind", "executors", "card_state") == [
        ("01-12/1", "Corrected", "Order", "A > C", "completed"),
        ("01-12/2", "New", "Letter", "A", "open"),
    ]
    assert bring(changed).updated == 0


def test_rows_without_identity_match_by_content(bring, journal):
    rows = "registered_at,summary,completed_at\n01.02.2026,Same,\n01.02.2026,Same,{}\n"
    assert bring(rows.format("")).added == 2
    assert bring(rows.format("03.02.2026")).added == 0
    assert journal("card_state") == [("open",), ("completed",)]


def test_an_admin_neither_changes_nor_learns_of_a_restricted_card(office, bring, journal):
    bring("external_id,registered_at,summary,access\na,01.02.2026,Secret,ДСП\n")
    guesses = [f"external_id,registered_at,summary,access\na,01.02.2026,{rest}\n" for rest in ("Secret,ДСП", "Other,")]
    right, wrong = (bring(guess, actor=office.admin) for guess in guesses)
    assert right.warnings == wrong.warnings != [] and right.updated == wrong.updated == 0
    assert journal("summary", "access") == [("Secret", "restricted")]
    with pytest.raises(PermissionDenied):
        bring(guesses[0], actor=office.clerk)


def test_a_number_taken_meanwhile_undoes_the_whole_import(office, monkeypatch, time_machine):
    time_machine.move_to("2027-03-01")
    monkeypatch.setattr(validation, "ROWS_A_CHUNK", 1)
    cells = [{"number": f"01-12/{n}", "registered_at": "01.02.2027", "kind": "New", "executors": "Z"} for n in (9, 1)]

    def meanwhile(share, step):
        if step == "Checked rows: 2":
            register_document(office.clerk, {"summary": "The clerk's"})

    with pytest.raises(ImportRefused, match="01-12/1"):
        import_rows(operator(), "old", lambda: map(read_row, cells), progress=meanwhile)
    assert [one.summary for one in Document.objects.all()] == ["The clerk's"]
    assert not (Batch.objects.exists() or Kind.objects.exists() or Party.objects.filter(name="Z").exists())
    assert Counter.objects.get().last == 1


def test_text_that_looks_like_the_databases_own_syntax_stays_text(bring, journal):
    texts = ["Before\n\\.\nafter", "\\N", 'NULL, "quoted"\tand \\n', ""]
    cells = [{"registered_at": "01.02.2026", "summary": "Letter", "text": text} for text in texts]
    import_rows(operator(), "old", lambda: map(read_row, cells))
    assert list(Document.objects.order_by("id").values_list("body__text", flat=True)) == texts


def test_a_failure_to_index_the_last_rows_undoes_the_import(committed_db, monkeypatch):
    def fail(prepared):
        raise OSError("No space left on device")

    monkeypatch.setattr(pipeline, "store", fail)
    with pytest.raises(OSError, match="No space"):
        import_rows(operator(), "old", lambda: [read_row({"registered_at": "01.02.2026", "summary": "Letter"})])
    assert not (Document.objects.exists() or Batch.objects.exists())


def test_two_imports_at_once_take_turns(installation, tmp_path):
    for name in "ab":
        rows = (f"{name}{number},01.02.2026,Letter,Kind {number % 7},A > B,\n" for number in range(1200))
        (tmp_path / f"{name}.csv").write_text(HEAD + "".join(rows))
    for running in [installation.start("import", tmp_path / f"{name}.csv") for name in "ab"]:
        assert running.wait() == 0, running.log.read_text()
    installation.run("verify")
    installation.run("export", tmp_path / "both.csv")
    with (tmp_path / "both.csv").open(encoding="utf-8-sig") as file:
        numbers = {row["number"] for row in csv.DictReader(file)}
    assert numbers == {f"01-12/{number}" for number in range(1, 2401)}


def test_a_killed_import_leaves_nothing(installation, tmp_path):
    rows = "".join(f"id{n},01.02.2026,Text {n},Old kind,A > B,\n" for n in range(500))
    (tmp_path / "big.csv").write_text(HEAD + rows)
    (tmp_path / "small.csv").write_text(HEAD + "id1,01.02.2026,Other,Letter,C,\n")
    killer = (
        "import os; from pathlib import Path; from dms.exchange.importer.sources import *;"
        "from dms.people.models import operator;"
        "import_path(operator(), Path('big.csv'), ImportOptions(),"
        "progress=lambda _, step: 'Writ' in step and os.kill(os.getpid(), 9))"
    )
    assert installation.attempt("shell", "-c", killer).returncode == -9
    assert installation.run("import", "small.csv").startswith("Added: 1.")
    installation.run("export", "out.csv")
    assert [line.split(",")[2] for line in (tmp_path / "out.csv").read_text().splitlines()[1:]] == ["01-12/1"]
