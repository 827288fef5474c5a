from datetime import timedelta
from random import Random

import pytest
import time_machine
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from dms.db.transaction import Conflict
from dms.documents.actions.refiling import filings_as_of
from dms.documents.actions.registration import register_document
from dms.documents.card import set_rubrics
from dms.documents.models import Document, Filing, FormerFiling, Rubric
from dms.jobs.models import Job
from rubrics.review.actions import apply
from rubrics.review.actions.apply import apply_suggestion, preview_of, undo_suggestion
from rubrics.review.actions.triage import edit_groups, move_documents
from tests.conftest import client_of
from tests.rubrics.letters import CHANGES, every_change, letters, receive, reviewed, steady


def everything():
    filings = Filing.objects.order_by("document", "id").values_list("document", "rubric", "result")
    return list(Rubric.objects.order_by("id").values()), list(filings), list(FormerFiling.objects.values())


def report(days_ago=1):
    return sorted(filings_as_of(Document.objects.all(), timezone.localdate() - timedelta(days_ago)))


def sizes():
    return {rubric.name: rubric.filings.count() for rubric in Rubric.objects.filter(retired=False)}


def test_apply_then_undo_restores_everything(office):
    found, rubrics = reviewed(every_change()), list(Rubric.objects.order_by("id"))
    names = ["Первая", "Вторая", "Дворы", "Мусор", "отходы", "Свет", "Телевидение"]

    @settings(max_examples=12, phases=[Phase.explicit, Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.permutations(sorted(found)), st.integers(1, 5), st.randoms(use_true_random=True))
    @example(["retire", "junction", "split", "merge", "new"], 5, Random(20692926))
    @transaction.atomic
    def check(order, count, random):
        for document in random.sample(list(Document.objects.order_by("id")), 25):
            set_rubrics(document, random.sample(rubrics, random.randint(0, 3)))
            for filing in document.filings.all():
                Filing.objects.filter(pk=filing.pk).update(result=random.choice(["", "supported", "declined"]))
        before, reported, applied = everything(), report(), []
        for suggestion in (found[change] for change in order[:count]):
            groups = [group.pk for group in suggestion.groups.all()]
            if suggestion.change != "retire" and random.random() < 0.7:
                edits = [
                    {"name": random.choice(names), "responsible": random.choice([office.unit, None])} for _ in groups
                ]
                edit_groups(office.admin, suggestion, edits)
            if suggestion.regroupable:
                documents = random.sample(
                    list(suggestion.evidence.order_by("id").values_list("document", flat=True)), 5
                )
                move_documents(office.admin, suggestion, documents, random.choice([*groups, None]))
            earlier = everything()
            try:
                applied.append(apply_suggestion(office.admin, suggestion))
            except (ValidationError, Conflict):
                assert everything() == earlier
            else:
                assert everything() != earlier
            assert report() == reported
        for suggestion in reversed(applied):
            undo_suggestion(office.admin, suggestion)
        assert everything() == before
        transaction.set_rollback(True)

    check()


def test_each_change_does_what_its_preview_says_and_is_not_raised_again(office):
    found = reviewed(every_change())
    before = sizes()
    edit_groups(office.admin, found["split"], [{"name": "Собаки", "responsible": office.unit}, {"name": "Площадки"}])
    edit_groups(office.admin, found["new"], [{"name": "Самокаты"}])
    for suggestion in found.values():
        preview, held = preview_of(office.admin, suggestion), sizes()
        apply_suggestion(office.admin, suggestion)
        for target in preview["targets"]:
            assert sizes()[target["rubric"].name] == held.get(target["rubric"].name, 0) + target["documents"]
    after = sizes()
    assert set(before) - set(after) == {"Дворы", "Отходы", "Телевидение"}
    assert [after[name] for name in ("Собаки", "Площадки", "Самокаты", "Мусор", "Свет")] == [30, 25, 40, 60, 60]
    assert Rubric.objects.get(name="Собаки").responsible == office.unit
    assert {"recommender.train", "rubrics.review"} <= set(
        Job.objects.filter(state="queued").values_list("kind", flat=True)
    )
    assert reviewed() == {}


def test_a_merge_takes_restricted_documents_too_without_counting_them_aloud(office):
    merge = reviewed(steady() + CHANGES["merge"]())["merge"]
    visible = sizes()["Отходы"]
    receive(letters("waste", "Отходы", 3), access="restricted")
    assert preview_of(office.admin, merge)["targets"][0]["documents"] == visible
    apply_suggestion(office.admin, merge)
    assert sizes()["Мусор"] == 63


def test_a_national_entry_is_split_into_local_rubrics_that_map_to_it(office):
    receive(steady() + CHANGES["split"]())
    Rubric.objects.filter(name="Дворы").update(code="0003.0009.0099.0733")
    apply_suggestion(office.admin, reviewed()["split"])
    national = Rubric.objects.get(name="Дворы", retired=False)
    assert [rubric.maps_to for rubric in national.children.all()] == [national, national]


def test_undo_on_a_later_day_keeps_the_reports_between_and_the_clerks_work(office):
    split = reviewed(steady() + CHANGES["split"]())["split"]
    edit_groups(office.admin, split, [{"name": "Собаки"}, {"name": "Площадки"}])
    before = sizes()
    apply_suggestion(office.admin, split)
    dogs, light = Rubric.objects.get(name="Собаки"), Rubric.objects.get(name="Свет")
    latecomer = register_document(office.clerk, {"summary": "Стая собак", "rubrics": [light, dogs]})
    corrected, decided = list(dogs.documents.order_by("id")[:2])
    set_rubrics(corrected, [light])
    decided.filings.update(result="supported")

    with time_machine.travel(timezone.now() + timedelta(days=3)):
        between = report()
        undo_suggestion(office.admin, split)
        assert report() == between
        assert sizes() == before | {"Свет": before["Свет"] + 2}
        assert [rubric.name for rubric in latecomer.filed_under] == ["Свет", "Дворы"]
        assert list(decided.filings.values_list("rubric__name", "result")) == [("Дворы", "supported")]
        apply_suggestion(office.admin, split)
        assert Rubric.objects.get(name="Собаки", retired=False) == dogs


def test_changes_that_build_on_each_other_come_off_in_order(office):
    mail = steady() + letters("dogs", "Дворы Двор", 40) + letters("swings", "Дворы Двор", 40)
    merge = apply_suggestion(office.admin, reviewed(mail)["merge"])
    apply_suggestion(office.admin, reviewed()["split"])
    with pytest.raises(Conflict, match="later change"):
        undo_suggestion(office.admin, merge)


def test_a_failure_or_a_refusal_changes_nothing(office, monkeypatch):
    split, before = reviewed(steady() + CHANGES["split"]())["split"], everything()
    with pytest.raises(PermissionDenied):
        apply_suggestion(office.clerk, split)
    with pytest.raises(Conflict):
        undo_suggestion(office.admin, split)
    monkeypatch.setattr(apply, "enqueue", lambda kind: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        apply_suggestion(office.admin, split)
    assert everything() == before


def test_a_split_says_how_many_documents_stay_behind(office):
    split = reviewed(steady() + CHANGES["split"]())["split"]
    assert preview_of(office.admin, split)["left_behind"] == 0
    move_documents(office.admin, split, [split.evidence.first().document_id], None)
    receive(letters("dogs", "Дворы", 2))
    receive(letters("dogs", "Дворы", 4), access="restricted")
    assert "<strong>3</strong>" in client_of(office.admin).get(f"{split.get_absolute_url()}preview/").text
    apply_suggestion(office.admin, split)
    assert Rubric.objects.get(name="Дворы").filings.count() == 3 + 4
