"""Probes for sheet 1: data, splits and baselines."""

from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given


def trial(given: Given) -> tuple[np.ndarray, np.ndarray]:
    """Actual wages, and rough predictions that are too low on average."""
    return given.validation.wage.to_numpy(), 40.0 * given.validation.education.to_numpy()


def task_4(given: Given, metrics: Any) -> dict[str, Any]:
    return {"result": probes.call(metrics, "metrics", *trial(given))}
