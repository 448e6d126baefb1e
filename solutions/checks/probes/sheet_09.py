"""Probes for sheet 9: k-fold evaluation."""

from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression

from tabcourse.checks import probes
from tabcourse.checks.given import Given


def deals(given: Given) -> list[tuple[int, int]]:
    return [(len(given.y), 7), (103, 10)]


def task_2(given: Given, deal: Any) -> dict[str, Any]:
    return {"results": [probes.call(deal, "deal", *sizes) for sizes in deals(given)]}


class _StandIn:
    """Looks like a Keras model, fits a line, and notes how many rows each `fit` was given."""

    def __init__(self) -> None:
        self.fits: list[int] = []

    def compile(self, *args: Any, **options: Any) -> None:
        pass

    def fit(self, x: Any, y: Any, *args: Any, **options: Any) -> None:
        self.fits.append(len(x))
        self.line = LinearRegression().fit(x, np.ravel(y))

    def predict(self, x: Any, *args: Any, **options: Any) -> np.ndarray:
        return self.line.predict(x)[:, None]

    __call__ = predict_on_batch = predict

    def evaluate(self, x: Any, y: Any, *args: Any, **options: Any) -> float:
        return float(np.mean((self.predict(x).ravel() - np.ravel(y)) ** 2))


def task_4(given: Given, network_errors: Any) -> dict[str, Any]:
    models: list[_StandIn] = []

    def build(n_features: int) -> _StandIn:
        models.append(_StandIn())
        return models[-1]

    errors = probes.call(network_errors, "network_errors", build, given.X, given.y, given.folds)
    return {"errors": errors, "fits": [model.fits for model in models if model.fits]}


def trial(given: Given) -> tuple[np.ndarray, np.ndarray, int]:
    """Made-up errors of two models on two repeats of four folds."""
    first = np.abs(given.y[:8])
    return first, first + np.random.default_rng(0).normal(0.1, 0.05, size=8), 4


def task_6(given: Given, interval: Any) -> dict[str, Any]:
    return {"result": probes.call(interval, "interval", *trial(given))}
