"""Probes for sheet 9: k-fold evaluation."""

from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, RepeatedKFold

from tabcourse.checks import probes
from tabcourse.checks.given import Given

FOLDS = KFold(5, shuffle=True, random_state=0)


def errors_of(given: Given, splits: Splits, degree: int = 1, power: int = 1) -> np.ndarray:
    """A polynomial's mean of |error| ** power on each split's second part."""
    x, y = given.x ** np.arange(1, degree + 1), given.y
    residuals = (y[b] - LinearRegression().fit(x[a], y[a]).predict(x[b]) for a, b in splits)
    return np.array([np.mean(np.abs(part) ** power) for part in residuals])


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

    errors = probes.call(network_errors, "network_errors", build, given.x, given.y, FOLDS)
    return {"errors": errors, "fits": [model.fits for model in models if model.fits]}


def repeated_errors(given: Given, degree: int, k: int = 5, repeats: int = 4) -> np.ndarray:
    folds = RepeatedKFold(n_splits=k, n_repeats=repeats, random_state=0)
    return errors_of(given, folds.split(given.x), degree)


def trial(given: Given) -> tuple[np.ndarray, np.ndarray, int]:
    return repeated_errors(given, 2, 4, 2), repeated_errors(given, 1, 4, 2), 4


def task_6(given: Given, interval: Any) -> dict[str, Any]:
    return {"result": probes.call(interval, "interval", *trial(given))}
