import os
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from dms.inbox.models import Item
from dms.inbox.sources import folder as source
from dms.jobs.kinds import unwatched
from dms.site import environment
from tests.conftest import client_of

PDF = b"%PDF-1.4\npages\n%%EOF\n"


@pytest.fixture
def folder(office, settings, tmp_path, time_machine, monkeypatch):
    time_machine.move_to(timezone.now())
    monkeypatch.setattr(source.time, "sleep", time_machine.shift)
    settings.INBOX_FOLDER = tmp_path / "scans"
    settings.INBOX_FOLDER.mkdir()
    return settings.INBOX_FOLDER


def collect():
    source.collect_folder(unwatched)
    return list(Item.objects.order_by("id").values_list("title", flat=True))


def test_whole_files_are_taken_and_removed_and_the_rest_are_left(folder, tmp_path):
    (folder / "day").mkdir()
    (folder / "day" / os.fsdecode("Письмо из прокуратуры.pdf".encode("cp1251"))).write_bytes(PDF)
    (tmp_path / "private.pdf").write_bytes(PDF + b"%%EOF")
    (folder / "link.pdf").symlink_to(tmp_path / "private.pdf")
    for name in ("scan.pdf.part", ".hidden.pdf", "Thumbs.db"):
        (folder / name).write_bytes(PDF + name.encode() + b"%%EOF")
    (folder / "empty.pdf").touch()
    assert collect() == ["Письмо из прокуратуры.pdf"]
    assert (len(list(folder.iterdir())), list((folder / "day").iterdir())) == (6, [])


def test_a_file_is_not_taken_while_the_scanner_pauses_in_the_middle_of_it(folder, time_machine):
    scan = folder / "scan.pdf"
    scan.write_bytes(PDF[:12])
    collect()
    time_machine.shift(timedelta(minutes=5))
    assert collect() == []
    scan.write_bytes(PDF)
    assert collect() == ["scan.pdf"]
    assert Item.objects.get().files.get().content.size == len(PDF)


def test_a_tiff_waits_for_more_pages_and_a_cut_file_is_taken_in_the_end(folder, time_machine):
    (folder / "a.tif").write_bytes(b"II*\0page")
    (folder / "b.pdf").write_bytes(PDF[:12])
    assert collect() == []
    time_machine.shift(source.QUIET_TIFF)
    assert collect() == ["a.tif"]
    time_machine.shift(source.QUIET_CUT_SHORT)
    assert collect() == ["a.tif", "b.pdf"]


@pytest.mark.parametrize("killed_in", ["dms.inbox.actions.arrival.queue_item", "pathlib.Path.unlink"])
def test_a_kill_before_or_after_storing_loses_and_doubles_nothing(folder, monkeypatch, killed_in):
    def kill(*arguments, **options):
        raise SystemExit

    (folder / "scan.pdf").write_bytes(PDF)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(killed_in, kill)
        collect()
    assert (folder / "scan.pdf").exists()
    assert collect() == ["scan.pdf"]
    assert not (folder / "scan.pdf").exists()


def test_a_file_past_the_limit_stays_and_is_named_only_to_clerks(office, folder, settings):
    settings.MAX_FILE_BYTES = 100
    (folder / "a-huge.pdf").write_bytes(PDF * 100)
    (folder / "b.pdf").write_bytes(PDF)
    assert collect() == ["b.pdf"]
    assert (folder / "a-huge.pdf").exists()
    status = client_of(office.admin).get("/status/").text
    assert "The file is larger" in status and "a-huge" not in status
    assert "a-huge.pdf" in client_of(office.clerk).get("/inbox/").text


def test_a_missing_folder_shows_in_the_status_until_it_is_back(office, folder):
    def error():
        collect()
        return client_of(office.admin).get("/api/v1/status/").json()["sources"][0]["error"]

    folder.rmdir()
    assert error()
    folder.mkdir()
    assert not error()


@pytest.mark.parametrize("given", ["", "home", "home/files/ab"])
def test_the_folder_cannot_hold_dyaks_own_files(monkeypatch, tmp_path, given):
    monkeypatch.setenv("DYAK_INBOX_FOLDER", str(tmp_path / given))
    with pytest.raises(ImproperlyConfigured):
        environment.inbox_folder(tmp_path / "home")
