import pytest
from django.core.management import CommandError, call_command

from dms.documents.models import Document
from dms.people.models import User


def test_a_dry_run_shows_all_that_was_decided(db, tmp_path, capsys, time_machine):
    time_machine.move_to("2027-03-01")
    (path := tmp_path / "old.csv").write_text(
        "Рег. №;Дата;Исполнитель;Пометка;Статус\n01-12/7;01.02.2027;Отдел связи;ДСП;\n;02.02.2027;Ли А.А.;;в дело\n"
    )
    call_command("import", path, "--dry-run")
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("Added: 2.") and not Document.objects.exists()
    assert {
        "File → Входящие",
        "  Статус → Mark of completion (completion_mark)",
        "In progress: 1. Completed: 0. Archive: 1. With restricted access: 1.",
        "Входящие: new cards 2, next number 01-12/9",
        "  Отдел связи (unit)",
        "  Ли А.А.",
    } <= set(lines)


def test_the_command_says_how_to_answer(db, tmp_path, capsys):
    (path := tmp_path / "old.csv").write_text("Дата;Материал\n01.02.2026;ДСП\n")
    with pytest.raises(CommandError, match="What access"):
        call_command("import", path)
    assert "--answer 'Материал: дсп=ordinary'" in capsys.readouterr().err
    call_command("import", path, "--answer", "Материал: дсп=ordinary")
    assert Document.objects.get().access == "ordinary"


def test_restricted_cards_that_nobody_will_see(office, bring):
    rows = (
        f"Дата;Исполнитель;Гриф\n01.02.2026;{office.clerk.party.name};ДСП\n02.02.2026;Зуев П.Р.;ДСП\n03.02.2026;;ДСП\n"
    )
    assert "has a login: 2." in bring(rows, dry_run=True).warnings[0]
    User.objects.filter(pk=office.clerk.pk).update(is_custodian=True)
    assert not any("has a login" in warning for warning in bring(rows, dry_run=True).warnings)
