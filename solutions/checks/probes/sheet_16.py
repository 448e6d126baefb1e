"""Probes for sheet 16: sixty-three rows."""

from typing import Any

import numpy as np

from tabcourse.checks import expect, probes
from tabcourse.checks.given import Given

TRIAL_CLAIMS = np.array([1, 4, 13, 50, 120])


def _seen(model: Any) -> list[float]:
    """What a fitted recipe's scalers remember: the number of rows, and the largest x and y."""
    x_scaler, y_scaler = model.regressor_[0], model.transformer_
    return [x_scaler.n_samples_seen_, x_scaler.data_max_[-1], y_scaler.data_max_[0]]


def _schedule(model: Any) -> list[int]:
    network = model.regressor[-1]
    return [network.epochs, network.batch_size]


def task_3(given: Given, far_models: Any, far_predictions: Any) -> dict[str, Any]:
    try:
        seen = [_seen(model) for model in far_models]
        schedules = [_schedule(model) for model in far_models]
    except (AttributeError, TypeError):
        seen = []
    expect.that(
        len(seen) == 5,
        "`far_models` should be a list of five models from `recipe_d`, each of them fitted.",
    )
    expect.that(
        schedules == [_schedule(given.recipe_d(0))] * 5,
        "Your models' epochs or batch size aren't recipe D's. Use `recipe_d` unchanged.",
    )
    asked = [np.ravel(model.predict(np.array([[1000]]))) for model in far_models]
    return {"far_predictions": far_predictions, "asked": asked, "seen": seen}


def task_4(given: Given, interval: Any) -> dict[str, Any]:
    return {"result": probes.call(interval, "interval", TRIAL_CLAIMS)}


def task_5(given: Given, share_above: Any, share_below: Any, interval: Any) -> dict[str, Any]:
    result = probes.call(interval, "interval", given.others.claims.to_numpy())
    return {"above": share_above, "below": share_below, "result": result}
