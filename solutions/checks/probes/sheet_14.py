"""Probes for sheet 14: explaining and auditing a price."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import probes
from tabcourse.checks.given import Given

SHUFFLED = ["bonus", "zone"]  # two, so that a function must use the column that it is given


def trial(given: Given) -> tuple[pd.DataFrame, np.ndarray]:
    """Other rows than `validation`, but as many, and an order that no common seed gives."""
    count = len(given.validation)
    return given.train.head(count), np.random.default_rng(1977).permutation(count)


def task_4(given: Given, importance: Any) -> dict[str, Any]:
    rows, order = trial(given)
    rises = [probes.call(importance, "importance", rows, column, order) for column in SHUFFLED]
    lent = rows.copy()
    importance(lent, SHUFFLED[0], order)
    return {"rises": rises, "untouched": lent.equals(rows)}
