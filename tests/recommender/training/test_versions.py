import json
import time
from datetime import timedelta
from io import StringIO

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from dms.db.transaction import Conflict, change
from dms.documents.models import Document, Urgency
from dms.history.actions import Action
from dms.jobs.models import Job
from dms.jobs.runner import run_queued
from recommender import jobs
from recommender.actions import activate_version, choose_methods
from recommender.apps import TRAIN
from recommender.data.documents import office_history
from recommender.learning.cases import Case
from recommender.models import ChosenMethod, ModelVersion, models_folder, serving_version
from recommender.selectors import feature_importances
from recommender.serving.engine import Engine
from recommender.serving.forecasts import forecasts
from recommender.serving.suggestions import serving_engine, suggest
from recommender.training import pipeline
from recommender.training.schedule import has_news, is_due
from rubrics.review.actions.apply import apply_suggestion, undo_suggestion
from tests.conftest import client_of
from tests.recommender.invented import LIGHT, import_history, train
from tests.rubrics.letters import every_change, reviewed


def rubric():
    return next(suggest([Case(text=LIGHT)]))["rubrics"][0]["name"]


def test_a_scheduled_run_waits_for_news_and_is_tried_on_unseen_documents(trained):
    assert not has_news()
    import_history(30, first=60)
    assert has_news()
    result = train(forced=False)
    version = ModelVersion.objects.get(pk=result["version"])
    assert (len(version.held_out), version.documents) == (15, 75)
    assert result["serving"] == (version.score >= version.rival_score)
    assert not has_news()


def test_a_worse_challenger_does_not_serve(trained, monkeypatch):
    champion = serving_version()
    import_history(30, first=60)
    monkeypatch.setattr(pipeline, "cases_of", lambda documents: iter(()))
    assert not train(forced=False)["serving"]
    assert serving_version() == champion


def test_a_card_restricted_later_leaves_the_model_at_the_next_run(trained):
    document = Document.objects.earliest("id")
    Document.objects.filter(pk=document.pk).update(access="restricted")
    with change():
        Action("test.restricted", "Restricted").record(trained.clerk, document.pk)
    assert document.pk in Engine.load(serving_version()).bundle.text_index.lemmas.ids
    assert has_news() and train(forced=False)["serving"]
    assert document.pk not in Engine.load(serving_version()).bundle.text_index.lemmas.ids
    assert not has_news()


def test_a_run_that_dies_leaves_the_old_model_and_is_shown(trained, monkeypatch):
    champion = serving_version()
    with monkeypatch.context() as patch, pytest.raises(ValidationError):
        patch.setattr(jobs, "add_version", lambda version: 1 / 0)
        train()
    assert (serving_version(), rubric()) == (champion, "Освещение")
    assert "Failed runs" in client_of(trained.admin).get(reverse("recommender:models")).text
    train()
    assert len(list(models_folder().iterdir())) == ModelVersion.objects.count() == 2


def test_only_an_admin_trains_and_rolls_back(trained):
    old, admin, clerk = serving_version(), client_of(trained.admin), client_of(trained.clerk)
    changes = [reverse("api:model-runs"), reverse("api:model-activate", args=[old.pk]), reverse("recommender:train")]
    assert {clerk.post(url).status_code for url in [*changes, reverse("recommender:models")]} == {403}
    assert admin.post(changes[0]).status_code == 202
    assert "waiting its turn" in admin.get(reverse("recommender:models")).text
    run_queued()
    assert serving_version() != old
    admin.post(reverse("recommender:activate", args=[old.pk]))
    assert serving_version() == old
    assert sum(share for _, share in feature_importances()["Rubric"]) == pytest.approx(1)


def test_a_published_method_serves_when_chosen(trained):
    admin, url = client_of(trained.admin), reverse("api:model-methods")
    assert admin.patch(url, {"days": "svm"}, format="json").status_code == 400
    assert admin.patch(url, {"rubric": "naive-bayes"}, format="json").json()["rubric"] == "naive-bayes"
    run_queued()
    assert (serving_version().methods["rubric"], rubric()) == ("naive-bayes", "Освещение")


def test_a_roll_back_from_a_published_method_outlasts_the_next_training(trained):
    own = serving_version()
    choose_methods(trained.admin, {"rubric": "naive-bayes"})
    run_queued()
    activate_version(trained.admin, own)
    train()
    assert serving_version().methods["rubric"] == "dyak"


