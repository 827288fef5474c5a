import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.management import call_command

from dms.db.transaction import Conflict, change
from dms.documents.actions.registration import REGISTERED, register_document
from dms.documents.models import Body, Document, Kind, Rubric
from dms.files.actions.attachments import attach_file
from dms.jobs.kinds import unwatched
from dms.jobs.models import Job
from dms.jobs.queue import sweep
from dms.jobs.runner import run_queued
from rubrics.ontology.actions.classes import delete_class, save_axis, save_class
from rubrics.ontology.actions.concepts import delete_concept, save_concept
from rubrics.ontology.actions.index import choose_formula
from rubrics.ontology.actions.proposals import accept_proposals, decline_proposals, request_proposals
from rubrics.ontology.class_editor import draft_from, preview_class, ties_among
from rubrics.ontology.jobs import classify
from rubrics.ontology.jobs.index import update_index
from rubrics.ontology.models import Axis, Concept, DocumentClass, Link, Profile, Proposal, TermStatistics
from rubrics.ontology.selectors import (
    about,
    classes_affected_by,
    classes_are_behind,
    concepts_of,
    in_class,
    index_is_behind,
    open_proposals,
    relations_of,
    unclassified,
)
from tests.conftest import client_of


def members(document_class):
    return set(in_class(Document.objects.all(), document_class))


def test_an_office_without_an_ontology_does_no_work(office):
    register_document(office.clerk, {"summary": "Яма"})
    sweep()
    assert not Job.objects.filter(kind__startswith="ontology").exists()


def test_a_document_shows_its_concepts_in_its_own_words(town):
    [found] = concepts_of(town.cold)
    assert (found.concept, found.degree, found.words) == (town.heating, 1, ["отопления", "холодные батареи"])


def test_a_concept_finds_its_kinds_parts_and_mapped_terms_but_not_its_associates(office, town):
    assert list(about(Document.objects.all(), town.transport)) == [town.pothole]
    for relation, expected in [("associated", set()), ("is_a", {town.cold}), ("maps_to", {town.cold})]:
        save_concept(office.admin, {"is_a": [], relation: [town.roads]}, town.heating)
        assert set(about(Document.objects.all(), town.transport)) == {town.pothole} | expected


def test_the_scheduler_notices_new_and_changed_documents(office, town, time_machine):
    new = register_document(office.clerk, {"summary": "Разбита трасса"})
    Body.objects.filter(document=town.greeting).update(text="И дайте отопление")
    with change():
        REGISTERED.record(office.clerk, town.greeting.pk)
    time_machine.move_to(new.registered_at.timestamp() + 60)
    sweep()
    Job.objects.exclude(kind__startswith="ontology").delete()
    run_queued()
    assert members(town.travel) == {town.pothole, new}
    assert members(town.warmth) == {town.cold, town.greeting}
    assert not index_is_behind()


def test_the_text_of_a_file_counts_once_it_is_read(office, town):
    attach_file(office.clerk, town.greeting, "письмо.txt", ContentFile("Верните отопление".encode()))
    run_queued()
    update_index(unwatched)
    assert [(one.concept, one.words) for one in concepts_of(town.greeting)] == [(town.heating, ["отопление"])]


def test_imported_documents_are_indexed(town, tmp_path):
    (tmp_path / "journal.csv").write_text("registered_at,summary\n2020-01-02,Ремонт трассы\n")
    TermStatistics.objects.update(archive=4)
    call_command("import", str(tmp_path / "journal.csv"))
    assert update_index(unwatched) == 1
    assert {one.summary for one in members(town.travel)} == {town.pothole.summary, "Ремонт трассы"}


def test_only_the_changed_documents_are_read_again(office, town):
    with change():
        REGISTERED.record(office.clerk, town.cold.pk)
    assert update_index(unwatched) == 1


