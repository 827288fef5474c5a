import json
import shutil

import pytest
from django.core.management import call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dms.documents.models import Document
from dms.exchange.readers.docsvision_json import Record
from dms.files.models import Attachment
from dms.people.models import Party
from dms.resolutions.models import Task

AT = "2016-06-16T09:28:37.6113165+03:00"


def person(tag, name, **more):
    return {"Id": tag, "Name": name, "Unit": {"Id": "u", "Name": "Отдел", "Type": 1}, **more}


def sample():
    helpers = [person("b", "Ли А.А.", Manager={"Id": "a"}), person("c", "Ли А.А.")]
    executors = [{"Executor": one, "Tasks": [{"Appointed": one, "ActualTerm": AT}]} for one in helpers]
    parts = [
        {"PartText": "Проверить", "Executors": executors},
        {"Cancelled": True, "Executors": [{"Executor": helpers[0]}]},
    ]
    card = {"Id": "d1", "Content": "О кровле", "RegistrationDate": AT, "AccessType": {"Name": "ДСП"}}
    card |= {
        "Addressees": [{"Reference": {"Id": "a"}}],
        "Files": [{"Name": "Акт", "Extension": "txt"}, {"Name": "../../own.txt"}],
    }
    return card, {"Tasks": [{"Appointed": person("a", "Ким В.С."), "ControlTerm": AT, "Parts": parts}]}


def write(tmp_path, card, resolution):
    folder = tmp_path / "export" / "d1"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "document.json").write_text(json.dumps(card), encoding="utf-8-sig")
    (folder / "resolution.json").write_text(json.dumps(resolution))
    (folder / "Акт.txt").write_text("крыша")
    return folder.parent


@pytest.mark.parametrize("zipped", [False, True])
def test_an_export(bring, tmp_path, zipped):
    export = write(tmp_path, *sample())
    (tmp_path / "own.txt").write_text("outside the export")
    (export / "d1" / "own.txt").symlink_to(tmp_path / "own.txt") if not zipped else None
    source = tmp_path / shutil.make_archive(tmp_path / "export", "zip", export) if zipped else export
    report = bring(source)
    assert report.added == 1 and "own.txt” is not in the export" in report.warnings[-1]
    document = Document.objects.get()
    assert (document.access, str(document.due_on), document.addressees[0].name) == (
        "restricted",
        "2016-06-16",
        "Ким В.С.",
    )
    assert list(Task.objects.values_list("level", "appointed__external_id", "role", "state")) == [
        (1, "a", "lead", "open"), (2, "b", "lead", "done"), (2, "c", "co", "done"), (2, "b", "lead", "cancelled")
    ]  # fmt: skip
    assert Task.objects.all()[1].appointed.manager.name == "Ким В.С."
    again = bring(source)
    assert (again.unchanged, again.conflicts) == (1, 0)
    assert [one.name for one in Attachment.objects.all()] == ["Акт.txt"]
    call_command("import", source, "--undo")
    assert not (Attachment.objects.exists() or Party.objects.exists())


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from places(inner)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_altered_json_is_read_or_refused(bring, tmp_path, data):
    files = list(sample())
    junk = st.sampled_from([None, True, 7, 1.5, "", "\x00", "я" * 600, "9999-12-31", [], [1], {}, {"Id": "a"}, [{}]])
    for holder, key in data.draw(st.lists(st.sampled_from(list(places(files))), max_size=3)):
        holder[key] = data.draw(junk)
    report = bring(write(tmp_path, *files), dry_run=True)
    assert report.problems or report.added == 1


def test_an_unset_date_is_no_date():
    assert Record({"ActualTerm": "0001-01-01T00:00:00"}).moment("ActualTerm") is None
