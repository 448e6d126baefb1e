"""Probes for sheet 14: explaining and auditing a price."""

from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given

SHUFFLED = ["bonus", "zone"]  # two, so that a function must use the column that it is given


def order(given: Given) -> np.ndarray:
    return np.random.default_rng(0).permutation(len(given.validation))


def task_4(given: Given, importance: Any) -> dict[str, Any]:
    rises = [
        probes.call(importance, "importance", given.validation, column, order(given))
        for column in SHUFFLED
    ]
    rows = given.validation.copy()
    importance(rows, SHUFFLED[0], order(given))
    return {
        "rises": rises,
        "untouched": rows[given.FACTORS].equals(given.validation[given.FACTORS]),
    }
