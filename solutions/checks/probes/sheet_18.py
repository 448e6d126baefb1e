"""Probes for sheet 18: beating the published networks."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import probes
from tabcourse.checks.given import Given

TRIAL_SCORES = np.arange(130, 49, -1)
TRIAL_INPUTS = np.linspace(-2, 2, 35, dtype="float32").reshape(5, 7)


def task_1(given: Given, snap: Any) -> dict[str, Any]:
    return {"result": probes.call(snap, "snap", TRIAL_SCORES)}


def task_2(given: Given, build: Any) -> dict[str, Any]:
    name = "build(n_features)"
    model = probes.keras_model(probes.call(build, "build", TRIAL_INPUTS.shape[1]), name)
    return {"model": model, "untrained": probes.predict(model, name, TRIAL_INPUTS)}


def trial(given: Given) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    rows = given.validation.head(5000)
    return rows, np.full(len(rows), given.base_rate), rows.BonusMalus.to_numpy() / 800


def task_4(given: Given, score_gap: Any) -> dict[str, Any]:
    return {"result": probes.call(score_gap, "score_gap", *trial(given))}
