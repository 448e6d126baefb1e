"""Probes for sheet 13: a fair premium."""

from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given


def trials(given: Given) -> list[tuple[np.ndarray, np.ndarray]]:
    """(observed, expected) counts, first with no zeros and then with some."""
    claims, expected = given.validation.claims.to_numpy(), given.validation.exposure.to_numpy() / 30
    return [(claims, expected), (claims - 1, expected)]


def task_2(given: Given, poisson_deviance: Any) -> dict[str, Any]:
    usual, with_zeros = (
        probes.call(poisson_deviance, "poisson_deviance", *trial) for trial in trials(given)
    )
    return {"usual": usual, "with_zeros": with_zeros}


def task_4(given: Given, model: Any) -> dict[str, Any]:
    return {"model": model, "rates": probes.predict(model, "model", given.features)}
