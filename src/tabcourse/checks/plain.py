"""Answers as JSON, and back. Nothing a student defined survives the trip, only its contents."""

import json
import numbers
import sys
from collections.abc import Mapping, ValuesView
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks.networks import Layer, Network, describe
from tabcourse.checks.outcomes import Mistake

MOST_VALUES = 3_000_000


@dataclass(frozen=True)
class Other:
    """Stands for a value that has no plain form, such as a function."""

    type_name: str


def _encode_array(array: np.ndarray) -> dict[str, Any]:
    if array.size > MOST_VALUES:
        raise Mistake(
            f"Your answer has shape {array.shape}, far more than the task asks for. Combining "
            "shapes (n,) and (n, 1) makes an n by n table: flatten predictions with `.ravel()`."
        )
    values = array.ravel().tolist()
    numeric = array.dtype.kind in "biuf"
    return {
        "kind": "array",
        "shape": array.shape,
        "numeric": numeric,
        "values": values if numeric else [_encode_cell(value) for value in values],
    }


def _encode_cell(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return None if value is None or value is pd.NA else str(value)


def _encode(value: Any) -> Any:
    if value is None or isinstance(value, str | numbers.Real | np.bool_):
        return _encode_cell(value)
    if isinstance(value, pd.DataFrame):
        if value.size > MOST_VALUES:
            return _encode_array(value.to_numpy())
        columns = [_encode_array(column.to_numpy()) for _, column in value.items()]
        index, labels = _encode(value.index), _encode(value.columns)
        return {"kind": "table", "index": index, "labels": labels, "columns": columns}
    if isinstance(value, pd.Series):
        values = _encode_array(value.to_numpy())
        return {"kind": "series", "index": _encode(value.index), "values": values}
    if isinstance(value, list | tuple | range | AbstractSet | ValuesView):
        return [_encode(item) for item in value]
    if isinstance(value, Mapping):
        return {"kind": "dict", "items": [[_encode_cell(k), _encode(v)] for k, v in value.items()]}
    if isinstance(value, Network | Layer):
        return {"kind": type(value).__name__, "fields": _encode(vars(value))}
    if keras := sys.modules.get("keras"):
        if isinstance(value, keras.callbacks.History):
            return _encode(value.history)
        if isinstance(value, keras.Layer):
            return _encode(describe(value))
    if not isinstance(value, type):
        if hasattr(value, "toarray"):
            return _encode_array(value.toarray())
        if hasattr(value, "__array__"):
            return _encode_array(np.asarray(value))
    return {"kind": "other", "type": type(value).__name__}


def _decode(data: dict[str, Any]) -> Any:
    match data["kind"]:
        case "array":
            dtype = None if data["numeric"] else object
            return np.array(data["values"], dtype=dtype).reshape(data["shape"])
        case "series":
            return pd.Series(data["values"], index=data["index"].tolist()).infer_objects()
        case "table":
            table = pd.DataFrame(dict(enumerate(data["columns"])), index=data["index"].tolist())
            return table.set_axis(data["labels"].tolist(), axis="columns").infer_objects()
        case "dict":
            return dict(data["items"])
        case "Network":
            return Network(**data["fields"])
        case "Layer":
            return Layer(**data["fields"])
    return Other(str(data["type"]))


def dumps(value: Any) -> str:
    """Numbers, text, containers, arrays, tensors, tables, histories and Keras models as JSON."""
    return json.dumps(_encode(value))


def loads(text: str) -> Any:
    """Undo `dumps`. Tensors come back as arrays, histories as dicts and models as `Network`."""
    return json.loads(text, object_hook=_decode)
