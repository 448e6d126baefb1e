"""Judges for sheet 8: many variables."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import root_mean_squared_error

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_08 import features, trial
from . import keras_answers

EDGES = [-5, 4, 14, 29, 44, 70]  # of the sheet's `bands`, which has only the validation rows


def task_1(given: Given, result: Any) -> None:
    expect.that(isinstance(result, dict), "`as_inputs` should return a dictionary.")
    expect.that("wage" not in result, "`wage` is the target. Among the inputs it is a leak.")
    names = features(given)
    expect.that(set(result) == set(names), f"The keys should be exactly {names}.")
    for name, values in result.items():
        expect.that(
            isinstance(values, np.ndarray), "Turn each column into an array: `.to_numpy()`."
        )
        expect.that(
            np.array_equal(values.ravel(), given.validation.head(20)[name]),
            f"`{name}` should hold that column of the argument `rows`, unchanged.",
        )


def task_2(given: Given, band_residuals: Any) -> None:
    labels = list(given.bands.cat.categories)

    def by_band(rows: pd.DataFrame, size_only: bool = False) -> pd.Series:
        residuals = rows.wage - given.ols.predict(rows)
        bands = pd.cut(rows.experience, EDGES, labels=labels)
        return (residuals.abs() if size_only else residuals).groupby(bands, observed=True).mean()

    right = by_band(given.validation)
    expect.match(
        expect.labelled(band_residuals, "band_residuals", labels),
        right,
        "Subtract the predictions from the validation wages, and average within `bands`. If you "
        "made a new Series, its index may no longer match that of `bands`.",
        (-right, "The signs are flipped. A residual is actual minus predicted."),
        (
            by_band(given.validation, True),
            "Keep the signs: they show which way the model is wrong.",
        ),
        (by_band(given.train), "Those are the training rows' residuals. Use `validation`."),
    )


def task_3(given: Given, network: Any, predicted: Any) -> None:
    keras_answers.hidden_sizes(network, "network")
    keras_answers.trained(network, "network")
    wages = given.validation.wage
    rmse = root_mean_squared_error(wages, keras_answers.in_dollars(predicted, wages, "network"))
    rival = root_mean_squared_error(wages, given.ols.predict(given.validation))
    expect.that(
        rmse < 0.99 * rival,
        f"Your validation RMSE is {rmse:.1f}, and that of `ols` is {rival:.1f}. Is every "
        "preprocessing layer adapted, is the loss MSE, and has the learning curve gone flat?",
    )


def _judge_interval(answer: Any, name: str, actual: Any, first: Any, second: Any) -> None:
    """A bootstrap of a mean over thousands of rows agrees closely with the normal interval."""
    found = expect.array(answer, name, (2,))
    errors = [np.abs(np.asarray(actual) - np.asarray(predicted)) for predicted in (first, second)]
    gap = (errors[0] - errors[1]).mean()
    paired = (errors[0] - errors[1]).std() / np.sqrt(len(actual))
    unpaired = np.sqrt((errors[0].var() + errors[1].var()) / len(actual))
    width = (found[1] - found[0]) / (2 * 1.96)
    expect.that(width > 0, "Give the low end first, and draw rows with replacement.")
    expect.that(
        abs(found.mean() + gap) > paired or abs(gap) < paired,
        "The sign is flipped. Take the first model's MAE minus the second's.",
    )
    expect.that(
        not 0.8 < width / unpaired < 1.2 or unpaired < 1.5 * paired,
        "The interval is too wide, because each model got its own sample of rows. Pair them.",
    )
    expect.that(
        width < 5 * unpaired,
        "That is the range of single rows' differences. Take quantiles of the samples' means.",
    )
    expect.that(
        not (width < 0.5 * paired and 2 < (gap - found.mean()) / paired < 5),
        "Both ends come from the very lowest samples. `np.percentile` counts from 0 to 100, "
        "and `np.quantile` from 0 to 1.",
    )
    expect.that(
        abs(found.mean() - gap) < 0.4 * paired,
        f"`{name}` isn't centred on the difference in MAE. Check the rows, and that you compare "
        "absolute errors of flat arrays.",
    )
    expect.that(
        0.87 < width / paired < 1.14,
        "The centre is right but the width isn't. Draw as many rows as there are, 1,000 times, "
        "and take the 2.5% and 97.5% quantiles.",
    )


def task_4(given: Given, result: Any) -> None:
    _judge_interval(result, "paired_interval(...)", *trial(given))


def task_5(given: Given, answer: Any, predicted: Any) -> None:
    test = given.test
    predicted = expect.array(predicted, "network.predict(...)", test.wage.shape)
    _judge_interval(answer, "test_interval", test.wage, given.ols.predict(test), predicted)
