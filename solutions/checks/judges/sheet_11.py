"""Judges for sheet 11: the final model."""

import math
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import mean_pinball_loss, root_mean_squared_error

from tabcourse.checks import expect
from tabcourse.checks.given import Given
from tabcourse.checks.networks import Network

from ..probes.sheet_11 import LEVELS, trial
from . import keras_answers

EPOCHS, BATCH = 5, 256
GROUPS = ["graduate", "other"]
SOME_ROWS = "The model has learned from only some of the rows. A final model uses all of them."


def _errors(given: Given, rows: pd.DataFrame) -> pd.Series:
    return rows.wage - given.line.predict(rows[given.FEATURES])


def _margin(misses: pd.Series, coverage: float = 0.8, shift: int = 0) -> float:
    return np.sort(misses)[math.ceil(coverage * (len(misses) + 1)) - 1 + shift]


def task_1(given: Given, ensemble_rmse: Any) -> None:
    each = given.member_predictions.T
    singles = np.array([root_mean_squared_error(given.test.wage, one) for one in each])
    right = root_mean_squared_error(given.test.wage, np.mean(each, axis=0))
    typical = "That is how a typical member scores. Average the predictions, then score them."
    expect.match(
        expect.number(ensemble_rmse, "ensemble_rmse"),
        right,
        "Average each man's ten predictions, and compare the result with his wage in `test`.",
        (singles.mean(), typical),
        (np.sqrt(np.mean(singles**2)), typical),
        (singles.min(), "That is the best member, picked on the test rows. Use all ten."),
        (
            root_mean_squared_error(given.test.wage, np.median(each, axis=0)),
            "That takes each man's median prediction. Take his mean.",
        ),
        (right**2, "That is the MSE. Take its square root."),
    )


def task_2(given: Given, losses: Any) -> None:
    actual, predicted = trial(given)
    errors = actual - predicted
    found = [expect.number(loss, "quantile_loss(...)") for loss in losses]
    expect.that(found[0] != found[1], "The loss is the same at every level. Use `level`.")
    for level, loss in zip(LEVELS, found, strict=True):
        right = mean_pinball_loss(actual, predicted, alpha=level)
        expect.match(
            loss,
            right,
            "Each miss costs its size times a weight, which depends on `level` and on the side of "
            "the miss. The two weights add up to 1. Average over all the rows.",
            (
                mean_pinball_loss(actual, predicted, alpha=1 - level),
                "The tilt is the wrong way round. A high level must punish predicting too low.",
            ),
            (right * len(actual), "That is the sum. Take the mean."),
            (-right, "Every miss gets a negative cost. Check the signs."),
            (
                np.mean(np.where(errors > 0, level, 1 - level) * errors),
                "Predictions that are too high get a negative cost. Every miss should cost.",
            ),
        )


def task_3(given: Given, margin: Any) -> None:
    errors = _errors(given, given.calibration)
    misses = errors.abs()
    unseen = "Take the misses from `calibration`, not from `{}`."
    expect.match(
        expect.number(margin, "margin"),
        _margin(misses),
        "Sort the absolute errors on `calibration`, and take the rank that the chapter gives.",
        (_margin(misses, shift=1), "One place too far. Rank 1 is at position 0."),
        (_margin(misses, shift=-1), "One place short. Use n + 1, and round the rank up."),
        (
            misses.quantile(0.8),
            "The plain quantile is a little too small. Use the rank with n + 1.",
        ),
        (_margin(misses, 0.9), "That is the margin for 90%. The task asks for 80%."),
        (_margin(errors), "Those misses have signs. Take their absolute values."),
        *(
            (_margin(_errors(given, getattr(given, name)).abs()), unseen.format(name))
            for name in ("train", "validation", "test")
        ),
        rtol=1e-6,
    )


def _misses_by_group(given: Given, rows: pd.DataFrame) -> list[pd.Series]:
    misses, graduate = _errors(given, rows).abs(), given.schooling(rows) == "graduate"
    return [misses[graduate], misses[~graduate]]


