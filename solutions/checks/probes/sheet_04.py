"""Probes for sheet 4: one neuron is a line."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import probes
from tabcourse.checks.given import Given

BOTH = ["education", "experience"]
GRID = np.arange(19.0).reshape(-1, 1)


def both_columns(rows: pd.DataFrame) -> np.ndarray:
    return rows[BOTH].to_numpy(dtype=float)


def task_1(given: Given, build_line: Any) -> dict[str, Any]:
    model = probes.call(build_line, "build_line", both_columns(given.train.head(500)))
    if hasattr(model, "layers") and not model.built:  # with no Input, it has no weights yet
        model.build((None, len(BOTH)))
    return {"built": model}


def task_2(given: Given, model: Any, history: Any) -> dict[str, Any]:
    predicted = probes.predict(model, "model", given.x_train)
    return {"model": model, "history": history, "predicted": predicted}


def task_3(given: Given, model: Any, grid_predictions: Any) -> dict[str, Any]:
    return {"answer": grid_predictions, "line": probes.predict(model, "model", GRID)}


def task_4(given: Given, model: Any, validation_mae: Any) -> dict[str, Any]:
    return {"answer": validation_mae, "line": probes.predict(model, "model", GRID)}


def task_5(given: Given, model: Any, by_hand: Any) -> dict[str, Any]:
    results = [probes.call(by_hand, "by_hand", years) for years in (8.0, 16.0)]
    return {"model": probes.keras_model(model, "model"), "results": results}


def task_6(given: Given, better_model: Any) -> dict[str, Any]:
    predicted = probes.predict(better_model, "better_model", both_columns(given.train))
    return {"model": better_model, "predicted": predicted}
