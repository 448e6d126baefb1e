"""Probes for sheet 7: hidden layers."""

from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given

from .model_parts import parts

YEARS = np.arange(0, 60.25, 0.25)
SPAN = 64  # years
SHAPES = [[5, 3], [6], [2, 4, 3]]


def _through(layers: list[Any], values: list[float]) -> np.ndarray:
    signal = np.array(values, dtype="float32")[:, None]
    for layer in layers:
        signal = layer(signal)
    return np.asarray(signal)


def _ends(model: Any, name: str) -> dict[str, np.ndarray]:
    """What the layers before the first Dense do to years, and those after the last to z-scores."""
    if not probes.keras_model(model, name).built:
        probes.predict(model, name, np.zeros((1, 1)))
    layers = [part for part in parts(model) if not hasattr(part, "layers")]
    layers = [layer for layer in layers if type(layer).__name__ != "InputLayer"]
    dense = [i for i, layer in enumerate(layers) if type(layer).__name__ == "Dense"] or [0]
    return {
        "start": _through(layers[: dense[0]], [0, SPAN]),
        "end": _through(layers[dense[-1] + 1 :], [0, 1]),
    }


def task_1(given: Given, career: Any) -> dict[str, Any]:
    return {"result": probes.call(career, "career", YEARS)}


def task_2(given: Given, build: Any) -> dict[str, Any]:
    models = [probes.call(build, "build", hidden) for hidden in SHAPES]
    return {**_ends(models[0], "build(hidden)"), "models": models}


def task_3(given: Given, model: Any) -> dict[str, Any]:
    predicted = probes.predict(model, "model", given.wages[["experience"]].to_numpy(dtype=float))
    return {"model": model, "predicted": predicted}


def task_4(given: Given, model: Any, bends: Any) -> dict[str, Any]:
    return {"start": _ends(model, "model")["start"], "model": model, "bends": bends}


def task_5(given: Given, stopped_model: Any, stopped_history: Any) -> dict[str, Any]:
    predicted = probes.predict(stopped_model, "stopped_model", given.x_validation)
    return {"model": stopped_model, "history": stopped_history, "predicted": predicted}