def test_changes_to_the_ontology_reach_the_classes(office, town):
    save_concept(office.admin, {"context": {"юбилей": 1}}, town.heating)
    save_concept(office.admin, {"part_of": []}, town.roads)
    run_queued()
    assert (members(town.warmth), members(town.travel)) == ({town.cold, town.greeting}, set())
    delete_concept(office.admin, town.roads)
    choose_formula(office.admin, "distance")
    call_command("ontology", "index")
    assert concepts_of(town.pothole) == []
    assert not index_is_behind()


def test_a_tie_is_unclassified_until_soft_borders_or_a_deletion_settle_it(office, town, monkeypatch):
    monkeypatch.setattr(classify, "BLOCK", 2)
    exact = save_class(office.admin, town.axis, "Дороги", {"high": [town.roads]})
    run_queued()
    assert (members(exact), members(town.travel)) == ({town.pothole}, set())
    axis = save_axis(office.admin, "Тема", soft=False, axis=town.axis)
    run_queued()
    assert set(unclassified(Document.objects.all(), axis)) == {town.pothole, town.greeting}
    assert ties_among(axis, [town.pothole, town.cold]) == {town.pothole.pk: ["Проезд", "Дороги"]}
    delete_class(office.admin, exact)
    run_queued()
    assert members(town.travel) == {town.pothole}
    assert not classes_are_behind()


def test_a_change_in_the_middle_of_reclassifying_is_not_lost(office, town, monkeypatch):
    monkeypatch.setattr(classify, "BLOCK", 1)
    save_class(office.admin, town.axis, "Проезд", {"low": [town.roads]}, town.travel)
    changes = iter([{"high": [town.roads]}])

    def interfere(share, step):
        if definition := next(changes, None):
            save_class(office.admin, town.axis, "Проезд", definition, town.travel)

    classify.reclassify(interfere)
    assert members(town.travel) == {town.pothole}


def test_axes_are_independent(office, town):
    both = save_class(office.admin, save_axis(office.admin, "Раздел"), "ЖКХ", {"high": [town.roads, town.heating]})
    run_queued()
    assert (members(both), members(town.warmth)) == ({town.pothole, town.cold}, {town.cold})


def test_a_trial_foretells_what_saving_would_do(office, town):
    def tried(concept, instead_of=None):
        catch = preview_class(office.admin, town.axis, {"high": [concept]}, instead_of)
        return catch.newest, catch.tied, catch.outscored

    assert tried(town.heating) == ([], 1, 0)
    assert tried(town.heating, town.warmth) == ([town.cold], 0, 0)
    save_class(office.admin, town.axis, "Проезд", {"high": [town.roads]}, town.travel)
    assert tried(town.transport) == ([], 0, 1)


def test_a_definition_is_drafted_from_examples(office, town):
    assert draft_from(office.admin, [town.cold]) == {"high": [town.heating], "middle": [], "low": []}
    with pytest.raises(ValidationError, match="share no concept"):
        draft_from(office.admin, [town.cold, town.pothole])


def test_refusals_change_nothing(office, town):
    with pytest.raises(ValidationError, match="cycle") as refusal:
        save_concept(office.admin, {"is_a": [town.roads]}, town.transport)
    assert list(refusal.value.message_dict) == ["is_a"]
    with pytest.raises(Conflict, match="Тепло"):
        delete_concept(office.admin, town.heating)
    assert (Link.objects.count(), Concept.objects.count()) == (1, 3)


def test_an_association_is_seen_and_removed_from_either_end(office, town):
    save_concept(office.admin, {"associated": [town.roads]}, town.heating)
    assert relations_of(town.roads)["associated"] == [town.heating]
    save_concept(office.admin, {"associated": []}, town.roads)
    assert relations_of(town.heating)["associated"] == []


