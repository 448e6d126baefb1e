"""Judges for sheet 8: many variables."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import root_mean_squared_error

from tabcourse.checks import expect
from tabcourse.checks.given import Given
from tabcourse.checks.networks import Network
from tabcourse.checks.outcomes import Mistake

from ..probes.sheet_08 import SHOWN, features, trials
from . import keras_answers
from .wage_models import judge_wage_model, other_rows


def task_1(given: Given, result: Any) -> None:
    expect.that(isinstance(result, dict), "`as_inputs` should return a dictionary.")
    expect.that("wage" not in result, "`wage` is the target. Among the inputs it is a leak.")
    names = features(given)
    expect.that(set(result) == set(names), f"The keys should be exactly {names}.")
    for name, values in result.items():
        expect.that(
            isinstance(values, np.ndarray), "Turn each column into an array: `.to_numpy()`."
        )
        expect.that(values.ndim == 1, f"`{name}` should be flat, but has shape {values.shape}.")
        expect.that(
            np.array_equal(values, given.validation.head(20)[name]),
            f"`{name}` should hold that column of the argument `rows`, unchanged.",
        )


def task_2(given: Given, band_residuals: Any) -> None:
    labels = list(given.bands.cat.categories)
    tops = given.validation.experience.groupby(given.bands, observed=False).max()

    def by_band(rows: pd.DataFrame, summary: Any = "mean") -> pd.Series:
        bands = pd.cut(rows.experience, [-np.inf, *tops.iloc[:-1], np.inf])
        return (rows.wage - given.ols.predict(rows)).groupby(bands, observed=False).agg(summary)

    right = by_band(given.validation)
    others = {"the training rows": given.train} | other_rows(given)
    expect.match(
        expect.labelled(band_residuals, "band_residuals", labels),
        right,
        "Subtract the predictions of `ols` from the validation wages, and average within `bands`. "
        "If you made a new Series, its index may no longer match that of `bands`.",
        (-right, "The signs are flipped. A residual is actual minus predicted."),
        (
            lambda: by_band(given.validation, lambda residuals: residuals.abs().mean()),
            "Keep the signs: they show which way the model is wrong.",
        ),
        (lambda: by_band(given.validation, "median"), "Those are medians. Take the means."),
        *(
            (partial(by_band, rows), f"Those are the residuals of {label}. Use `validation`.")
            for label, rows in others.items()
        ),
    )


def _judge_encoding(given: Given, encoded: np.ndarray) -> None:
    rows = given.train.head(SHOWN)
    for column in encoded.reshape(SHOWN, -1).T:
        for name in given.numeric:
            expect.that(
                not expect.close(column, rows[name]),
                f"`{name}` reaches the hidden layer as it is. Give it a `Normalization` layer, "
                "and `adapt` that.",
            )
        for name in given.categorical:
            codes = pd.Series(column).groupby(rows[name].to_numpy()).unique()
            expect.that(
                len(codes) < 3
                or any(len(found) > 1 for found in codes)
                or set(np.diff(np.sort(np.concatenate(list(codes))))) != {1},
                f"The levels of `{name}` reach the hidden layer as 1, 2, 3 and so on. One-hot "
                "encode them.",
            )


def _judge_normalizers(given: Given, network: Network) -> None:
    means = [layer.weights[0] for layer in network.of_kind("Normalization") if layer.weights]

    def holds(rows: pd.DataFrame, name: str) -> bool:
        return any(np.isclose(mean, rows[name].mean(), rtol=2e-5).any() for mean in means)

    for label, rows in other_rows(given).items():
        expect.that(
            all(holds(given.train, name) or not holds(rows, name) for name in given.numeric),
            f"A normalizer of `network` was adapted on {label}. Adapt on `train`.",
        )


def task_3(given: Given, network: Any, predicted: Any, encoded: Any) -> None:
    keras_answers.hidden_sizes(network, "network")
    if encoded is not None:
        _judge_encoding(given, encoded)
    rival = root_mean_squared_error(given.validation.wage, given.ols.predict(given.validation))
    rmse = judge_wage_model(given, network, "network", predicted, 0.99 * rival)
    _judge_normalizers(given, network)
    expect.that(
        all(fit["watched"] != len(given.test) for fit in network.fits),
        "Training watched the test rows, which stay shut until task 5. Watch `validation`.",
    )
    expect.that(
        rmse < 0.99 * rival,
        f"Your validation RMSE is {rmse:.1f}, and that of `ols` is {rival:.1f}. Does the network "
        "use all six columns, is the loss MSE, and has the learning curve gone flat?",
    )


def _sizes(actual: Any, *predictions: Any) -> list[np.ndarray]:
    return [np.abs(np.asarray(actual) - np.asarray(predicted)) for predicted in predictions]


def _against_normal(found: np.ndarray, differences: np.ndarray) -> tuple[float, float]:
    """How many standard errors off centre an interval is, and its width over the normal one's.

    A bootstrap of a mean over hundreds of rows agrees closely with the normal interval. With
    1,000 samples, these two numbers have standard deviations of about 0.06 and 0.03.
    """
    error = differences.std() / np.sqrt(len(differences))
    return (found.mean() - differences.mean()) / error, (found[1] - found[0]) / (2 * 1.96 * error)


def _agrees(found: np.ndarray, differences: np.ndarray) -> bool:
    shift, width = _against_normal(found, differences)
    return abs(shift) < 0.4 and 0.86 < width < 1.15


WIDTH = (
    "The centre is right but the width isn't. Draw as many rows as there are, 1,000 times, and "
    "keep the middle 95% of the results."
)


def _judge_interval(found: np.ndarray, first: np.ndarray, second: np.ndarray, hint: str) -> None:
    """`first` and `second` are absolute errors, and `hint` is for an interval far off centre."""
    differences = first - second
    if _agrees(found, differences):
        return
    shift, width = _against_normal(found, differences)
    unpaired = np.sqrt((first.var() + second.var()) / differences.var())
    expect.that(abs(width) > 1e-3, "Both ends are the same. Draw the rows with replacement.")
    expect.that(
        not _agrees(-np.sort(found)[::-1], differences) or _agrees(found[::-1], differences),
        "The sign is flipped. Take the first model's MAE minus the second's.",
    )
    expect.that(width > 0, "Give the low end first.")
    expect.that(
        not (unpaired > 1.5 and 0.8 < width / unpaired < 1.2 and abs(shift) < 0.4 * unpaired),
        "The interval is far too wide. Each sample needs as many rows as there are, and both "
        "models need the same sample.",
    )
    expect.that(
        not expect.close(found, np.quantile(differences, [0.025, 0.975]), rtol=0.1),
        "That is the range of single rows' differences. Take quantiles of the samples' means.",
    )
    high = shift + 1.96 * width  # steadier than the low end, which is near the samples' minimum
    expect.that(
        not (width < 0.75 and -3 < high < -1.8),
        "Both ends come from the very lowest samples. `np.percentile` counts from 0 to 100, "
        "and `np.quantile` from 0 to 1.",
    )
    expect.that(abs(shift) < 0.4 * max(width, 1), hint)
    raise Mistake(WIDTH)


def task_4(given: Given, results: Any) -> None:
    widths = []
    for result, trial in zip(results, trials(given), strict=True):
        found, (first, second) = expect.array(result, "paired_interval(...)", (2,)), _sizes(*trial)
        _judge_interval(
            found,
            first,
            second,
            "The interval isn't centred on the MAE of `first` minus the MAE of `second`. Use only "
            "the three arguments, take absolute errors, and keep each row's three values together.",
        )
        widths.append(_against_normal(found, first - second)[1])
    # One width alone is too noisy to tell a 90% interval from a 95% one.
    expect.that(np.mean(widths) > 0.9, WIDTH)


def task_5(given: Given, answer: Any, predicted: Any) -> None:
    found, wages = expect.array(answer, "test_interval", (2,)), given.wages
    predicted = expect.array(predicted, "network.predict(...)", wages.wage.shape)
    first, second = _sizes(wages.wage, given.ols.predict(wages), predicted)
    differences, test = first - second, given.test.index
    if not _agrees(found, differences[test]):
        for label, rows in ({"the training rows": given.train} | other_rows(given)).items():
            expect.that(
                not _agrees(found, differences[rows.index]),
                f"That looks like the interval for {label}. Use `test`, and the 95% interval.",
            )
    _judge_interval(
        found,
        first[test],
        second[test],
        "`test_interval` isn't centred on the difference in MAE on `test`. Check the rows and "
        "task 4. If you have trained `network` again, work the interval out again too.",
    )
