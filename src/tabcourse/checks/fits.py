"""Remember which rows each Keras model was fitted on, which Keras doesn't."""

import inspect
import sys
from contextlib import suppress
from functools import wraps
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

_FITS: WeakKeyDictionary[Any, list[dict[str, float]]] = WeakKeyDictionary()


def _count(pair: Any) -> int:
    return len(pair[1]) if isinstance(pair, tuple | list) and len(pair) > 1 else 0


def _last_trained(model: Any) -> Any:
    """The layer that keeps a model's fits, so that they go with its layers into a new model."""
    trained = [layer for layer in getattr(model, "layers", []) if layer.trainable_weights]
    return _last_trained(trained[-1]) if trained else model


def watch() -> None:
    """From now on, note the rows of every `fit`, which is otherwise unchanged."""
    keras = sys.modules.get("keras")
    if keras is None or hasattr(keras.Model.fit, "is_watched"):
        return
    fit = keras.Model.fit

    @wraps(fit)
    def watched(model: Any, *args: Any, **kwargs: Any) -> Any:
        history = fit(model, *args, **kwargs)
        with suppress(TypeError, ValueError, KeyError):  # the target came in a dataset, say
            given = inspect.signature(fit).bind(model, *args, **kwargs).arguments
            target = np.asarray(given["y"], dtype=float)
            held_out = 0 if given.get("validation_data") else given.get("validation_split", 0)
            rows = int(len(target) * (1 - held_out))
            noted = {"given": len(target), "rows": rows, "mean": float(target[:rows].mean())}
            noted["watched"] = _count(given.get("validation_data"))
            _FITS.setdefault(_last_trained(model), []).append(noted)
        return history

    watched.is_watched = True  # type: ignore[attr-defined]
    keras.Model.fit = watched


def of(model: Any) -> list[dict[str, float]]:
    """Each fit of a model, or of a model inside it, that was noted.

    "given" counts the rows that it was handed, "rows" those left after any `validation_split`, and
    "mean" is the mean target of the latter. "watched" counts the rows of `validation_data`.
    """
    inner = [fit for layer in getattr(model, "layers", []) for fit in of(layer)]
    return inner + _FITS.get(model, [])
