"""Probes for sheet 3: normalization."""

from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given


def task_3(given: Given, normalizer: Any) -> dict[str, Any]:
    if getattr(normalizer, "input_mean", None) is not None and not normalizer.built:
        # Statistics passed to the constructor take effect only when the layer is built.
        normalizer = type(normalizer).from_config(normalizer.get_config())
        normalizer.build((None, len(given.columns)))
    return {"normalizer": normalizer}


def stored(given: Given) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Some z-scores, and a mean and a variance for each of their columns."""
    return np.linspace(-2, 3, 40).reshape(20, 2), given.x.mean(axis=0), given.x.var(axis=0)


def task_4(given: Given, denormalize: Any) -> dict[str, Any]:
    return {"result": probes.call(denormalize, "denormalize", *stored(given))}
