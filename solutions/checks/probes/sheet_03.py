"""Probes for sheet 3: normalization."""

from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given

COLUMNS = ["education", "experience"]


def task_3(given: Given, normalizer: Any) -> dict[str, Any]:
    if getattr(normalizer, "input_mean", None) is not None and not normalizer.built:
        # Statistics passed to the constructor take effect only when the layer is built.
        normalizer = type(normalizer).from_config(normalizer.get_config())
        normalizer.build((None, len(COLUMNS)))
    return {"normalizer": normalizer}


def stored(given: Given) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Some z-scores, with the means and variances that made them."""
    values = given.train[COLUMNS].to_numpy(dtype=float)
    mean, variance = values.mean(axis=0), values.var(axis=0)
    return (values[:20] - mean) / np.sqrt(variance), mean, variance


def task_4(given: Given, denormalize: Any) -> dict[str, Any]:
    return {"result": probes.call(denormalize, "denormalize", *stored(given))}
