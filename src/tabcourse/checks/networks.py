"""A Keras model described as plain data, so that judging it needs no TensorFlow."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from tabcourse.checks import fits

_LOSS_NAMES = {"mae": "mean_absolute_error", "mse": "mean_squared_error"}


@dataclass
class Layer:
    kind: str  # the class name, such as "Dense"
    config: dict[str, Any]  # the simple entries of get_config(), such as units and axis
    weights: list[np.ndarray]  # for Normalization: [mean, variance]


@dataclass
class Network:
    layers: list[Layer]  # nested models flattened, inputs left out
    trainable_parameters: int
    loss: str | None  # such as "mean_squared_error"; None until compiled
    optimizer: str | None  # such as "Adam"
    learning_rate: float | None
    steps: int  # updates made since compiling
    fits: list[dict[str, float]]  # see fits.of

    def of_kind(self, kind: str) -> list[Layer]:
        return [layer for layer in self.layers if layer.kind == kind]

    @property
    def dense(self) -> list[tuple[int, str]]:
        """(units, activation) of each Dense layer, counting an activation layer that follows."""
        found: list[tuple[int, str]] = []
        for layer in self.layers:
            if layer.kind == "Dense":
                found.append((layer.config["units"], layer.config.get("activation", "custom")))
            elif layer.kind.endswith(("Activation", "ReLU", "ELU", "Softmax")) and found:
                found[-1] = (found[-1][0], layer.config.get("activation", layer.kind.lower()))
        return found


def _flatten(layer: Any) -> list[Any]:
    if hasattr(layer, "layers"):
        return [leaf for child in layer.layers for leaf in _flatten(child)]
    return [] if type(layer).__name__ == "InputLayer" else [layer]


def _describe_layer(layer: Any) -> Layer:
    kind = type(layer).__name__
    simple = (str, int, float, bool, type(None), tuple)
    config = {key: value for key, value in layer.get_config().items() if isinstance(value, simple)}
    if kind == "Normalization" and layer.built:
        # Statistics passed to the constructor are not among the layer's weights.
        return Layer(kind, config, [np.ravel(layer.mean), np.ravel(layer.variance)])
    return Layer(kind, config, layer.get_weights())


def _loss_name(loss: Any) -> str | None:
    if isinstance(loss, list | tuple | dict) and len(loss) == 1:
        (loss,) = loss.values() if isinstance(loss, dict) else loss
    if loss is None:
        return None
    name = loss if isinstance(loss, str) else getattr(loss, "__name__", type(loss).__name__)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return _LOSS_NAMES.get(name, name)


def describe(model: Any) -> Network:
    """Describe a Keras model, or a lone layer as a network of one."""
    optimizer = getattr(model, "optimizer", None)
    return Network(
        layers=[_describe_layer(layer) for layer in _flatten(model)],
        trainable_parameters=sum(int(np.prod(w.shape)) for w in model.trainable_weights),
        loss=_loss_name(getattr(model, "loss", None)),
        optimizer=type(optimizer).__name__ if optimizer else None,
        learning_rate=float(np.asarray(optimizer.learning_rate)) if optimizer else None,
        steps=int(np.asarray(optimizer.iterations)) if optimizer else 0,
        fits=fits.of(model),
    )
