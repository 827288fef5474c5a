from dataclasses import replace

import numpy as np
import pytest

from rubrics.analysis.archive import Archive, count_terms, incidence
from rubrics.analysis.detectors.paper import Positions, paper_findings
from rubrics.analysis.findings import RubricField, Rules
from rubrics.analysis.membership import Calibration, Memberships
from tests.rubrics.letters import Letter, every_change, letters, proposed


@pytest.mark.parametrize(
    ("mus", "place"),
    [
        ([1, 1, 0.9], "inside"),
        ([0.5, 0.45, np.nan], "edge"),
        ([0, 0.1, 0], "outside"),
        ([0.8, 0.8, 0.8], None),
        ([0.25, 0.25, 0.25], None),
    ],
)
def test_the_conditions_read_each_rho_as_a_distance(mus, place):
    where = Positions.of(np.array(mus), alpha=0.4, beta=0.7)
    assert [name for name, holds in vars(where).items() if holds] == ([place] if place else [])


def found(*groups, **rules):
    """Each group is (count, age in days, rubric, the degrees in four rubrics), beside a steady flow to three."""
    steady = [(200, age, rubric, np.eye(4)[rubric] * 0.9) for rubric in range(3) for age in (900, 1)]
    rows = sorted((group[1:] for group in [*steady, *groups] for _ in range(group[0])), key=lambda row: -row[0])
    ages, filed, degrees = zip(*rows, strict=True)
    counts = count_terms([["аб"[row % 2]] for row in range(len(rows))], {})
    archive = Archive(np.arange(len(rows)), -np.array(ages), counts, ["а", "б"], incidence([[one] for one in filed], 4))
    memberships = Memberships(np.tile(np.arange(4), (len(rows), 1)), np.array(degrees), None, Calibration())
    every = np.ones(4, bool)
    field = RubricField(archive, memberships, replace(Rules(), **rules), every, every, every)
    return [(one.change, *sorted(one.rubrics)) for one in paper_findings(field)]


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ((40, 1, 0, [0.45, 0.45, 0, 0]), [("junction", 0, 1)]),
        ((40, 1, 0, [0.45, 0, 0, 0]), [("split", 0)]),
        ((40, 1, 0, [0.9, 0.9, 0, 0]), [("merge", 0, 1)]),
        ((40, 1, 0, [0, 0, 0, 0]), [("new",)]),
        ((40, 900, 3, [0, 0, 0, 0.9]), [("retire", 3)]),
        ((7, 1, 0, [0.9, 0.9, 0, 0]), []),
        ((40, 1, 0, [0.9, 0.9, 0.3, 0]), []),
    ],
)
def test_each_condition_calls_for_its_change(group, expected):
    assert found(group) == expected


def test_alpha_and_beta_move_the_conditions():
    nearly_both = (40, 1, 0, [0.9, 0.68, 0, 0])
    assert found(nearly_both) == found(nearly_both, alpha=0.2, beta=0.8) == []
    assert found(nearly_both, alpha=0.25, beta=0.7) == [("merge", 0, 1)]


def test_dyaks_own_method_does_not_depend_on_them():
    assert proposed(every_change(), alpha=0.05, beta=0.1) == proposed(every_change(), alpha=0.9, beta=0.95)


@pytest.mark.parametrize("mail", [[Letter(1, "", "")], [Letter(1, "фонарь", "Свет")], letters("light", "", 40)])
def test_an_office_that_has_hardly_begun(mail):
    assert proposed(mail, method="paper") == []
