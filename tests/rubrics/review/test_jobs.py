import io
import json
from datetime import timedelta

import pytest
import time_machine
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.utils import timezone

from dms.db.transaction import Conflict
from dms.documents.actions.corrections import correct_document
from dms.documents.actions.registration import register_document
from dms.documents.models import Document, Rubric
from dms.files.actions.attachments import attach_file
from dms.jobs.models import Job
from dms.jobs.runner import run_now, run_queued
from dms.people.models import operator
from rubrics.models import Suggestion
from rubrics.review import jobs
from rubrics.review.actions import triage
from rubrics.review.actions.apply import apply_suggestion
from rubrics.schedule import review_is_due
from rubrics.thesaurus.selectors import words_of
from tests.conftest import client_of
from tests.rubrics.letters import CHANGES, SUBJECTS, Letter, every_change, letters, receive, reviewed, steady


def test_the_command_lists_suggestions_strongest_first(office):
    receive(every_change())
    call_command("rubrics", "review", "--json", stdout=(out := io.StringIO()))
    listed = json.loads(out.getvalue())
    assert sorted(one["change"] for one in listed) == sorted(CHANGES)
    assert [one["strength"] for one in listed] == sorted((one["strength"] for one in listed), reverse=True)
    [new] = [one for one in listed if one["change"] == "new"]
    assert "самокат" in new["groups"][0]["keywords"]
    assert Document.objects.filter(external_id__in=new["documents"]).count() == len(new["documents"]) >= 36


@pytest.mark.parametrize("mail", [[], [Letter(1, "123", "")], [Letter(1, "фонарь", "Свет")], letters("light", "", 30)])
def test_both_jobs_run_in_an_office_that_has_hardly_begun(office, mail):
    assert reviewed(mail) == {}
    assert run_now("rubrics.read")["documents"] >= len(mail)


def test_hard_answers_raise_the_saving(office):
    receive(steady())
    receive(CHANGES["new"](), executors="Комитет ЖКХ; Outsider")
    new = reviewed()["new"]
    count = new.evidence.count()
    assert (new.misfiled, new.hard, new.saving) == (0, count, pytest.approx(count * (45 - 5), rel=0.01))
    assert new.groups.get().responsible == office.unit


def test_a_later_review_keeps_the_admins_work_and_adds_new_evidence(office):
    split = reviewed(steady() + CHANGES["split"]())["split"]
    dogs, swings = split.groups.all()
    moved = dogs.evidence.first().document_id
    triage.edit_groups(office.admin, split, [{"name": "Собаки"}, {"name": "Площадки"}])
    seen = triage.move_documents(office.admin, split, [moved], swings.pk).version

    assert reviewed(letters("swings", "Дворы", 20, newest=2))["split"] == split
    assert [(one.name, one.evidence.count()) for one in split.groups.all()] == [("Собаки", 29), ("Площадки", 46)]
    with pytest.raises(Conflict):
        apply_suggestion(office.admin, split, seen)


def test_a_dismissed_suggestion_returns_only_with_new_evidence(office):
    triage.dismiss_suggestion(office.admin, reviewed(steady() + CHANGES["new"]())["new"])
    assert reviewed(letters("scooters", "Свет", 3, oldest=5)) == {}
    assert list(reviewed(letters("scooters", "Свет Вода", 25, oldest=5))) == ["new"]


def test_a_postponed_suggestion_comes_back_on_its_day(office):
    merge = triage.postpone_suggestion(office.admin, reviewed(steady() + CHANGES["merge"]())["merge"])
    assert reviewed() == {}
    with time_machine.travel(timezone.now() + timedelta(days=30)):
        assert reviewed() == {"merge": merge}


def test_national_entries_are_not_offered_for_retirement_or_merging(office):
    receive(every_change())
    Rubric.objects.filter(name__in=["Телевидение", "Мусор"]).update(code="0003.0009.0099.0733")
    assert sorted(reviewed()) == ["junction", "new", "split"]


