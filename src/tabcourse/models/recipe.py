"""Recognise a plain stack of Keras's own layers from its settings, without tracing it.

Tracing takes about as long as building. Anything unfamiliar gives no recipe, and is traced.
"""

from typing import Any

import keras
from keras import layers, regularizers

_STOCK_LAYERS = (layers.Activation, layers.BatchNormalization, layers.Dense, layers.Dropout)
_STOCK_PENALTIES = (regularizers.L1, regularizers.L2, regularizers.L1L2)
_STOCK_ACTIVATIONS = [value for value in vars(keras.activations).values() if callable(value)]
# Endings of the attributes that have no say in the loss of a built model.
_PASSED_OVER = ("name", "build", "quantize", "_initializer", "optimizer")


class _Unfamiliar(Exception):
    """A part of the model that could hide something from its recipe."""


def recipe(model: keras.Model) -> tuple[Any, ...] | None:
    """A value that two models share only if their losses are computed alike, or None."""
    if type(model) is not keras.Sequential or not getattr(model, "inputs", None):
        return None
    if any(type(layer) not in _STOCK_LAYERS for layer in model.layers):
        return None
    if not isinstance(model.optimizer._learning_rate, keras.Variable):
        return None
    position = {id(variable): i for i, variable in enumerate(model.variables)}

    def describe(value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, str):
            return repr(value)
        if isinstance(value, list | tuple):
            return tuple(map(describe, value))
        if isinstance(value, keras.Variable) and id(value) in position:
            return (position[id(value)], describe(value.regularizer))
        if type(value) is keras.random.SeedGenerator:
            return describe(value.state)
        if type(value) in _STOCK_PENALTIES:
            return (type(value), attributes(value))
        if any(value is activation for activation in _STOCK_ACTIVATIONS):
            return value
        raise _Unfamiliar

    def attributes(part: Any) -> Any:
        # Not get_config, which misses whatever was set on a part after it was made.
        return tuple(
            (name, describe(value))
            for name, value in vars(part).items()
            if isinstance(value, keras.Variable)
            or not (name.startswith("_") or name.endswith(_PASSED_OVER))
        )

    try:
        return (
            tuple(
                (type(part), part.trainable, part.dtype_policy.name, attributes(part))
                for part in (model, *model.layers)
            ),
            describe([(tensor.shape, tensor.dtype, tensor.sparse) for tensor in model.inputs]),
            describe([model._compile_loss._user_loss, model._compile_loss._user_loss_weights]),
            describe([keras.config.epsilon(), keras.config.floatx()]),
        )
    except _Unfamiliar:
        return None