def test_work_on_a_card_that_was_always_restricted_forces_no_run(office):
    import_history(1, first=100, access="restricted")
    import_history()
    train()
    with change():
        Action("test.touched", "Touched").record(office.clerk, Document.objects.get(access="restricted").pk)
    assert not has_news()


def test_a_model_of_another_release_is_replaced_without_waiting_for_the_hour(trained):
    old = serving_version()
    old.model_file.rename(old.folder / "adviser-2.npz")
    assert next(suggest([Case(text=LIGHT)]))["rubrics"] == []
    assert "has been upgraded" in client_of(trained.clerk).post(reverse("recommender:form-hints")).text
    assert "Outdated by an upgrade" in client_of(trained.admin).get(reverse("recommender:models")).text
    assert is_due() and train(forced=False)["serving"]
    assert rubric() == "Освещение"
    with pytest.raises(Conflict):
        activate_version(trained.admin, old)


def test_a_published_forecast_reaches_the_card_and_evaluate_says_what_serves(trained):
    choose_methods(trained.admin, {"days": "thesis-linear-onehot"})
    run_queued()
    engine, case = serving_engine(), Case(at=time.time() / 86400)
    engine.published["days"].margins += 3
    engine.published["days"].longest += 3
    [forecast], [(_, middle, _)] = forecasts(engine, "document", [case], [None]), engine.forecast([case])
    assert (forecast.days[1] - timezone.localdate()).days == pytest.approx(middle, abs=1) and middle > 100
    call_command("evaluate", "--method", "median", stdout=StringIO(), stderr=(errors := StringIO()))
    assert "one-hot fields is in service" in errors.getvalue()


def test_urgencies_are_learned_in_the_order_of_their_ranks(db):
    Urgency.objects.all().delete()
    high, low = (Urgency.objects.create(name=str(rank), rank=rank) for rank in (9, 1))
    assert office_history().urgencies == [str(low.pk), str(high.pk)]


def test_the_command_replaces_a_model_of_another_release_itself(trained, tmp_path):
    old = serving_version()
    old.model_file.rename(old.folder / "adviser-2.npz")
    (tmp_path / "cards.csv").write_text(f'registered_at,text\n2020-01-01,"{LIGHT}"\n', encoding="utf-8")
    call_command("suggest", tmp_path / "cards.csv", stdout=(printed := StringIO()))
    assert json.loads(printed.getvalue())["rubrics"][0]["name"] == "Освещение"


def test_news_waits_for_the_hour_unless_the_history_has_grown_by_half(trained, time_machine):
    import_history(25, first=60)
    assert not is_due()
    time_machine.move_to(timezone.now() + timedelta(hours=1))
    assert is_due()
    train()
    import_history(45, first=85)
    assert is_due()
    train(forced=False)
    assert not is_due()


@pytest.mark.parametrize(("method", "cause"), [("gone", "does not have it"), ("thesis-linear-onehot", "too few")])
def test_a_chosen_method_that_cannot_run_is_named_with_the_cause(office, method, cause):
    import_history(3)
    ChosenMethod.objects.create(task="days", method=method)
    call_command("train", stdout=StringIO(), stderr=(errors := StringIO()))
    admin = client_of(office.admin)
    assert cause in errors.getvalue() and cause in admin.get(reverse("recommender:models")).text
    assert admin.get(reverse("api:models")).json()["results"][0]["skipped"][0]["method"] == method


def test_applying_and_undoing_a_rubric_change_each_put_a_new_version_into_service(office):
    merge = reviewed(every_change())["merge"]
    train()
    for action in (apply_suggestion, undo_suggestion):
        before = serving_version()
        action(office.admin, merge)
        Job.objects.exclude(kind=TRAIN).delete()
        run_queued()
        assert serving_version().pk > before.pk


def test_an_import_that_doubles_a_small_history_is_learned_in_full_at_once(office):
    train()
    assert not serving_engine().bundle.rankers["rubric"].reranker.networks
    import_history(120)
    assert serving_engine().bundle.rankers["rubric"].reranker.networks
    assert (rubric(), ModelVersion.objects.count()) == ("Освещение", 1)


def test_a_partial_model_is_hidden_from_backups_and_then_removed(trained, monkeypatch):
    def fill_the_disk(version, progress):
        version.folder.mkdir()
        raise OSError(version.folder.name)

    monkeypatch.setattr(jobs, "build_version", fill_the_disk)
    with pytest.raises(OSError, match=r"^\."):
        jobs.train(lambda *step: None, forced=True)
    assert list(models_folder().iterdir()) == [serving_version().folder]