def test_findings_older_than_an_applied_change_are_not_stored(office, monkeypatch):
    merge, search = reviewed(steady() + CHANGES["merge"]())["merge"], jobs.review
    monkeypatch.setattr(jobs, "review", lambda *given: apply_suggestion(office.admin, merge) and search(*given))
    assert reviewed() == {}


def test_restricted_documents_teach_nothing(office):
    receive(CHANGES["new"](), access="restricted")
    assert reviewed(steady()) == {}
    assert "самокат" not in [word.term for word in words_of(Rubric.objects.get(name="Свет"))]


def test_documents_restricted_later_leave_the_words_and_the_evidence_at_once(office):
    new, admin = reviewed(steady() + CHANGES["new"]())["new"], client_of(office.admin)
    light = Rubric.objects.get(name="Свет").pk
    pages = ["/rubrics/review/", f"/rubrics/{light}/?all", f"/api/v1/rubrics/{light}/", "/api/v1/rubrics/changes/"]
    pages += [
        new.get_absolute_url(),
        f"{new.get_absolute_url()}documents/",
        f"/api/v1/rubrics/changes/{new.pk}/documents/",
    ]

    def telling():
        words = ("самокат", "прокат", "курьер", "шлем", "аккумулятор")
        return [url for url in pages if any(word in admin.get(url).content.decode().lower() for word in words)]

    assert telling() == pages
    # Even from an admin who may read them.
    office.admin.is_custodian = True
    office.admin.save()
    for document in Document.objects.all():
        if document.summary.split()[0] in SUBJECTS["scooters"].split():
            correct_document(operator(), document, {"access": "restricted"}, None)
    assert telling() == []
    run_now("rubrics.read")
    assert Job.objects.filter(kind="rubrics.review", state="queued").exists()
    assert reviewed() == {}
    assert telling() == []
    assert words_of(Rubric.objects.get(pk=light))


def test_the_review_is_due_at_night_and_after_a_large_import(office):
    assert not review_is_due()
    noon = timezone.localtime().replace(hour=12)
    with time_machine.travel(noon) as clock:
        receive(letters("light", "Свет", 10))
        assert review_is_due()
        reviewed()
        clock.shift(timedelta(hours=8))
        assert not review_is_due()
        clock.shift(timedelta(hours=7))
        assert review_is_due()
        reviewed()
        receive(steady())
        assert review_is_due()
    assert not Suggestion.objects.exists()


def test_the_papers_method_is_chosen_by_the_admin_or_for_one_run(office):
    def methods(*options):
        call_command("rubrics", "review", "--json", *options, stdout=(out := io.StringIO()))
        return {one["method"] for one in json.loads(out.getvalue())}

    receive(every_change())
    assert (methods("--method=paper"), methods()) == ({"paper"}, {"dyak"})
    admin = client_of(office.admin)
    assert admin.patch("/api/v1/rubrics/review/rules/", {"method": "other"}).status_code == 400
    admin.patch("/api/v1/rubrics/review/rules/", {"method": "paper"})
    assert methods() == {"paper"}
    assert "Practically all recent documents" in admin.get(reviewed()["retire"].get_absolute_url()).text


@pytest.mark.parametrize("rules", [{"alpha": 0.5}, {"alpha": 0.2, "beta": 0.5}])
def test_the_papers_method_is_refused_at_thresholds_that_leave_it_blind(office, rules):
    admin, address = client_of(office.admin), "/api/v1/rubrics/review/rules/"
    assert admin.patch(address, rules).status_code == 200
    assert admin.patch(address, {"method": "paper"}).status_code == 400
    with pytest.raises(CommandError, match="alpha under"):
        call_command("rubrics", "review", "--method=paper")


def test_a_card_without_text_is_reviewed_by_its_file(office):
    receive(steady())
    for _ in range(3):
        card = register_document(office.clerk, {"summary": "Письмо", "rubrics": [Rubric.objects.get(name="Свет")]})
        attach_file(office.clerk, card, "письмо.txt", ContentFile("Сломан прожектор".encode()))
    run_queued()
    reviewed()
    assert "прожектор" in [word.term for word in words_of(Rubric.objects.get(name="Свет"))]
