from importlib import import_module

from django.apps import apps
from django.core.management import call_command

from dms.documents.actions.registration import delete_draft, save_draft
from dms.documents.models import Document, Kind, Rubric
from dms.documents.search import jobs
from dms.documents.search.index import stale_documents, unindex
from dms.documents.search.models import Entry
from dms.jobs.models import Job
from dms.jobs.queue import sweep
from dms.jobs.runner import run_now, run_queued
from dms.people.actions.directories import save_entry
from dms.people.models import Correspondent


def test_a_changed_card_is_found_by_its_new_words_only(office, found):
    draft = save_draft(office.clerk, {"summary": "Крыша"})
    save_draft(office.clerk, {"summary": "Забор"}, draft=draft)
    assert (found("крыша"), found("забор")) == ([], [draft.pk])
    delete_draft(office.clerk, draft)
    assert not Entry.objects.exists()


def test_renamed_entries_are_found_by_their_new_names(office, register, found):
    sender, kind, rubric = (model.objects.create(name="Прежнее") for model in (Correspondent, Kind, Rubric))
    document = register(correspondent=sender, kind=kind, rubrics=[rubric], addressees=[office.unit])
    for entry, name in {sender: "Водоканал", kind: "Телеграмма", rubric: "Дороги", office.unit: "Инспекция"}.items():
        entry.name = name
        save_entry(office.admin, entry)
        assert found(name) == [document.pk]
    assert found("прежнее") == stale_documents() == []


def test_a_much_used_entry_is_reindexed_in_the_background(office, register, found, monkeypatch):
    monkeypatch.setattr(jobs, "BATCH", 1)
    kind = Kind.objects.create(name="Прежнее")
    older, newer = register(kind=kind), register(kind=kind)
    kind.name = "Телеграмма"
    save_entry(office.admin, kind)
    assert found("телеграмма") == [newer.pk]
    run_queued()
    assert found("телеграмма") == [newer.pk, older.pk]


def test_stale_entries_are_named_and_mended(register, found):
    _sound, altered, missing = register(), register(), register()
    Document.objects.filter(pk=altered.pk).update(summary="Забор")
    unindex([missing.pk])
    stray = Entry.objects.create(pk=missing.pk + 100, terms=" лишний ")
    assert stale_documents() == [altered.pk, missing.pk, stray.pk]
    call_command("reindex")
    assert (stale_documents(), found("забор")) == ([], [altered.pk])


def test_an_upgraded_index_serves_until_it_is_rebuilt(register, found):
    older = register("Крыша, 5 марта 2026")
    Entry.objects.update(terms=" №1 крыша 5 март 2026 ||  ")
    import_module("dms.documents.search.migrations.0002_rebuild").ask_for_rebuild(apps, None)
    assert (found("крыши"), found("05.03.2026"), stale_documents()) == ([older.pk], [], [])
    sweep()
    assert Job.objects.filter(kind="search.rebuild").exists()
    run_now("search.rebuild")
    assert (found("05.03.2026"), jobs.needs_rebuild(), stale_documents()) == ([older.pk], False, [])
