"""A bundle as one `npz` file. Classes come from type hints and the list of scorers, so a file cannot run code."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_type_hints

import numpy as np
from scipy import sparse

from recommender.learning.bundle import ModelBundle
from recommender.learning.npz import map_arrays, save_arrays
from recommender.learning.scorers import SCORERS
from recommender.learning.scorers.base import Scorer


def _stored(dataclass: Any) -> list[str]:
    return [field.name for field in fields(dataclass) if field.metadata.get("stored", True)]


def save(bundle: ModelBundle, path: Path) -> None:
    arrays: dict[str, Any] = {}

    def outline(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name := str(len(arrays))] = value
            return {"@array": name}
        if sparse.issparse(value):
            return {"@sparse": outline([value.data, value.indices, value.indptr]), "shape": value.shape}
        if is_dataclass(value):
            return {name: outline(getattr(value, name)) for name in _stored(value)}
        if isinstance(value, dict):
            return {key: outline(item) for key, item in value.items()}
        return list(map(outline, value)) if isinstance(value, list) else value

    text = json.dumps(outline(bundle))
    save_arrays(path, {"outline": np.frombuffer(text.encode(), np.uint8), **arrays})


def load(path: Path) -> ModelBundle:
    arrays = map_arrays(path)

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
            return hint(**{name: build(get_type_hints(hint)[name], value[name]) for name in _stored(hint)})
        return {key: build(SCORERS[key] if inner is Scorer else inner, item) for key, item in value.items()}

    bundle: ModelBundle = build(ModelBundle, json.loads(arrays["outline"].tobytes()))
    return bundle
