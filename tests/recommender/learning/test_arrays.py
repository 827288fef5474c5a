import numpy as np
import pytest

from recommender.learning.arrays import places_in


@pytest.mark.parametrize(("known", "places"), [([7, 3, 5], [1, -1, 0, -1]), ([], [-1] * 4)])
def test_numbers_are_found_in_any_order(known, places):
    assert places_in(np.array(known, int), np.array([3, 4, 7, 9]), -1).tolist() == places
