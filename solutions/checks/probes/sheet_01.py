"""Probes for sheet 1: data, splits and baselines."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import probes
from tabcourse.checks.given import Given


def trial(given: Given) -> tuple[np.ndarray, np.ndarray]:
    """Actual wages, and rough predictions that are too low on average."""
    rows = given.train[given.train.education > 8].head(1000)
    return rows.wage.to_numpy(), 40.0 * rows.education.to_numpy()


def task_4(given: Given, metrics: Any) -> dict[str, Any]:
    return {"result": probes.call(metrics, "metrics", *trial(given))}


def unlike_rows(given: Given) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training and validation rows that earn unlike wages, from each other and from all men."""
    train, validation = given.train, given.validation
    return train[train.education >= 16].head(400), validation[validation.education < 12].head(300)


def task_5(given: Given, constant_mae: Any) -> dict[str, Any]:
    return {"result": probes.call(constant_mae, "constant_mae", *unlike_rows(given))}
