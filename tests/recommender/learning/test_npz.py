from zipfile import BadZipFile

import numpy as np
import pytest

from recommender.learning.npz import map_arrays, save_arrays

ARRAYS = {
    "odd": np.arange(3, dtype=np.uint8),
    "by columns": np.arange(6.0).reshape(2, 3).T,
    "empty": np.zeros((0, 4)),
    "words": np.array(["свет", "вода"]),
}


def test_arrays_are_mapped_without_a_copy_and_numpy_reads_the_same(tmp_path):
    save_arrays(tmp_path / "a.npz", ARRAYS)
    mapped = map_arrays(tmp_path / "a.npz")
    assert all(array.ctypes.data % 64 == 0 and not array.base.flags.owndata for array in mapped.values() if array.size)
    np.testing.assert_equal(mapped, ARRAYS)
    mapped["odd"][0] = 9
    with np.load(tmp_path / "a.npz") as read:
        np.testing.assert_equal(dict(read), ARRAYS)


def test_a_file_that_numpy_wrote_opens_and_an_altered_one_is_refused(tmp_path):
    np.savez(path := tmp_path / "a.npz", **ARRAYS)
    np.testing.assert_equal(map_arrays(path), ARRAYS)
    path.write_bytes(path.read_bytes().replace(np.float64(5).tobytes(), np.float64(6).tobytes()))
    with pytest.raises(BadZipFile):
        map_arrays(path)