def task_4(given: Given, shared_coverage: Any, own_coverage: Any) -> None:
    calibration = _misses_by_group(given, given.calibration)
    test = _misses_by_group(given, given.test)

    def match(answer: Any, name: str, margins: list[float], hint: str, *more: Any) -> None:
        def coverage(groups: list[pd.Series], slack: float) -> np.ndarray:
            return np.array([(g <= m + slack).mean() for g, m in zip(groups, margins, strict=True)])

        found = expect.labelled(answer, name, GROUPS).to_numpy()
        # Identical men tie at the margin, and rounding may put them on either side.
        least, most = coverage(test, -1e-6), coverage(test, 1e-6)
        expect.match(
            found,
            np.clip(found, least, most),
            hint,
            (1 - most, f"`{name}` has the shares outside the interval. Count those inside."),
            (most[::-1], f"In `{name}` the two labels are swapped."),
            (100 * most, f"`{name}` is in per cent. Give shares between 0 and 1."),
            (coverage(calibration, 1e-6), f"`{name}` is measured on `calibration`. Use `test`."),
            *more,
            rtol=0,
            atol=1e-6,
        )

    shared = 2 * [_margin(pd.concat(calibration))]
    match(
        shared_coverage,
        "shared_coverage",
        shared,
        "For `shared_coverage`, take the share of each group's test misses whose size is at most "
        "`margin`. That needs task 3 to be right.",
    )
    match(
        own_coverage,
        "own_coverage",
        [_margin(group) for group in calibration],
        "For `own_coverage`, repeat task 3 on each group's rows of `calibration`, with its own n.",
        (expect.labelled(shared_coverage, "", GROUPS), "Both groups still share one margin."),
        (
            [(group <= _margin(group)).mean() for group in test],
            "Your margins came from the test rows, so they can't fail there. Use `calibration`.",
        ),
    )


def _judge_recipe(given: Given, network: Network) -> None:
    expect.that(network.loss == "mean_squared_error", "The recipe has an MSE loss.")
    expect.that(
        network.optimizer == "Adam" and expect.close(network.learning_rate, 0.01),
        "The recipe has Adam, with a learning rate of 0.01.",
    )
    batches = len(given.wages) / BATCH
    expect.that(
        network.steps in (EPOCHS * math.ceil(batches), EPOCHS * math.floor(batches)),
        f"The network took {network.steps:,} steps, which isn't {EPOCHS} epochs over all of "
        f"`wages` in batches of {BATCH}. Train a fresh one, and hold no rows back.",
    )


def _parts(given: Given) -> list[pd.DataFrame]:
    return [given.train, given.validation, given.learning, given.test]


def task_5(given: Given, model: Any, original: Any, predicted: Any, compiled: Any) -> None:
    network, wage = expect.network(model, "final_model"), given.wages.wage
    found = expect.array(predicted, "final_model's predictions", wage.shape)
    stored = [layer.weights[0] for layer in network.of_kind("Normalization") if layer.weights]
    expect.that(stored, "Put the Normalization layer inside the model, so that it is in the file.")
    expect.match(
        stored[0],
        given.wages[given.FEATURES].mean(),
        "Adapt the Normalization layer on the two columns of `wages`, in the order of `FEATURES`.",
        *((rows[given.FEATURES].mean(), SOME_ROWS) for rows in _parts(given)),
        ([0, 0], "The Normalization layer was never adapted."),
        rtol=2e-4,
    )
    keras_answers.hidden_sizes(network, "final_model")
    expect.that(network.dense[:-1] == [(16, "relu")], "Use one hidden layer, of 16 ReLU units.")
    counts = [fit["rows"] for fit in expect.network(original, "final_model").fits]
    expect.that(
        not counts or max(counts) > len(wage) - BATCH,  # a last, short batch may be left out
        f"{SOME_ROWS} Train a fresh one, and hold no rows back.",
    )
    for part in compiled:
        if part.steps:
            _judge_recipe(given, part)
    expect.that(
        np.abs(found).mean() > 10, "The predictions aren't in dollars. Undo the target's scaling."
    )
    expect.that(
        abs(found.mean() / wage.mean() - 1) < 0.15,
        f"The mean prediction is {found.mean():,.0f} dollars, far from the mean wage. To undo a "
        "z-score, multiply by the standard deviation and then add the mean.",
    )
    expect.that(
        root_mean_squared_error(wage, found) < 0.93 * wage.std(),
        "The model does little better than the mean, or worse. Train it on the standardized wage, "
        "and afterwards add a layer that multiplies by the standard deviation and adds the mean.",
    )


def task_6(given: Given, similar_men: Any) -> None:
    def gaps(rows: pd.DataFrame) -> np.ndarray:
        """Of shape (men, clients, features)."""
        return np.abs(rows[given.FEATURES].to_numpy()[:, None] - given.clients.to_numpy())

    counts = list(similar_men.values()) if isinstance(similar_men, dict) else similar_men
    expect.match(
        expect.array(counts, "similar_men", (4,)),
        (gaps(given.wages) <= 2).all(axis=2).sum(axis=0),
        "For each client in turn, count the rows of `wages` that are close in both columns.",
        (
            (gaps(given.wages) <= 2).any(axis=2).sum(axis=0),
            "Both columns must be close, not either.",
        ),
        ((gaps(given.wages) < 2).all(axis=2).sum(axis=0), "A difference of exactly 2 counts."),
        *(
            ((gaps(rows) <= 2).all(axis=2).sum(axis=0), "The final model saw all of `wages`.")
            for rows in _parts(given)
        ),
    )
