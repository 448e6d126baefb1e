"""Probes for sheet 4: one neuron is a line."""

from typing import Any
from unittest.mock import Mock, patch

import numpy as np
import pandas as pd

from tabcourse.checks import expect, probes
from tabcourse.checks.given import Given

BOTH = ["education", "experience"]
GRID = np.arange(19.0).reshape(-1, 1)
YEARS = (8.0, 16.0)


def both_columns(rows: pd.DataFrame) -> np.ndarray:
    return rows[BOTH].to_numpy(dtype=float)


def trials(given: Given) -> list[np.ndarray]:
    """Training inputs with one column and with three."""
    rows = given.train.head(200)[[*BOTH, "wage"]].to_numpy(dtype=float)
    return [rows[:, 1:2], rows]


def task_1(given: Given, build_line: Any) -> dict[str, Any]:
    built = []
    for x in trials(given):
        model = probes.call(build_line, "build_line", x)
        if hasattr(model, "layers") and not model.built:  # with no Input, it has no weights yet
            model.build((None, x.shape[1]))
        built.append(model)
    return {"built": built}


def task_2(given: Given, model: Any, history: Any) -> dict[str, Any]:
    return {
        "predicted": probes.predict(model, "model", given.x_train),
        "model": model,
        "history": history,
        "batches": (getattr(history, "params", None) or {}).get("steps"),
    }


def task_3(given: Given, model: Any, grid_predictions: Any) -> dict[str, Any]:
    return {"answer": grid_predictions, "line": probes.predict(model, "model", GRID)}


def task_4(given: Given, model: Any, validation_mae: Any) -> dict[str, Any]:
    return {"answer": validation_mae, "line": probes.predict(model, "model", GRID)}


def task_5(given: Given, model: Any, by_hand: Any) -> dict[str, Any]:
    probes.keras_model(model, "model")
    spies = {
        way: Mock(wraps=getattr(model, way)) for way in ("call", "predict", "predict_on_batch")
    }
    with patch.dict(vars(model), spies):
        results = [probes.call(by_hand, "by_hand", years) for years in YEARS]
    expect.that(
        not any(spy.called for spy in spies.values()),
        "`by_hand` asks the model for the answer. Do the arithmetic with its layers' numbers.",
    )
    return {"model": model, "results": results, "line": probes.predict(model, "model", GRID)}


def task_6(given: Given, better_model: Any) -> dict[str, Any]:
    x = both_columns(given.train)
    inputs = np.vstack([x, (x - x.mean(axis=0)) / x.std(axis=0)])
    raw, scaled = np.split(probes.predict(better_model, "better_model", inputs), 2)
    return {"model": better_model, "raw": raw, "scaled": scaled}
