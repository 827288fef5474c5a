import csv
import hashlib
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests.installation import Installation
from tests.operations.traffic import everything_in

LETTERS = [("Не горят фонари", "Освещение", "Громов С.Н. > Лебедев И.А."), ("Течёт крыша", "Кровля", "Ким В.С.")]


def write_journal(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["external_id", "registered_at", "summary", "rubrics", "executors", "completed_at"])
        for index in range(rows):
            summary, rubric, executors = LETTERS[index % 2]
            done = "2026-04-01T10:00:00.123456" if index % 3 else ""
            table.writerow(
                [
                    f"old-{index}",
                    f"2026-03-{index * 28 // rows + 1:02}",
                    f"{summary}, дом {index}",
                    rubric,
                    executors,
                    done,
                ]
            )
    return path


def exported(office):
    office.run("export", office.home.parent / "journal.csv")
    return (office.home.parent / "journal.csv").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """An embedded office with history, models, a file and an unread letter; its backup; a clerk's REST session."""
    folder = tmp_path_factory.mktemp("saved")
    office = Installation(folder / "office")
    office.run("import", write_journal(folder / "old.csv", 60))
    office.run("train")
    api = office.api("anna", "clerk")
    try:
        url = f"{office.serve('--web-only').url}/api/v1/documents/"
        pk = api.post(url, json={"summary": "С приложением"}).json()["id"]
        assert api.post(f"{url}{pk}/files/", files={"file": ("Акт.txt", "Акт осмотра".encode())}).status_code == 201
        letter = {"file": ("Письмо.txt", "Письмо из очереди".encode())}
        assert api.post(url.replace("documents", "inbox"), files=letter).status_code == 201
        draft = api.post(url, json={"summary": "Черновик", "draft": True}).json()["id"]
        assert api.delete(f"{url}{draft}/").ok
    finally:
        office.stop()
    office.run("backup", folder / "backup.zip")
    return office, folder / "backup.zip", api


def test_a_backup_restores_whole_on_either_database_and_back(saved, installation, tmp_path):
    original, backup, api = saved
    installation.run("restore", backup)
    assert exported(installation) == exported(original)
    installation.run("verify")
    questions = write_journal(tmp_path / "questions.csv", 2)
    rubrics = [json.loads(line)["rubrics"][0]["name"] for line in installation.run("suggest", questions).splitlines()]
    assert rubrics == ["Освещение", "Кровля"]

    url = f"{installation.serve('--web-only').url}/api/v1/documents/"
    assert len(api.get(url, params={"q": "крыши"}).json()["results"]) == 25
    inbox = url.replace("documents", "inbox")
    [item] = api.get(inbox).json()["results"]
    assert item["state"] == "waiting"
    assert api.get(f"{inbox}{item['id']}/files/{item['files'][0]['id']}/").content.decode() == "Письмо из очереди"

    # The second backup is taken while documents keep coming.
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(installation.run, "backup", tmp_path / "second.zip")
        numbers = []
        while not second.done() or not numbers:
            numbers.append(api.post(url, json={"summary": "Новое", "executors": ["Ким В.С."]}).json()["number"])
        second.result()
    assert numbers[0] == "01-12/2"
    deleted = [one for one in everything_in(api, url.replace("documents", "changes")) if "draft" in one["action"]]
    assert deleted == [], "a new card took the id, and so the history, of the deleted draft"
    embedded = Installation(tmp_path / "embedded")
    embedded.run("restore", tmp_path / "second.zip")
    embedded.run("verify")
    assert exported(installation).startswith(exported(embedded))


def test_a_damaged_backup_and_a_full_office_are_refused_before_anything_changes(saved, installation, tmp_path):
    _, backup, _ = saved
    installation.run("import", write_journal(tmp_path / "own.csv", 3))
    before = exported(installation)
    assert "--replace" in installation.attempt("restore", backup).stderr

    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-500])
    with ZipFile(backup) as whole, ZipFile(tmp_path / "altered.zip", "w") as altered:
        for name in whole.namelist():
            altered.writestr(name, whole.read(name).replace("осмотра".encode(), "приёмки".encode()))
    for name in ("cut.zip", "altered.zip"):
        refusal = installation.attempt("restore", tmp_path / name, "--replace")
        assert (refusal.returncode, "damaged" in refusal.stderr) == (1, True)
    assert exported(installation) == before

    replaced = installation.home / "files" / "00" / ("0" * 64)
    replaced.parent.mkdir(parents=True)
    replaced.touch()
    installation.run("restore", backup, "--replace")
    assert "С приложением" in exported(installation)
    kept = [path for path in (installation.home / "files").rglob("*") if path.is_file()]
    assert (len(kept), replaced in kept) == (2, False)


def test_a_cursor_from_after_the_backup_misses_nothing_after_a_restore(saved, installation):
    _, backup, api = saved
    cursor = 0
    for summary in ("Потеряно при сбое", "После восстановления"):
        installation.run("restore", backup, "--replace")
        url = f"{installation.serve('--web-only').url}/api/v1"
        card = api.post(f"{url}/documents/", json={"summary": summary}).json()["id"]
        feed = api.get(f"{url}/changes/", params={"cursor": cursor, "limit": 1000}).json()
        assert card in [change["document"] for change in feed["results"]]
        cursor = feed["cursor"]
        installation.stop()


def test_verification_finds_an_altered_file_and_a_stale_index(saved, tmp_path):
    office = Installation(tmp_path / "office")
    office.run("restore", saved[1])
    [stored] = (office.home / "files").rglob(hashlib.sha256("Акт осмотра".encode()).hexdigest())
    stored.write_bytes(b"forged")
    with closing(sqlite3.connect(office.home / "office.sqlite3")) as database, database:
        database.execute("DELETE FROM search_index WHERE id = 1")
    verdict = office.attempt("verify")
    assert (verdict.returncode, stored.name in verdict.stderr, "search index: 1" in verdict.stderr) == (1, True, True)
    assert stored.name in office.attempt("backup", tmp_path / "backup.zip").stderr


def test_an_embedded_office_is_copied_before_a_migration(tmp_path):
    office = Installation(tmp_path / "office")
    office.run("adduser", "anna", "--role", "clerk")
    office.run("migrate", "sessions", "zero")
    assert office.run("token", "anna")
    [copy] = (office.home / "backups").glob("*.sqlite3")
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT username FROM people_user").fetchall() == [("anna",)]
        assert not database.execute("SELECT 1 FROM django_migrations WHERE app = 'sessions'").fetchall()
