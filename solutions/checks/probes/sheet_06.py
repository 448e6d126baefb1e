"""Probes for sheet 6: inside training."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given
from tabcourse.checks.outcomes import Mistake

TRIAL = np.array([-4.0, 0.5, 0.25])
DESCENTS = [(0.03, 12), (0.05, 5)]  # learning rate and steps


def points(given: Given) -> tuple[np.ndarray, np.ndarray]:
    """An x and a y that differ from the sheet's in number, mean and spread."""
    return 0.8 * given.x[::3] + 0.3, given.y[::3] + 1


def searches(given: Given) -> list[tuple[np.ndarray, np.ndarray, list[float]]]:
    """Values for x, y and rates. In the second, the number of steps decides which rate wins."""
    x = np.linspace(1, 4, 30)
    return [
        (*points(given), [4.0, 0.0002, 0.06, 0.006]),
        (x, np.sin(x) + 2, [2.0, 0.012, 0.0128, 0.0127, 0.013, 0.0126]),
    ]


def _call_with_gradient(given: Given, function: Any, name: str, *args: Any) -> Any:
    """Task 2 accepts a list or a column of slopes, but arithmetic on one can fail here."""
    try:
        return probes.call(function, name, *args)
    except Mistake as mistake:
        slopes: Any = None
        with suppress(Exception):
            slopes = function.__globals__["gradient"](TRIAL.copy(), *points(given))
        if isinstance(slopes, list | tuple) or np.ndim(slopes) > 1:
            advice = "Your `gradient` doesn't return a flat array: pass its result to `np.ravel`."
            raise Mistake(f"{advice} {mistake}") from mistake
        raise


def task_1(given: Given, loss: Any) -> dict[str, Any]:
    return {"result": probes.call(loss, "loss", TRIAL, *points(given))}


def task_2(given: Given, gradient: Any) -> dict[str, Any]:
    return {"result": probes.call(gradient, "gradient", TRIAL, *points(given))}


def task_3(given: Given, mae_gradient: Any) -> dict[str, Any]:
    # The judge can't make `start`, which takes TensorFlow.
    return {"mae_gradient": mae_gradient, "start": given.start}


def task_4(given: Given, descend: Any) -> dict[str, Any]:
    call = partial(_call_with_gradient, given, descend, "descend", *points(given))
    return {"results": [call(*settings) for settings in DESCENTS]}


def task_5(given: Given, best_rate: Any) -> dict[str, Any]:
    call = partial(_call_with_gradient, given, best_rate, "best_rate")
    return {"results": [call(*search) for search in searches(given)]}


def task_6(given: Given, network: Any, predicted_cost: Any) -> dict[str, Any]:
    def z_score(value: float) -> float:
        return (value - given.log_output.mean()) / given.log_output.std()

    # After the firms: output 1,000 as it should go in, then two ways that it shouldn't.
    x = np.append(given.x, [z_score(np.log(1000)), np.log(1000), z_score(1000)])
    predicted = probes.predict(network, "network", x.reshape(-1, 1))
    used_fit = bool(getattr(getattr(network, "history", None), "epoch", None))
    return {"network": network, "predicted": predicted, "cost": predicted_cost, "fit": used_fit}
