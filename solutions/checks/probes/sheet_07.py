"""Probes for sheet 7: hidden layers."""

from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given

YEARS = np.arange(0, 60.5, 0.5)


def task_1(given: Given, career: Any) -> dict[str, Any]:
    return {"result": probes.call(career, "career", YEARS)}


def task_2(given: Given, build: Any) -> dict[str, Any]:
    return {"built": probes.call(build, "build", [5, 3])}


def task_3(given: Given, model: Any) -> dict[str, Any]:
    return {"model": model, "predicted": probes.predict(model, "model", given.x_validation)}


def task_4(given: Given, model: Any, bends: Any) -> dict[str, Any]:
    return {"model": probes.keras_model(model, "model"), "bends": bends}


def task_5(given: Given, stopped_model: Any, stopped_history: Any) -> dict[str, Any]:
    predicted = probes.predict(stopped_model, "stopped_model", given.x_validation)
    return {"model": stopped_model, "history": stopped_history, "predicted": predicted}
