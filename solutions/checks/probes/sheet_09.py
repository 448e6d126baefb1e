"""Probes for sheet 9: k-fold evaluation."""

from contextlib import suppress
from copy import copy
from types import SimpleNamespace
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold

from tabcourse.checks import probes
from tabcourse.checks.given import Given
from tabcourse.checks.outcomes import Mistake


def deals(given: Given) -> list[tuple[int, int]]:
    return [(len(given.y), 7), (103, 10), (60, 4)]


def task_2(given: Given, deal: Any) -> dict[str, Any]:
    return {"results": [probes.call(deal, "deal", *sizes) for sizes in deals(given)]}


class _StandIn:
    """Looks like a Keras model, but fits a line.

    Each time that it starts from new weights it adds a list to `lives`, in which it notes the
    targets that each `fit` is given.
    """

    def __init__(self, lives: list[list[Any]], metrics: list[str]) -> None:
        self.lives = lives
        self.compile(metrics=metrics)
        self.set_weights([])

    def compile(
        self, optimizer: Any = None, loss: Any = "mse", *, metrics: Any = None, **options: Any
    ) -> None:
        self.optimizer, self.loss = optimizer or "adam", loss
        self.scored = [loss, *(metrics or [])]

    def get_weights(self) -> list[np.ndarray]:
        return [np.ones(1)] * len(self.fits)

    def set_weights(self, weights: list[np.ndarray]) -> None:
        if not weights:
            self.fits: list[Any] = []
            self.lives.append(self.fits)

    def __deepcopy__(self, memo: dict[int, Any]) -> "_StandIn":
        twin = copy(self)
        twin.set_weights(self.get_weights())
        return twin

    def summary(self, *args: Any, **options: Any) -> None:
        pass

    def fit(self, x: Any, y: Any, *args: Any, **options: Any) -> SimpleNamespace:
        self.line = LinearRegression().fit(x, np.ravel(y))
        logs = self.evaluate(x, y, return_dict=True)
        watched: list[float] = []
        if (pair := options.get("validation_data")) is not None:
            scores = self.evaluate(*pair[:2], return_dict=True)
            logs |= {f"val_{name}": score for name, score in scores.items()}
            monitors = [getattr(one, "monitor", "") for one in options.get("callbacks") or []]
            if any(monitor.startswith("val_") for monitor in monitors):
                watched = list(np.ravel(pair[1]))
        self.fits.append({"targets": np.ravel(y), "watched": watched})
        self.history = SimpleNamespace(history={name: [score] for name, score in logs.items()})
        return self.history

    def predict(self, x: Any, *args: Any, **options: Any) -> np.ndarray:
        if not self.fits:
            return np.zeros((len(x), 1))
        return self.line.predict(x)[:, None]

    predict_on_batch = predict

    def __call__(self, x: Any, *args: Any, **options: Any) -> Any:
        import keras  # here, since judging must work without it

        return keras.ops.convert_to_tensor(self.predict(x))

    def evaluate(self, x: Any, y: Any, *args: Any, **options: Any) -> Any:
        errors = self.line.predict(x) - np.ravel(y)
        names = [getattr(one, "name", getattr(one, "__name__", one)) for one in self.scored]
        scores = []
        for name in names:
            word = name.lower().replace("_", "")
            power = 1 if word in ("mae", "meanabsoluteerror") else 2
            scores.append(float(np.mean(np.abs(errors) ** power) ** (0.5 if "root" in word else 1)))
        if options.get("return_dict"):
            return dict(zip(["loss", *names[1:]], scores, strict=True))
        return scores if len(scores) > 1 else scores[0]


def loop_trial(given: Given) -> tuple[np.ndarray, np.ndarray, KFold]:
    """Rows and folds that differ from the sheet's own."""
    return given.X[5:], given.y[5:], KFold(4, shuffle=True, random_state=7)


def _run_loop(given: Given, network_errors: Any, metrics: list[str]) -> dict[str, Any]:
    lives: list[list[Any]] = []

    class Model(_StandIn):
        """`clone_model` makes a new model from the config of an old one."""

        def get_config(self) -> dict[str, Any]:
            return {}

        @classmethod
        def from_config(cls, config: dict[str, Any]) -> _StandIn:
            return cls(lives, metrics)

    def build(n_features: int) -> _StandIn:
        return Model(lives, metrics)

    errors = probes.call(network_errors, "network_errors", build, *loop_trial(given))
    return {"errors": errors, "lives": [fits for fits in lives if fits]}


def task_4(given: Given, network_errors: Any) -> dict[str, Any]:
    try:
        return _run_loop(given, network_errors, [])
    except Mistake as mistake:
        # A loop that asks Keras for the MAE goes with a `build` that lists it among its metrics.
        for name in ("mae", "mean_absolute_error"):
            with suppress(Mistake):
                return _run_loop(given, network_errors, [name])
        raise Mistake(
            f"{mistake} The check passes its own `build`, `X`, `y` and `folds`. Get each model by "
            "calling that `build`, and use its `fit` and `predict`."
        ) from mistake


def trial(given: Given) -> tuple[np.ndarray, np.ndarray, int]:
    """Made-up errors of two models on four repeats of three folds."""
    first = np.abs(given.y[:12])
    return first, first + np.random.default_rng(0).normal(0.1, 0.05, size=12), 3


def task_6(given: Given, interval: Any) -> dict[str, Any]:
    return {"result": probes.call(interval, "interval", *trial(given))}
