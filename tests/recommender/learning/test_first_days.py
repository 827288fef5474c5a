"""Names alone, on letters that mostly say in plain words what a name says in official ones."""

import numpy as np
import pytest

from recommender.learning.bundle import ModelBundle
from recommender.learning.cases import Case, History
from recommender.learning.catalog import Catalog
from recommender.learning.features.word_vectors import meanings_of, vectors_of

LETTERS = {
    "Уличное освещение": ["Во дворе не горят фонари, вечером темно", "На столбе перегорела лампа"],
    "Содержание автомобильных дорог": ["Весь асфальт в выбоинах, машины бьют колёса", "На трассе глубокие ямы"],
    "Медицинская помощь": ["Не могу записаться к врачу в поликлинике", "В больнице нет хирурга"],
    "Общее образование": ["В классе сына нет учителя математики", "Школьникам не выдали учебники"],
    "Пенсионное обеспечение": ["Мне неверно посчитали пенсию и стаж", "Пенсионерам не пришла надбавка"],
    "Обращение с отходами": ["Мусор не вывозят, контейнеры переполнены", "В овраге устроили свалку"],
    "Пассажирский транспорт": ["Автобус не приходит по расписанию", "Верните троллейбус на наш маршрут"],
    "Теплоснабжение": ["В квартире холодные батареи, отопления нет", "Котельная опять встала"],
    "Безнадзорные животные": ["Стая бродячих собак кидается на прохожих", "В подвале живут бездомные кошки"],
    "Водоснабжение": ["Из крана течёт ржавая вода", "Прорвало водопровод"],
    "Трудовые отношения": ["Работодатель уволил меня и не выплатил зарплату", "Работникам не дают отпуск"],
    "Культура и искусство": ["Закрывают наш театр", "Сохраните музей и выставку картин"],
}


def first_choices(count):
    """For each letter of the first `count` rubrics: whether the first choice is right, and its probability."""
    names = dict(enumerate(list(LETTERS)[:count], start=1))
    asked = [(pk, Case(text=text)) for pk, name in names.items() for text in LETTERS[name]]
    bundle = ModelBundle.fit(History([], Catalog({"rubric": names})), tasks=["rubric"])
    rankings = bundle.rank("rubric", [case for _, case in asked])
    return np.array([(ranking[0][0] == pk, ranking[0][1]) for (pk, _), ranking in zip(asked, rankings, strict=True)]).T


@pytest.mark.parametrize("count", [2, 4, len(LETTERS)])
def test_names_alone_find_the_rubric_and_say_so_on_a_list_of_any_length(count):
    right, probability = first_choices(count)
    assert right.mean() >= 0.9
    assert probability.mean() > 0.75


@pytest.mark.parametrize("count", [1, 2, 4, 6])
def test_a_letter_on_none_of_the_listed_subjects_has_no_likely_rubric(count):
    names = dict(enumerate(list(LETTERS)[:count], start=1))
    asked = [Case(text=text) for texts in list(LETTERS.values())[count:] for text in texts]
    bundle = ModelBundle.fit(History([], Catalog({"rubric": names})), tasks=["rubric"])
    probability = np.array([ranking[0][1] for ranking in bundle.rank("rubric", asked)])
    assert probability.mean() < 0.4
    assert (probability < 0.5).mean() > 0.7


@pytest.mark.parametrize("names", [["1", "0003.0009"], ["Об этом", "Все"], ["Roads", "Health"]])
@pytest.mark.parametrize("task", ["kind", "rubric"])
def test_names_that_say_nothing_of_a_text_are_not_likely(task, names):
    bundle = ModelBundle.fit(History([], Catalog({task: dict(enumerate(names, start=1))})), tasks=[task])
    rankings = bundle.rank(task, [Case(text=text) for text in ("", "123", "и в на", "Прошу починить крышу")])
    assert [len(ranking) for ranking in rankings] == [0, 0, 0, 2]
    assert 0 < rankings[-1][0][1] < 0.5


@pytest.mark.parametrize("documents", [0, 3, 30])
def test_the_only_kind_is_likely(documents):
    history = [Case(n + 1, n, text="Прошу помочь", kind=1) for n in range(documents)]
    bundle = ModelBundle.fit(History(history, Catalog({"kind": {1: "Обращение"}})), tasks=["kind"])
    [[(_, probability)]] = bundle.rank("kind", [Case(at=documents, text="Прошу починить крышу")])
    assert probability > 0.8


def test_a_rubric_not_met_yet_goes_to_the_executor_of_its_likes():
    names = {1: "Ремонт дорог", 2: "Работа больниц", 3: "Содержание автомобильных трасс", 4: "Работа поликлиник"}
    history = [Case(n + 1, n, text="Прошу помочь", rubrics=(n % 2 + 1,), chains=((n % 2 + 11,),)) for n in range(20)]
    bundle = ModelBundle.fit(History(history, Catalog({"rubric": names})), tasks=["executor"])
    rankings = bundle.rank("executor", [Case(at=20, text="Прошу помочь", rubrics=(pk,)) for pk in (3, 4)])
    assert [ranking[0][0] for ranking in rankings] == [11, 12]


def test_an_unknown_word_is_like_those_spelled_like_it_and_means_nothing():
    word, misspelled, other = vectors_of(["зюкабрянство", "зюкабрянства", "хрумзоплетка"])
    assert word @ misspelled > 0.6 > 0.2 > abs(word @ other)
    assert not meanings_of(["зюкабрянство"]).any()
