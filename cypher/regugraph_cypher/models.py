"""Frozen models as node properties: plain arrays and a JSON outline, never a pickle.

An array is a property in NumPy's `.npy` format, named by its path in the model. The property
`outline` holds everything else. So a model's field names are part of the graph's format.
"""

import dataclasses
import io
import json
from collections.abc import Mapping
from types import UnionType
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
from scipy import sparse

T = TypeVar("T")

SPARSE_PARTS = ("data", "indices", "indptr")


def encode(model: object) -> dict[str, Any]:
    """The properties of a dataclass of arrays, sparse arrays, tuples, dicts and scalars."""
    arrays: dict[str, bytes] = {}
    outline = _outline(model, "model", arrays)
    return {"outline": json.dumps(outline), **arrays}


def decode(kind: type[T], properties: Mapping[str, Any]) -> T:
    """The model that `encode` was given."""
    return cast(T, _rebuild(kind, json.loads(properties["outline"]), properties))


def _outline(value: Any, path: str, arrays: dict[str, bytes]) -> Any:
    def parts(named: Mapping[str, Any]) -> dict[str, Any]:
        return {name: _outline(part, f"{path}.{name}", arrays) for name, part in named.items()}

    if isinstance(value, np.ndarray):
        buffer = io.BytesIO()
        np.save(buffer, value, allow_pickle=False)
        arrays[path] = buffer.getvalue()
        return {"array": path}
    if sparse.issparse(value):
        rows = value.tocsr()
        return {"csr": parts({p: getattr(rows, p) for p in SPARSE_PARTS}), "shape": rows.shape}
    if dataclasses.is_dataclass(value):
        return {
            "fields": parts({f.name: getattr(value, f.name) for f in dataclasses.fields(value)})
        }
    if isinstance(value, Mapping):
        return {"items": parts(value)}
    if isinstance(value, tuple | list):
        return [_outline(item, f"{path}.{index}", arrays) for index, item in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def _rebuild(hint: Any, outline: Any, arrays: Mapping[str, Any]) -> Any:
    match outline:
        case {"array": path}:
            return np.load(io.BytesIO(arrays[path]), allow_pickle=False)
        case {"csr": parts, "shape": shape}:
            data = tuple(_rebuild(None, parts[part], arrays) for part in SPARSE_PARTS)
            return sparse.csr_array(data, shape=tuple(shape))
        case {"fields": fields}:
            kind = _dataclass_with(set(fields), hint)
            hints = get_type_hints(kind)
            return kind(**{name: _rebuild(hints[name], v, arrays) for name, v in fields.items()})
        case {"items": items}:
            inner = _contents(hint)
            return {name: _rebuild(inner, item, arrays) for name, item in items.items()}
        case list():
            inner = _contents(hint)
            return tuple(_rebuild(inner, item, arrays) for item in outline)
    return outline


def _options(hint: Any) -> list[Any]:
    """The types that a hint, or a list of hints, allows."""
    if isinstance(hint, list):
        return [option for part in hint for option in _options(part)]
    return list(get_args(hint)) if get_origin(hint) in (Union, UnionType) else [hint]


def _contents(hint: Any) -> list[Any]:
    return [inner for option in _options(hint) for inner in get_args(option)]


def _dataclass_with(names: set[str], hint: Any) -> Any:
    for option in filter(dataclasses.is_dataclass, _options(hint)):
        if {field.name for field in dataclasses.fields(option)} == names:
            return option
    raise TypeError(f"No dataclass in {hint} has the fields {sorted(names)}.")
