"""Probes for sheet 8: many variables."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import probes
from tabcourse.checks.given import Given


def features(given: Given) -> list[str]:
    return given.numeric + given.categorical


def _predict(given: Given, network: Any, rows: pd.DataFrame) -> np.ndarray:
    inputs = {name: rows[name].to_numpy() for name in features(given)}
    return probes.predict(network, "network", inputs)


def task_1(given: Given, as_inputs: Any) -> dict[str, Any]:
    return {"result": probes.call(as_inputs, "as_inputs", given.validation.head(20))}


def task_3(given: Given, network: Any) -> dict[str, Any]:
    return {"network": network, "predicted": _predict(given, network, given.validation)}


def trial(given: Given) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Wages, and two sets of predictions of which the second is clearly the better."""
    predicted = given.ols.predict(given.validation).to_numpy()
    return given.validation.wage.to_numpy(), predicted + 60, predicted


def task_4(given: Given, paired_interval: Any) -> dict[str, Any]:
    return {"result": probes.call(paired_interval, "paired_interval", *trial(given))}


def task_5(given: Given, network: Any, test_interval: Any) -> dict[str, Any]:
    return {"answer": test_interval, "predicted": _predict(given, network, given.test)}
