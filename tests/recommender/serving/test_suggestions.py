from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from dms.desk.actions.cards import register_and_assign
from dms.documents.actions.registration import register_document
from dms.documents.models import Document, Journal, Rubric
from dms.history.selectors import latest_cursor
from dms.jobs.runner import run_now
from dms.people.actions.directories import save_entry
from dms.people.models import Party, Substitution
from dms.resolutions.actions.assignments import Item, write_resolution
from dms.resolutions.actions.reassignment import reassign_task
from dms.resolutions.actions.reports import return_task
from dms.staffing.actions.departures import record_leaving
from recommender.apps import ASSESS_RISKS
from recommender.data.documents import case_of, office_history
from recommender.learning.bundle import fit
from recommender.learning.cases import Case
from recommender.selectors import acceptance_rates
from recommender.serving.suggestions import serving_engine, suggest
from rubrics.thesaurus.actions import set_word
from tests.conftest import client_of
from tests.recommender.invented import LIGHT, ROAD, import_history, train


def ask(user, **row):
    reply = client_of(user).post(reverse("api:suggestions"), row, format="json")
    assert reply.status_code == 200, reply.content
    return reply.json()


def names(offers):
    return [offer["name"] for offer in offers]


def hints(user, **typed):
    return client_of(user).post(reverse("recommender:form-hints"), typed, format="multipart").text


def test_with_no_history_the_form_says_so(office):
    train()
    assert ask(office.clerk, text=LIGHT)["executors"] == []
    assert "No suggestions yet" in hints(office.clerk, text=LIGHT)


def test_a_whole_answer_with_precedents_that_the_asker_may_see(trained):
    answer = ask(trained.clerk, text=LIGHT)
    assert names(answer["rubrics"])[0] == "Освещение"
    assert names(answer["route"]) == ["Комитет ЖКХ", "Executor"]
    assert answer["days"]["p10"] < answer["days"]["p50"] < answer["days"]["p90"]
    assert "фонарь" in answer["reasons"]["rubrics"]["words"]
    assert len(answer["reasons"]["rubrics"]["documents"]) == 3
    assert ask(trained.outsider, text=LIGHT)["reasons"]["rubrics"]["documents"] == []
    assert names(ask(trained.clerk, text=ROAD, executors="Комитет дорог")["executors"])[0] == "Петров"
    assert "rubrics" in ask(trained.clerk, text="Космодром")["unsure"]


def test_who_left_or_is_complained_of_is_not_offered_and_who_is_away_has_a_substitute(trained):
    today = timezone.localdate()
    assert "Комитет ЖКХ" not in names(ask(trained.clerk, text=LIGHT, subject="Комитет ЖКХ")["executors"])
    assert "Комитет ЖКХ" in hints(trained.clerk, file_text=LIGHT)
    assert "Комитет ЖКХ" not in hints(trained.clerk, text=LIGHT, subject=trained.unit.pk)
    Substitution.objects.create(
        absent=trained.executor.party, substitute=trained.colleague.party, starts_on=today, ends_on=today
    )
    assert ask(trained.clerk, text=LIGHT)["route"][1]["substitute"]["name"] == "Colleague"
    record_leaving(trained.admin, trained.executor.party, trained.colleague.party)
    assert "Executor" not in names(ask(trained.clerk, text=LIGHT, executors="Комитет ЖКХ")["executors"])


def test_a_new_rubric_and_its_new_responsible_are_offered_before_retraining(trained):
    Rubric.objects.create(name="Животные", keywords="собака, отлов", responsible=Party.objects.create(name="Ветслужба"))
    answer = ask(trained.clerk, text="Нужен отлов собак")
    assert (names(answer["rubrics"])[0], names(answer["executors"])[0]) == ("Животные", "Ветслужба")


def test_a_responsible_unit_does_not_displace_its_head_who_has_always_had_the_work(trained):
    usual = ask(trained.clerk, text=LIGHT)
    unit = Party.objects.create(name="Служба", is_unit=True, manager_id=usual["executors"][0]["id"])
    rubric = Rubric.objects.get(pk=usual["rubrics"][0]["id"])
    rubric.responsible = unit
    save_entry(trained.admin, rubric)
    assert ask(trained.clerk, text=LIGHT)["executors"][0] == pytest.approx(usual["executors"][0], abs=0.01)


def test_the_models_learn_the_corrected_executor_and_not_the_first(trained):
    text = "Бродячие собаки у гаражей"
    for _ in range(3):
        document = register_and_assign(trained.clerk, {"summary": text}, [trained.colleague.party])
        ask(trained.clerk, text=text)
        task = document.tasks.get()
        return_task(trained.colleague, task, "Не наш вопрос")
        task.refresh_from_db()
        reassign_task(trained.clerk, task, trained.outsider.party)
    assert case_of(document).chains == ((trained.outsider.party_id,),)
    for _ in ("at once", "after training"):
        offered = names(ask(trained.clerk, text=text)["executors"])
        assert offered[0] == "Outsider" and "Colleague" not in offered
        train()


