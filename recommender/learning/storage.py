"""An adviser as one `npz` file. The classes come from the type hints, never from the file, so it cannot run code."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_type_hints

import numpy as np
from scipy import sparse

from recommender.learning.adviser import Adviser


def save(adviser: Adviser, path: Path) -> None:
    arrays: dict[str, Any] = {}

    def outline(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name := str(len(arrays))] = value
            return {"@array": name}
        if sparse.issparse(value):
            return {"@sparse": outline([value.data, value.indices, value.indptr]), "shape": value.shape}
        if is_dataclass(value):
            return {field.name: outline(getattr(value, field.name)) for field in fields(value)}
        if isinstance(value, dict):
            return {key: outline(item) for key, item in value.items()}
        return list(map(outline, value)) if isinstance(value, list) else value

    text = json.dumps(outline(adviser))
    np.savez(path, outline=np.frombuffer(text.encode(), np.uint8), **arrays)


def load(path: Path) -> Adviser:
    with np.load(path) as arrays:

        def build(hint: Any, value: Any) -> Any:
            inner = (None, *get_args(hint))[-1]
            if isinstance(value, list):
                return [build(inner, item) for item in value]
            if not isinstance(value, dict):
                return value
            if "@array" in value:
                return arrays[value["@array"]]
            if "@sparse" in value:
                return sparse.csr_array(tuple(build(None, value["@sparse"])), shape=tuple(value["shape"]))
            if isinstance(hint, type) and is_dataclass(hint):
                return hint(**{name: build(kind, value[name]) for name, kind in get_type_hints(hint).items()})
            return {key: build(inner, item) for key, item in value.items()}

        adviser: Adviser = build(Adviser, json.loads(arrays["outline"].tobytes()))
        return adviser