@pytest.fixture
def proposed(office):
    town = Rubric.objects.create(name="Город", keywords="благоустройство, сквер")
    roads, heat = Rubric.objects.create(name="Проезд", parent=town), Rubric.objects.create(name="Тепло")
    kind, other = Kind.objects.create(name="Кляуза"), Kind.objects.create(name="Депеша")
    for _ in range(3):
        register_document(office.clerk, {"summary": "Глубокая яма в асфальте", "rubrics": [roads], "kind": kind})
        register_document(office.clerk, {"summary": "Остыли батареи", "rubrics": [heat], "kind": other})
        register_document(office.clerk, {"summary": "Батареи в бункере", "rubrics": [heat], "access": "restricted"})
    request_proposals(office.admin)
    run_queued()


def test_accepted_proposals_classify_the_archive(office, proposed):
    assert {"Яма", "Асфальт", "Батарея"} == set(Proposal.objects.filter(source="term").values_list("name", flat=True))
    accept_proposals(office.admin, Proposal.objects.exclude(source="term"))
    run_queued()
    assert Axis.objects.count() == 2
    sizes = {one.name: len(members(one)) for one in DocumentClass.objects.all()}
    assert sizes == {"Проезд": 3, "Тепло": 6, "Город": 0, "Кляуза": 3, "Депеша": 6}
    assert Link.objects.filter(source__name="Проезд", relation="part_of", target__name="Город").exists()


def test_restricted_documents_are_indexed_but_never_learned_from(office, proposed):
    assert "бункер" not in str(list(Proposal.objects.values()))
    accept_proposals(office.admin, Proposal.objects.all())
    run_queued()
    assert Profile.objects.count() == 9
    assert TermStatistics.objects.get().frequencies["батарея"] == 3


def test_what_was_settled_is_not_proposed_again(office, proposed):
    accept_proposals(office.admin, Proposal.objects.filter(name__in=["Тепло", "Яма"]), with_classes=False)
    decline_proposals(office.admin, Proposal.objects.filter(name__in=["Проезд", "Асфальт"]))
    request_proposals(office.admin)
    run_queued()
    assert {one.name for one in open_proposals()} == {"Город", "Кляуза", "Депеша", "Батарея"}
    assert not Axis.objects.exists()


def test_an_empty_archive_gives_no_proposals(office):
    job = request_proposals(office.admin)
    run_queued()
    job.refresh_from_db()
    assert (job.state, job.result) == ("done", 0)


@pytest.mark.parametrize("formula", ["weighted", "distance"])
def test_wordless_documents_and_an_emptied_ontology_are_indexed(office, formula):
    document = register_document(office.clerk, {"summary": "?!"})
    choose_formula(office.admin, formula)
    concept = save_concept(office.admin, {"labels": {"ru": ["Яма"]}})
    axis = save_axis(office.admin, "Тема")
    assert update_index(unwatched) == 1
    delete_concept(office.admin, concept)
    assert update_index(unwatched) == 1
    classify.reclassify(unwatched)
    assert list(unclassified(Document.objects.all(), axis)) == [document]


def test_accepting_all_leaves_an_admins_own_class_its_documents(office, proposed):
    [roads] = accept_proposals(office.admin, Proposal.objects.filter(name="Проезд"))
    batteries = save_concept(office.admin, {"labels": {"ru": ["Батарея"]}})
    own = save_class(office.admin, Axis.objects.get(), "Батареи", {"high": [batteries]})
    run_queued()
    before, rest = members(own), Proposal.objects.filter(source="rubric")
    assert classes_affected_by(rest) == []
    sharing = save_class(office.admin, save_axis(office.admin, "Своя"), "Дороги", {"high": [roads]})
    assert client_of(office.admin).get("/ontology/proposals/?source=rubric").context["affected"] == [sharing]
    accept_proposals(office.admin, rest)
    run_queued()
    warmth = DocumentClass.objects.get(name="Тепло")
    assert members(own) == before == members(warmth) != set()
    assert warmth.axis.name == f"{own.axis.name} 2"
