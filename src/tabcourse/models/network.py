"""Build the user's Keras model, check that it can be trained, and run it."""

import inspect
import random
import re
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tabcourse.errors import ModelError
from tabcourse.models.isolation import in_new_thread

CHUNK_ROWS = 16_384
# TensorFlow rounds differently the last few values, which don't fill a vector register.
WHOLE_VECTORS = 64

_trained: weakref.WeakValueDictionary[int, keras.Variable] = weakref.WeakValueDictionary()


def build_network(
    build: Callable[..., keras.Model], x: np.ndarray, arguments: Mapping[str, Any]
) -> tuple[keras.Model, tuple[int, ...]]:
    """A new, compiled model for the rows `x`, and the shape of its output for one row."""
    n_features = x.shape[1]
    if isinstance(build, keras.Model) or not callable(build):
        raise ModelError(
            "`build` must be a function that takes the number of columns and returns a new model. "
            "Pass the function itself, without brackets: NetworkRegressor(build)."
        )
    try:
        inspect.signature(build).bind(n_features, **arguments)
    except TypeError as error:
        raise ModelError(
            f"`build` can't be called with the number of columns and {dict(arguments)}: {error}. "
            "Write it as `def build(n_features, ...)`, naming each argument that you set."
        ) from None
    model = _call_build(lambda: build(n_features, **arguments))
    if not isinstance(model, keras.Model):
        raise ModelError(
            f"`build` returned {type(model).__name__}, not a Keras model. "
            "End it with `return model`."
        )
    if not model.compiled or model.optimizer is None:
        raise ModelError(
            "`build` returned a model that isn't compiled. "
            "Call `model.compile(optimizer=..., loss=...)` before returning it."
        )
    kind = type(model).__name__.lower()
    if re.fullmatch(rf"{kind}\d*", model.name.replace("_", "")):
        # Each fit's automatic names start afresh, and models can be joined only if theirs differ.
        model.name = f"{kind}_{keras.backend.get_uid(kind) - 1}".removesuffix("_0")
    output_shape = _output_shape(model, x[:1])
    _require_adapted(model)
    _claim(model)
    return model, output_shape


def run_network(model: keras.Model, x: np.ndarray) -> np.ndarray:
    """The model's outputs, (rows, units). Direct calls spare us the tracing that predict does."""

    def run(rows: np.ndarray) -> np.ndarray:
        filled = np.pad(rows, [(0, -len(rows) % WHOLE_VECTORS), (0, 0)], mode="wrap")
        return model(filled, training=False).numpy()[: len(rows)]

    with explained_lookup_errors():
        chunks = [run(x[start : start + CHUNK_ROWS]) for start in range(0, len(x), CHUNK_ROWS)]
    outputs = np.concatenate(chunks).reshape(len(x), -1).astype(float)
    overflowed = np.flatnonzero(~np.isfinite(outputs).all(axis=1))
    if len(overflowed):
        raise ModelError(
            f"The network's output is not finite for {len(overflowed)} rows, first at position "
            f"{overflowed[0]}. Check that they are scaled like the training rows."
        )
    return outputs


@contextmanager
def explained_lookup_errors() -> Iterator[None]:
    try:
        yield
    except tf.errors.InvalidArgumentError as error:
        if "is not in [" not in error.message:
            raise
        raise ModelError(
            "A category code is outside the range of its Embedding layer. Codes must run from 0 "
            "to input_dim - 1: leave that column unscaled, and raise input_dim if it is too small."
        ) from error


def all_layers(model: keras.Model) -> list[keras.Layer]:
    """The model and every layer inside it, however deep."""
    found, waiting = {}, [model]
    while waiting:
        part = waiting.pop()
        if id(part) not in found:
            found[id(part)] = part
            if isinstance(part, keras.Layer):
                waiting += part.layers if isinstance(part, keras.Model) else vars(part).values()
            elif isinstance(part, list | tuple | dict):
                waiting += part.values() if isinstance(part, dict) else part
    return [part for part in found.values() if isinstance(part, keras.Layer)]


def _call_build(build: Callable[[], Any]) -> Any:
    # Only a new thread can fail by calling a layer "dense" when one made outside `build` has that
    # name. Any other fault comes up again in the caller's thread.
    state = random.getstate()
    with suppress(Exception):
        return in_new_thread(build)
    random.setstate(state)
    return build()


def _output_shape(model: keras.Model, row: np.ndarray) -> tuple[int, ...]:
    shapes = [tuple(tensor.shape[1:]) for tensor in getattr(model, "inputs", None) or []]
    if shapes not in ([], [row.shape[1:]]):
        raise ModelError(
            f"The model takes inputs of shape {shapes}, but the table has {row.shape[1]} columns. "
            "Give it one input, `keras.Input((n_features,))`, and slice that if you need parts."
        )
    with explained_lookup_errors():
        # A model without an Input has no weights until it is called.
        outputs = model.outputs if shapes else keras.tree.flatten(model(row, training=False))
    if len(outputs) > 1:
        raise ModelError("The model has several outputs. Join them with a Concatenate layer.")
    return tuple(outputs[0].shape[1:])


def _require_adapted(model: keras.Model) -> None:
    for layer in all_layers(model):
        learnt = layer.get_weights() if isinstance(layer, keras.layers.Normalization) else []
        if learnt and not learnt[0].any() and (learnt[1] == 1).all():  # mean and variance
            raise ModelError(
                f"The Normalization layer {layer.name!r} was never adapted, so it does nothing. "
                "Remove it and put a StandardScaler before the network in a Pipeline."
            )


def _claim(model: keras.Model) -> None:
    """Refuse weights that another fit has trained: they have seen this fold's held-out rows."""
    variables = [*model.trainable_weights, model.optimizer.variables[0]]
    if any(id(variable) in _trained for variable in variables):
        raise ModelError(
            "`build` returned a model, layer or optimizer that an earlier fit has trained. "
            "Create all three inside `build`, so that every fit starts afresh."
        )
    _trained.update({id(variable): variable for variable in variables})
