"""Probes for sheet 16: sixty-three rows."""

from typing import Any

import numpy as np

from tabcourse.checks import expect, probes
from tabcourse.checks.given import Given

TRIAL_CLAIMS = np.array([1, 4, 13, 50, 120])


def task_3(given: Given, far_models: Any, far_predictions: Any) -> dict[str, Any]:
    expect.that(
        isinstance(far_models, list | tuple)
        and len(far_models) == 5
        and all(hasattr(model, "regressor_") for model in far_models),
        "`far_models` should be a list of five models from `recipe_d`, each of them fitted.",
    )
    asked = [model.predict(np.array([[1000]])) for model in far_models]
    return {"far_predictions": far_predictions, "asked": asked}


def task_4(given: Given, interval: Any) -> dict[str, Any]:
    return {"result": probes.call(interval, "interval", TRIAL_CLAIMS)}


def task_5(given: Given, share_above: Any, share_below: Any, interval: Any) -> dict[str, Any]:
    result = probes.call(interval, "interval", given.others.claims.to_numpy())
    return {"above": share_above, "below": share_below, "result": result}
