"""Probes for sheet 8: many variables."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import probes
from tabcourse.checks.given import Given

from .model_parts import parts

SHOWN = 200  # the training rows whose encoding is looked at


def features(given: Given) -> list[str]:
    return given.numeric + given.categorical


def _inputs(given: Given, rows: pd.DataFrame) -> dict[str, np.ndarray]:
    return {name: rows[name].to_numpy() for name in features(given)}


def _predict(given: Given, network: Any) -> np.ndarray:
    return probes.predict(network, "network", _inputs(given, given.wages))


def _encoded(given: Given, network: Any) -> np.ndarray | None:
    """What the first Dense layer is given, or None if the model can't be cut there."""
    import keras  # here, since judging must work without it

    try:
        first = next(part for part in parts(network) if isinstance(part, keras.layers.Dense))
        encoder = keras.Model(network.input, first.input)
        return encoder.predict(_inputs(given, given.train.head(SHOWN)), batch_size=SHOWN, verbose=0)
    except Exception:
        return None


def task_1(given: Given, as_inputs: Any) -> dict[str, Any]:
    return {"result": probes.call(as_inputs, "as_inputs", given.validation.head(20))}


def task_3(given: Given, network: Any) -> dict[str, Any]:
    return {
        "predicted": _predict(given, network),
        "network": network,
        "encoded": _encoded(given, network),
    }


def trials(given: Given) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Wages and two sets of predictions. The second is the better, and then the first."""
    found = []
    for rows, order in (given.train.head(900), 1), (given.train.tail(600), -1):
        good = given.ols.predict(rows).to_numpy()
        first, second = (1.1 * good + 60, good)[::order]
        found.append((rows.wage.to_numpy(), first, second))
    return found


def task_4(given: Given, paired_interval: Any) -> dict[str, Any]:
    name = "paired_interval"
    return {"results": [probes.call(paired_interval, name, *trial) for trial in trials(given)]}


def task_5(given: Given, network: Any, test_interval: Any) -> dict[str, Any]:
    return {"answer": test_interval, "predicted": _predict(given, network)}
