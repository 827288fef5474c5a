"""An `npz` file whose arrays are mapped rather than read, so that all processes share one copy. `np.load` cannot."""

import math
import mmap
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy

# A zip entry's header ends with the lengths of the name and of the extra fields that follow it.
ENTRY_HEADER = struct.Struct("<26xHH")
EXTRA_HEADER = struct.Struct("<HH")
PADDING_FIELD, ZIP64_FIELD_BYTES, ALIGNMENT = 0xD935, 20, 64


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with path.open("wb") as file, ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            entry = ZipInfo(f"{name}.npy")
            start = file.tell() + ENTRY_HEADER.size + len(entry.filename) + EXTRA_HEADER.size + ZIP64_FIELD_BYTES
            entry.extra = EXTRA_HEADER.pack(PADDING_FIELD, -start % ALIGNMENT) + bytes(-start % ALIGNMENT)
            with archive.open(entry, "w", force_zip64=True) as member:
                npy.write_array(member, array, version=(1, 0), allow_pickle=False)


def map_arrays(path: Path) -> dict[str, Any]:
    """A write to an array stays in this process. An array that is not aligned in the file is copied."""
    arrays = {}
    with path.open("rb") as file, ZipFile(file) as archive:
        if damaged := archive.testzip():
            raise BadZipFile(damaged)
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        for entry in archive.infolist():
            lengths = ENTRY_HEADER.unpack_from(memory, entry.header_offset)
            file.seek(entry.header_offset + ENTRY_HEADER.size + sum(lengths))
            npy.read_magic(file)
            shape, by_columns, dtype = npy.read_array_header_1_0(file)
            flat = np.require(np.frombuffer(memory, dtype, math.prod(shape), file.tell()), requirements="A")
            arrays[entry.filename.removesuffix(".npy")] = flat.reshape(shape, order="F" if by_columns else "C")
    return arrays