def test_a_restricted_card_leaves_the_precedents_at_once(trained):
    shown = ask(trained.clerk, text=LIGHT)["reasons"]["rubrics"]["documents"][0]
    Document.objects.filter(pk=shown["id"]).update(access="restricted")
    trained.clerk.is_custodian = True
    trained.clerk.save()
    assert shown not in ask(trained.clerk, text=LIGHT)["reasons"]["rubrics"]["documents"]


def test_odd_input_is_answered(trained):
    assert "chip" in hints(
        trained.clerk, text="\x00" + LIGHT, kind="9" * 30, rubrics="²", due_on="9999-12-31", custom_x="1"
    )
    assert ask(trained.clerk, registered_at="1950-01-01", executors="Никто > Никто")["kinds"]


def test_acceptance_counts_choices_that_were_made(trained):
    light, road = Rubric.objects.get(name="Освещение"), Rubric.objects.get(name="Дороги")
    journal, client = Journal.objects.get(type="incoming"), client_of(trained.clerk)
    assert f'name="shown_rubric" value="{light.pk}"' in hints(trained.clerk, text=LIGHT)
    for chosen in (light, road):
        card = {"summary": LIGHT, "journal": journal.pk, "access": "ordinary", "rubrics": chosen.pk}
        client.post(reverse("desk:register"), card | {"shown_rubric": light.pk}, format="multipart")
    document = Document.objects.latest("id")
    offered = client.post(reverse("recommender:executor-hints", args=[document.pk])).text
    assert [(rate.task, rate.shown, rate.accepted) for rate in acceptance_rates()] == [("rubric", 2, 1)]
    first = Party.objects.get(pk=offered.split('data-id="')[1].split('"')[0])
    write_resolution(trained.clerk, document, [Item([first])])
    assert [rate.share for rate in acceptance_rates() if rate.task == "executor"] == [1]


@pytest.mark.parametrize("route", ["recommender:card-panel", "api:document-suggestions", "api:document-forecast"])
def test_a_hidden_document_is_not_found(office, route):
    document = register_document(office.clerk, {"summary": LIGHT})
    assert client_of(office.outsider).get(reverse(route, args=[document.pk])).status_code == 404
    assert client_of(office.clerk).get(reverse(route, args=[document.pk])).status_code == 200


def test_slow_work_with_a_short_deadline_is_at_risk(office):
    import_history(150)
    train()
    client, due_on = client_of(office.clerk), timezone.localdate() + timedelta(days=12)

    def register(summary, rubric):
        card = {"summary": summary, "rubrics": [Rubric.objects.get(name=rubric)], "due_on": due_on}
        return register_and_assign(office.clerk, card, [office.executor.party])

    def queries():
        run_now(ASSESS_RISKS)
        with CaptureQueriesContext(connection) as made:
            assert slow.number in client.get(reverse("recommender:at-risk")).text
            for route in ("api:at-risk", "api:models", "api:model-runs"):
                client.get(reverse(route))
        return len(made)

    slow, quick = register(ROAD, "Дороги"), register(LIGHT, "Освещение")
    few = queries()
    assert [row["document"] for row in client.get(reverse("api:at-risk")).json()["results"]] == [slow.pk]
    assert names(client.get(reverse("api:at-risk")).json()["results"][0]["executors"]) == ["Executor"]
    assert "Executor" in client.get(reverse("recommender:at-risk"), {"order": "due_on"}).text
    assert client.get(reverse("recommender:at-risk"), {"export": "xlsx"}).content.startswith(b"PK")
    assert client_of(office.outsider).get(reverse("api:at-risk")).json()["results"] == []
    forecast = client.get(reverse("api:document-forecast", args=[quick.pk])).json()
    assert forecast["document"]["risk"] < 0.4 and list(forecast["tasks"]) == [str(quick.tasks.get().pk)]
    assert "Risk of delay" in client.get(reverse("recommender:card-panel", args=[slow.pk])).text
    for _ in range(3):
        register(ROAD, "Дороги")
    assert queries() == few
    Document.objects.filter(pk=slow.pk).update(state="completed")
    assert slow.pk not in [row["document"] for row in client.get(reverse("api:at-risk")).json()["results"]]


def test_a_letter_unlike_any_before_is_not_sure(trained):
    strange = ask(trained.clerk, text="Фонарь достался по наследству: разъясните порядок уплаты пошлины нотариусу")
    assert "rubrics" in strange["unsure"]
    assert "rubrics" not in ask(trained.clerk, text=LIGHT)["unsure"]


def test_a_new_employee_is_offered_by_position(trained):
    Party.objects.create(name="Новиков", position="архивариус")
    assert "Новиков" in names(ask(trained.clerk, text="Нужен архивариус для справки")["executors"])[:3]


