import tracemalloc

import numpy as np
import pytest

from rubrics.analysis.archive import Archive, count_terms, incidence
from rubrics.analysis.detectors.merge import merges
from rubrics.analysis.findings import RubricField, Rules
from rubrics.analysis.membership import Memberships
from rubrics.analysis.thesaurus import held_out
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
    "a little of each other's words in two growing rubrics": lambda: [
        Letter(one.age, f"{one.text} {word}", one.rubric)
        for subject, rubric, word in (("water", "Вода", "яма"), ("roads", "Дороги", "кран"))
        for one in letters(subject, rubric, 15, oldest=90, words=6)
    ],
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


def test_memory_does_not_grow_with_the_square_of_the_rubrics():
    def peak(rubrics):
        random, documents = np.random.default_rng(0), rubrics * 4
        filed = np.arange(documents) % rubrics
        texts = np.c_[filed * 2, filed * 2 + 1, random.integers(-20, 0, documents)].tolist()
        vocabulary = {}
        counts = count_terms((map(str, text) for text in texts), vocabulary)
        at, every = np.arange(documents) / documents, np.ones(rubrics, bool)
        archive = Archive(np.arange(documents), at, counts, list(vocabulary), incidence(filed[:, None], rubrics))
        tracemalloc.start()
        memberships = Memberships.of(archive, held_out(archive))
        list(merges(RubricField(archive, memberships, Rules(fewest_documents=3), every, every, every)))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(1600) < 2 * peak(800)
