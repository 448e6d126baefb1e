"""Probes for sheet 5: the network against OLS."""

from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given


def task_3(given: Given, mean_model: Any) -> dict[str, Any]:
    ends = probes.predict(mean_model, "mean_model", np.array([[0.0], [10.0]]))
    return {"model": mean_model, "ends": ends}


def trial(given: Given) -> tuple[float, float, np.ndarray, np.ndarray]:
    """A weight, a bias, and an input and a target that are unlike the sheet's."""
    return 0.3, 0.1, given.train.experience.to_numpy(dtype=float), given.y_train / 40


def task_4(given: Given, recover: Any) -> dict[str, Any]:
    return {"result": probes.call(recover, "recover", *trial(given))}
