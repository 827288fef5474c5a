from dataclasses import replace

import pytest

from dms.text.words import lemmas
from recommender.learning.bundle import ModelBundle
from recommender.learning.cases import Case, History
from recommender.learning.catalog import Catalog
from recommender.learning.rules import without_banned_words
from tests.recommender.invented import LIGHT, ROAD, cases

NAMES = {"rubric": {1: "Освещение", 2: "Дороги", 3: "Школы", 4: "Прочее"}}
DOGS = [
    "Во дворе бегают собаки, страшно за детей",
    "Стая собак живёт у гаражей",
    "Возле магазина собака бросается на прохожих",
    "Прошу отловить собак на рынке",
    "Собаки лают всю ночь под окнами",
    "Бездомная собака укусила почтальона",
    "На остановке поселились собаки",
]


@pytest.fixture(scope="module")
def bundle():
    return ModelBundle.fit(History(cases(), Catalog(NAMES)), tasks=["rubric"])


def offers(bundle, text, **catalog):
    return dict(bundle.with_catalog(Catalog(NAMES, **catalog)).rank("rubric", [Case(at=20_300, text=text)])[0])


@pytest.mark.parametrize(
    "typed",
    [
        "собака, отлов",
        "собака; отлов",
        "собака\r\nотлов",
        "Собаки отлов",
        "собака. отлов.",
        "кошка, лиса крыса собака отлов",
    ],
)
def test_key_words_work_however_they_are_separated(bundle, typed):
    assert offers(bundle, "Нужен отлов собак", keywords={4: typed})[4] > 0.6


@pytest.mark.parametrize(("typed", "text"), [("яма", "Здесь ямы"), ("ямы", "Здесь яма"), ("ямы", "Вода в яме")])
def test_a_word_counts_in_the_forms_that_look_like_another_word(bundle, typed, text):
    [word] = lemmas(typed)
    assert word not in lemmas(text)
    assert offers(bundle, text, keywords={4: typed})[4] > 0.45
    assert offers(bundle, text, word_weights={4: {word: 1}})[4] == pytest.approx(0.7)
    [cleared] = without_banned_words(Case(text=text), Catalog(word_weights={2: {word: 0}})).values()
    assert "ям" not in cleared.text


def test_a_phrase_among_others_needs_all_its_words(bundle):
    keywords = {4: "горячая вода, отопление"}
    assert (
        offers(bundle, "Нет горячей воды", keywords=keywords)[4]
        > 0.4
        > offers(bundle, "Вода", keywords=keywords).get(4, 0)
    )


def offers_after_each_use(bundle, rubrics):
    found = [offers(bundle, "У подъезда злая собака", keywords={4: "собака"})[4]]
    for number, (text, rubric) in enumerate(zip(DOGS, rubrics, strict=True), start=500):
        bundle = bundle.updated([number], [Case(number, 20_300, text=text, rubrics=(rubric,))])
        found.append(offers(bundle, "У подъезда злая собака", keywords={4: "собака"})[4])
    return found


def test_a_new_rubrics_offer_rises_with_use(bundle):
    found = offers_after_each_use(bundle, [4] * 7)
    assert min(found) == found[0] > 0.45 and found[-1] >= 0.7


def test_key_words_fade_when_clerks_file_such_letters_elsewhere(bundle):
    assert offers_after_each_use(bundle, [4] + [2] * 6)[-1] < 0.3


def test_a_pinned_word_brings_its_rubric_and_a_banned_one_does_not(bundle):
    assert offers(bundle, "Попугай", word_weights={3: {"попугай": 1}})[3] == pytest.approx(0.7)
    banned = {1: dict.fromkeys(["фонарь", "темно", "лампа"], 0)}
    # What is left of the text says nothing, and a third of all letters go there.
    assert offers(bundle, LIGHT)[1] > 0.6 > 1 / 3 > offers(bundle, LIGHT, word_weights=banned).get(1, 0)
    assert offers(bundle, ROAD, word_weights=banned) == offers(bundle, ROAD)
    assert offers(bundle, "Собака", keywords={4: "собака"}, word_weights={4: {"собака": 0}}).get(4, 0) < 0.2


def test_no_rule_makes_an_offer_sure(bundle):
    forced = offers(bundle, "собака отлов лиса", keywords={4: "собака, отлов, лиса"}, word_weights={4: {"лиса": 1}})
    assert forced[4] < bundle.sure_from("rubric", Case()) < 1


def test_names_alone_find_a_rubric_by_meaning():
    names = ["Ремонт дорог", "Медицинская помощь", "Общественный транспорт", "Отопление", "Школьное образование"]
    letters = [
        "Разбит асфальт на шоссе",
        "Врач в больнице отказал в лечении",
        "Автобус не ходит",
        "Нет отопления",
        "Учитель отменил уроки",
    ]
    bundle = ModelBundle.fit(History([], Catalog({"rubric": dict(enumerate(names, 1))})))
    assert [ranking[0][0] for ranking in bundle.rank("rubric", [Case(text=text) for text in letters])] == [
        1,
        2,
        3,
        4,
        5,
    ]
    assert bundle.rank("executor", [Case(text=letters[0])]) == [[]]


def test_refiling_old_cards_leaves_the_executors_of_other_mail_alone():
    # Schools went to someone else long ago. Those cards are now moved to another rubric.
    history = [
        replace(case, chains=((99,),)) if case.id < 100 and case.rubrics == (3,) else case for case in cases(240)
    ]
    bundle = ModelBundle.fit(History(history), tasks=["executor"])
    refiled = [replace(case, rubrics=(4,)) for case in history if case.chains == ((99,),)]
    updated = bundle.updated([case.id for case in refiled], refiled)
    asked = [Case(at=20_720, text=LIGHT), Case(at=20_720, text="Учитель и класс", rubrics=(3,))]
    for before, after in zip(bundle.rank("executor", asked), updated.rank("executor", asked), strict=True):
        assert after[0] == (before[0][0], pytest.approx(before[0][1], abs=0.1))
    assert updated.rankers["executor"].context.index.decisions.document.tolist() == [case.id for case in history]
