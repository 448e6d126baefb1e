"""Judges for sheet 9: k-fold evaluation."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, ShuffleSplit
from sklearn.preprocessing import PowerTransformer

from tabcourse.checks import expect
from tabcourse.checks.given import Given
from tabcourse.comparison import corrected_interval

from ..probes.sheet_09 import deals, trial

Splits = Iterable[tuple[np.ndarray, np.ndarray]]


def _folds(given: Given) -> Splits:
    return list(given.folds.split(given.X))


def _errors(given: Given, splits: Splits, degree: int = 1, power: int = 1) -> np.ndarray:
    """A polynomial's mean of |error| ** power on each split's second part."""
    x, y = given.X ** np.arange(1, degree + 1), given.y
    residuals = (y[b] - LinearRegression().fit(x[a], y[a]).predict(x[b]) for a, b in splits)
    return np.array([np.mean(np.abs(part) ** power) for part in residuals])


def _match_line_errors(given: Given, found: np.ndarray, splits: Splits, otherwise: str) -> None:
    splits, everyone = list(splits), np.arange(len(given.y))
    squared = _errors(given, splits, power=2)
    expect.match(
        found,
        _errors(given, splits),
        otherwise,
        (_errors(given, [(a, a) for a, _ in splits]), "Those are errors on the training rows."),
        (
            _errors(given, [(everyone, b) for _, b in splits]),
            "Your line was fitted on all the rows, so it has seen those it is scored on.",
        ),
        (_errors(given, [(b, a) for a, b in splits]), "The two parts are swapped."),
        (-_errors(given, splits), "scikit-learn's scorers negate errors. Flip the sign back."),
        (squared, "Those are squared errors. Use the MAE."),
        (np.sqrt(squared), "Those are RMSEs. Use the MAE."),
    )


def task_1(given: Given, split_errors: Any) -> None:
    found = expect.array(split_errors, "split_errors", (20,))
    expect.that(np.ptp(found) > 0, "All twenty are equal. Give each split its own `random_state`.")
    _match_line_errors(
        given,
        found,
        (next(ShuffleSplit(test_size=0.33, random_state=i).split(given.X)) for i in range(20)),
        "Use `test_size=0.33` and `random_state` 0 to 19, and fit a new line for each split.",
    )


def task_2(given: Given, results: Any) -> None:
    for (n_rows, k), result in zip(deals(given), results, strict=True):
        name = f"deal({n_rows}, {k})"
        parts = [expect.numbers(part, name).ravel() for part in expect.several(result, name, k)]
        dealt = np.concatenate(parts)
        expect.that(
            len(set(dealt)) == len(dealt),
            f"`{name}` holds some rows out twice. Shuffle once, then cut that order into parts.",
        )
        expect.that(
            set(dealt) == set(range(n_rows)),
            f"`{name}` should hold out every position from 0 to {n_rows - 1}. Are the spare rows "
            "left over when `k` doesn't divide `n_rows`?",
        )
        sizes = [len(part) for part in parts]
        expect.that(np.ptp(sizes) <= 1, f"`{name}` gives sizes {sizes}. Spread the spare rows.")
        expect.that(
            any(len(set(np.diff(np.sort(part)))) > 1 for part in parts),
            f"The folds of `{name}` follow the order of the table. Shuffle before you deal.",
        )


def task_3(given: Given, line_errors: Any) -> None:
    found = expect.array(line_errors, "line_errors", (5,))
    expect.that(
        not expect.close(found, _errors(given, KFold(5).split(given.X))),
        "Those folds aren't shuffled, and the table is sorted. Use the sheet's `folds`.",
    )
    _match_line_errors(
        given, found, _folds(given), "For each of `folds`, fit on `train` and score on `held_out`."
    )


def task_4(given: Given, errors: Any, fits: Any) -> None:
    expect.that(fits, "Make your models with the `build` that is passed in, and call their `fit`.")
    found = expect.array(errors, "network_errors(...)", (5,))
    expect.that(
        len(fits) > 1,
        "One model serves every fold, so it has already trained on the rows it is scored on.",
    )
    expect.that(
        max(map(max, fits)) < len(given.y), "`fit` is given all the rows, the held-out ones too."
    )
    x, y = given.X, given.y
    all_pairs = [
        np.abs(y[b] - LinearRegression().fit(x[a], y[a]).predict(x[b])[:, None]).mean()
        for a, b in _folds(given)
    ]
    expect.that(
        not expect.close(found, all_pairs),
        "Keras predicts a column, of shape (n, 1). Subtracting it from shape (n,) compares every "
        "row with every other.",
    )
    _match_line_errors(given, found, _folds(given), "Return the MAE on each fold's held-out rows.")


def _cost_errors(given: Given, slip: str = "") -> list[float]:
    errors = []
    for train, held_out in _folds(given):
        x_rows = slice(None) if slip in ("x on all", "both on all") else train
        y_rows = slice(None) if slip in ("y on all", "both on all") else train
        for_x = PowerTransformer().fit(given.output[x_rows])
        for_y = PowerTransformer().fit(given.cost[y_rows])
        x, y = for_x.transform(given.output), for_y.transform(given.cost)
        line = LinearRegression().fit(x[train], y[train])
        refitted = PowerTransformer().fit_transform(given.output[held_out])
        scaled = line.predict(refitted if slip == "refitted" else x[held_out])
        actual = y[held_out] if slip == "scaled" else given.cost[held_out]
        predicted = scaled if slip in ("scaled", "mixed") else for_y.inverse_transform(scaled)
        errors.append(np.abs(actual - predicted).mean())
    return errors


def task_5(given: Given, cost_errors: Any) -> None:
    found = expect.array(cost_errors, "cost_errors", (5,))
    peeked = "A transformer has seen the held-out rows. Fit both on each fold's training rows."
    hints = {
        "scaled": "Those errors are in transformed units. Undo the transform before you score.",
        "mixed": "You compare costs with transformed predictions. Undo the transform first.",
        "refitted": "The held-out rows got a transformer of their own. Use the training rows'.",
    } | dict.fromkeys(["both on all", "x on all", "y on all"], peeked)
    expect.match(
        found,
        _cost_errors(given),
        "In each fold: fit two transformers and a line on `train`, then predict and invert.",
        *((partial(_cost_errors, given, slip), hint) for slip, hint in hints.items()),
    )


def _match_interval(found: Any, name: str, first: np.ndarray, second: np.ndarray, k: int) -> None:
    differences, count = first - second, len(first)
    right = np.array(corrected_interval(differences, 1 / (k - 1)))
    centre, sides, t = differences.mean(), right - differences.mean(), stats.t.ppf(0.975, count - 1)
    unpaired = np.sqrt((first.var() + second.var()) / differences.var())
    expect.match(
        expect.array(found, name, (2,)),
        right,
        f"`{name}` should be the mean difference, minus and plus t times the corrected error.",
        (corrected_interval(differences, 0), f"`{name}` is uncorrected. Add the overlap term."),
        (corrected_interval(differences, 1 / k), "Held-out over training rows is not 1 / k."),
        (-right[::-1], f"`{name}` subtracts the wrong way round."),
        (right[::-1], f"In `{name}`, give the low end first."),
        (centre + sides * unpaired, "Pair the folds: take the spread of the differences."),
        (centre + sides * np.sqrt(1 - 1 / count), "Nearly. Use `ddof=1` for the spread."),
        *((centre + sides * z / t, "Nearly. Take the multiple from `stats.t`.") for z in (1.96, 2)),
    )


def task_6(given: Given, result: Any) -> None:
    _match_interval(result, "interval(first, second, k)", *trial(given))


def task_7(given: Given, parabola_interval: Any, cubic_interval: Any, degree: Any) -> None:
    splits = list(given.repeated.split(given.X))
    line, parabola, cubic = (_errors(given, splits, highest) for highest in (1, 2, 3))
    _match_interval(parabola_interval, "parabola_interval", parabola, line, 5)
    expect.that(
        not expect.close(
            expect.array(cubic_interval, "cubic_interval", (2,)),
            corrected_interval(cubic - line, 1 / 4),
        ),
        "`cubic_interval` compares the cubic with the line. Compare it with the parabola.",
    )
    _match_interval(cubic_interval, "cubic_interval", cubic, parabola, 5)
    shown = [corrected_interval(step, 1 / 4)[1] < 0 for step in (parabola - line, cubic - parabola)]
    expect.that(
        expect.number(degree, "degree") == 1 + np.cumprod(shown).sum(),
        "Both intervals are right. Move up a degree only if the whole interval is below zero.",
    )
