"""Match class labels to a network's output layer and loss."""

import keras
import numpy as np
from scipy.special import expit, softmax

from tabcourse.errors import ModelError

_CURE = (
    "End the network with Dense(1, activation='sigmoid') for two classes or "
    "Dense(n_classes, activation='softmax') for more, or leave out the activation and give the "
    "loss from_logits=True."
)


def class_targets(model: keras.Model, codes: np.ndarray, n_classes: int, units: int) -> np.ndarray:
    """Class codes in the form that the model's loss takes, (rows, 1) or (rows, n_classes)."""
    if units != n_classes and (units, n_classes) != (1, 2):
        raise ModelError(f"y has {n_classes} classes, but the output has {units} units. {_CURE}")
    last = model.layers[-1] if model.layers else model
    activation = getattr(getattr(last, "activation", None), "__name__", None)
    loss_name = str(getattr(model.loss, "__name__", model.loss)).lower()
    if units == 1 and (activation == "softmax" or "categorical" in loss_name):
        raise ModelError(
            "One output unit can't learn with softmax or a categorical loss: its share is always "
            "1. Use activation='sigmoid' and loss='binary_crossentropy'."
        )
    if _gives_logits(model) and activation in ("sigmoid", "softmax"):
        raise ModelError(f"The loss expects logits, but the output has a {activation}. {_CURE}")
    if units == 1 or "sparse" in loss_name:
        return codes[:, None].astype(np.float32)
    return np.eye(n_classes, dtype=np.float32)[codes]


def class_probabilities(model: keras.Model, outputs: np.ndarray) -> np.ndarray:
    """Outputs (rows, units) as probabilities (rows, classes)."""
    one_unit = outputs.shape[1] == 1
    if _gives_logits(model):
        outputs = expit(outputs) if one_unit else softmax(outputs, axis=1)
    if one_unit:
        outputs = np.hstack([1 - outputs, outputs])
    totals = outputs.sum(axis=1, keepdims=True)
    if outputs.min() < 0 or not np.allclose(totals, 1, atol=1e-2):
        raise ModelError(f"The network's outputs are not probabilities. {_CURE}")
    return outputs / totals


def _gives_logits(model: keras.Model) -> bool:
    options = model.loss.get_config() if isinstance(model.loss, keras.Loss) else {}
    return bool(options.get("from_logits", getattr(model.loss, "from_logits", False)))
