import pytest

from tests.rubrics.letters import CHANGES, Letter, every_change, heating, letters, proposed, steady

EXPECTED = {
    "junction": ("junction", "Вода", "Дороги"),
    "merge": ("merge", "Мусор", "Отходы"),
    "new": ("new",),
    "retire": ("retire", "Телевидение"),
    "split": ("split", "Дворы"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_each_change_is_found_and_nothing_else(change):
    assert proposed(steady() + CHANGES[change]()) == [EXPECTED[change]]


def test_all_five_are_found_together():
    assert proposed(every_change()) == list(EXPECTED.values())


@pytest.mark.parametrize("filed", ["", "Дороги"])
def test_a_new_subject_is_found_however_it_was_filed(filed):
    assert proposed(steady() + letters("scooters", filed, 40, oldest=90)) == [("new",)]


QUIET = {
    "two strays": lambda: letters("scooters", "Дороги", 2, oldest=30),
    "a season": heating,
    "a busy spell": lambda: letters("water", "Вода", 60, oldest=40),
    "a known subject not filed yet": lambda: letters("water", "", 40, oldest=20),
    "a new subject with its own rubric": lambda: letters("scooters", "Самокаты", 40, oldest=90),
    "a rare rubric": lambda: letters("television", "Телевидение", 4, newest=600),
    "longer texts": lambda: letters("water", "Вода", 20, oldest=60, words=8),
    "a second subject that clerks agree about": lambda: letters("water roads", "Вода", 8, oldest=60),
    "no words": lambda: [Letter(age, "123", "Свет") for age in range(1, 40)],
}


@pytest.mark.parametrize("case", QUIET)
def test_nothing_is_raised_by(case):
    assert proposed(steady() + QUIET[case]()) == []


def test_a_stray_letter_does_not_keep_a_rubric_alive():
    stray = letters("light", "Телевидение", 1, oldest=100)
    assert proposed(steady() + CHANGES["retire"]() + stray) == [EXPECTED["retire"]]


def test_a_change_that_costs_more_than_it_saves_is_not_proposed():
    assert proposed(every_change(), misfiling_cost=5, handling_cost=5) == []


@pytest.mark.parametrize("mail", [[], [Letter(1, "", "")], [Letter(1, "фонарь", "Свет")], letters("light", "", 40)])
def test_an_office_that_has_hardly_begun(mail):
    assert proposed(mail) == []