def test_a_choice_made_before_the_suggestion_is_not_counted_as_accepting_it(trained):
    usual = Party.objects.get(pk=ask(trained.clerk, text=LIGHT)["executors"][0]["id"])
    document = register_and_assign(trained.clerk, {"summary": LIGHT}, [usual])
    assert "chip" in client_of(trained.clerk).post(reverse("recommender:executor-hints", args=[document.pk])).text
    assert acceptance_rates() == []


def test_whoever_delegates_is_offered_the_usual_executor_below(trained):
    document = register_and_assign(trained.clerk, {"summary": LIGHT}, [trained.unit])
    url = reverse("recommender:executor-hints", args=[document.pk]) + f"?parent={document.tasks.get().pk}"
    offered = client_of(trained.clerk).post(url).text
    assert offered.split('data-id="')[1].split('"')[0] == str(trained.executor.party_id)


def test_with_rubric_names_alone_the_form_offers_one_but_is_not_sure(office):
    for name in ("Уличные фонари", "Дороги", "Школы"):
        Rubric.objects.create(name=name)
    train()
    first = ask(office.clerk, text=LIGHT)["rubrics"][0]
    assert (first["name"], first["sure"]) == ("Уличные фонари", False)
    assert "Уличные фонари" in hints(office.clerk, text=LIGHT)


def test_only_a_routine_letter_is_sure(trained):
    assert [offer["sure"] for offer in ask(trained.clerk, text=LIGHT)["rubrics"]] == [True, False, False]
    assert not any(offer["sure"] for offer in ask(trained.clerk, text="Космодром")["rubrics"])


def test_a_manager_is_offered_neither_himself_nor_the_unit_that_he_heads(office):
    import_history(30, executors="Manager")
    import_history(30, first=30)
    train()
    document = register_document(office.clerk, {"summary": LIGHT, "addressees": [office.manager.party]})
    url = reverse("recommender:executor-hints", args=[document.pk])
    assert {"Manager", "Комитет ЖКХ"} <= set(names(ask(office.clerk, text=LIGHT)["executors"]))
    assert not {"Manager", "Комитет ЖКХ"} & set(names(ask(office.manager, text=LIGHT)["executors"]))
    assert "Manager" in client_of(office.clerk).post(url).text
    assert "Manager" not in client_of(office.manager).post(url).text


def test_namesakes_are_told_apart(trained):
    for parent in ("Дороги", "Школы"):
        Rubric.objects.create(name="Прочее", parent=Rubric.objects.get(name=parent), keywords="собака")
    page = hints(trained.clerk, text="Собака")
    assert "(Дороги)" in page and "(Школы)" in page


def test_pinned_and_banned_words_reach_the_offers_at_once(trained):
    set_word(trained.admin, Rubric.objects.get(name="Школы"), "попугаи", 1)
    assert ask(trained.clerk, text="Улетел попугай")["rubrics"][0] | {"id": 0} == {
        "id": 0,
        "name": "Школы",
        "probability": 0.7,
        "sure": False,
    }
    before = ask(trained.clerk, text="Фонарь, лампа и яма")["rubrics"]
    for word in ("фонарь", "лампа"):
        set_word(trained.admin, Rubric.objects.get(name="Освещение"), word, 0)
    assert (names(before)[0], names(ask(trained.clerk, text="Фонарь, лампа и яма")["rubrics"])[0]) == (
        "Освещение",
        "Дороги",
    )


@pytest.mark.parametrize("task", ["rubric", "executor"])
def test_evaluate_ranks_exactly_as_the_office_is_served(office, task):
    import_history()
    Rubric.objects.create(name="Животные", keywords="собака", responsible=Party.objects.create(name="Ветслужба"))
    Rubric.objects.filter(name="Дороги").update(retired=True)
    train()
    asked = [Case(at=timezone.now().timestamp() / 86400, text=text) for text in ("Злая собака", ROAD, LIGHT)]
    served = [[(one["id"], one["probability"]) for one in answer[f"{task}s"]] for answer in suggest(asked)]
    scored = fit(task, office_history())(asked)
    assert served == [[(pk, pytest.approx(one, abs=1e-4)) for pk, one in ranking[:5]] for ranking in scored]


def test_a_long_history_takes_in_its_news_at_intervals_but_its_directories_at_once(trained, monkeypatch):
    monkeypatch.setattr("recommender.serving.engine.LONG_HISTORY", 0)
    clock = [0]
    monkeypatch.setattr("recommender.serving.engine.monotonic", lambda: clock[0])
    register_document(trained.clerk, {"summary": LIGHT})
    cursor = serving_engine().cursor
    register_document(trained.clerk, {"summary": ROAD})
    rubric = save_entry(trained.admin, Rubric(name="Животные"))
    assert (serving_engine().cursor, serving_engine().bundle.catalog.offers("rubric", rubric.pk)) == (cursor, True)
    clock[0] += 2
    assert serving_engine().cursor == latest_cursor()
