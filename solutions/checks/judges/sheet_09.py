"""Judges for sheet 9: k-fold evaluation."""

from collections.abc import Iterable
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, ShuffleSplit
from sklearn.preprocessing import PowerTransformer

from tabcourse.checks import expect
from tabcourse.checks.given import Given
from tabcourse.comparison import corrected_interval

from ..probes.sheet_09 import deals, loop_trial, trial

Splits = Iterable[tuple[np.ndarray, np.ndarray]]
METHODS = ("yeo-johnson", "box-cox")  # of a PowerTransformer, the default first


def _folds(given: Given) -> Splits:
    return list(given.folds.split(given.X))


def _residuals(x: np.ndarray, y: np.ndarray, splits: Splits) -> list[np.ndarray]:
    return [y[b] - LinearRegression().fit(x[a], y[a]).predict(x[b]) for a, b in splits]


def _errors(x: np.ndarray, y: np.ndarray, splits: Splits, power: int = 1) -> np.ndarray:
    """A linear fit's mean of |error| ** power on each split's second part."""
    return np.array([np.mean(np.abs(part) ** power) for part in _residuals(x, y, splits)])


def _match_line_errors(
    found: np.ndarray, x: np.ndarray, y: np.ndarray, splits: Splits, otherwise: str
) -> None:
    splits, everyone, errors = list(splits), np.arange(len(y)), partial(_errors, x, y)
    right = errors(splits)
    if expect.close(found, right):
        return
    squared, residuals = errors(splits, power=2), _residuals(x, y, splits)
    held_out = [y[b] for _, b in splits]
    r2 = 1 - squared / [actual.var() for actual in held_out]
    seen = "The model was fitted on {}, so it has seen those it is scored on."
    expect.match(
        found,
        right,
        otherwise,
        (errors([(a, a) for a, _ in splits]), "Those are errors on the training rows."),
        (errors([(a, everyone) for a, _ in splits]), "Those are errors on all the rows."),
        (errors([(everyone, b) for _, b in splits]), seen.format("all the rows")),
        (errors([(b, b) for _, b in splits]), seen.format("the held-out rows")),
        (errors([(b, a) for a, b in splits]), "The two parts are swapped."),
        (-right, "scikit-learn's scorers negate errors. Flip the sign back."),
        (np.sort(right), "Those are sorted. Keep them in the order of the splits."),
        (squared, "Those are squared errors. Use the MAE."),
        (np.sqrt(squared), "Those are RMSEs. Use the MAE."),
        *((sign * r2, "Those come from R², the default score. Use the MAE.") for sign in (1, -1)),
        (
            [np.abs(a - (a - r)[:, None]).mean() for a, r in zip(held_out, residuals, strict=True)],
            "The predictions are a column, of shape (n, 1). Subtracting it from shape (n,) "
            "compares every row with every other.",
        ),
    )


def task_1(given: Given, split_errors: Any) -> None:
    found = expect.array(split_errors, "split_errors", (20,))
    expect.that(np.ptp(found) > 0, "All twenty are equal. Give each split its own `random_state`.")
    _match_line_errors(
        found,
        given.X,
        given.y,
        (next(ShuffleSplit(test_size=0.33, random_state=i).split(given.X)) for i in range(20)),
        "Use `test_size=0.33` and `random_state` 0 to 19, and fit a new line for each split.",
    )


def task_2(given: Given, results: Any) -> None:
    for (n_rows, k), result in zip(deals(given), results, strict=True):
        name = f"deal({n_rows}, {k})"
        expect.that(
            not isinstance(result, list | np.ndarray) or len(result) == k,
            f"`{name}` should return {k} arrays, one for each fold's held-out rows.",
        )
        parts = [expect.numbers(part, name).ravel() for part in expect.several(result, name, k)]
        dealt = np.concatenate(parts)
        expect.that(
            set(dealt) <= set(range(n_rows)) and set(dealt) != {0, 1},
            f"`{name}` should hold only positions, from 0 to {n_rows - 1}.",
        )
        expect.that(
            len(set(dealt)) == len(dealt),
            f"`{name}` holds some rows out twice. Each row belongs to one fold's held-out rows.",
        )
        expect.that(
            len(dealt) == n_rows,
            f"`{name}` holds out only {len(dealt)} rows. Do you use `n_rows`, and where do the "
            "spare rows go when `k` doesn't divide it?",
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
        not expect.close(found, _errors(given.X, given.y, KFold(5).split(given.X))),
        "Those folds aren't shuffled, and the table is sorted. Use the sheet's `folds`.",
    )
    hint = "For each of the sheet's `folds`, fit on `train` and take the MAE on `held_out`."
    _match_line_errors(found, given.X, given.y, _folds(given), hint)


def task_4(given: Given, errors: Any, lives: Any) -> None:
    x, y, folds = loop_trial(given)
    splits = list(folds.split(x))
    expect.that(lives, "Make your models with the `build` that is passed in, and call their `fit`.")
    found = expect.numbers(errors, "network_errors(...)").squeeze()
    expect.that(
        found.shape == (len(splits),),
        f"Given {len(splits)} folds, `network_errors` returned shape {found.shape}. Return one "
        "MAE for each of the `folds` that is passed in, after the loop has ended.",
    )
    expect.that(
        len(lives) >= len(splits),
        "One model serves every fold, so it has already trained on the rows it is scored on.",
    )
    fits = [fit for life in lives for fit in life]
    expect.that(
        all(len(fit["targets"]) < len(y) for fit in fits),
        "`fit` is given all the rows, the held-out ones too.",
    )
    expect.that(
        not any(expect.close(fit["watched"], y[b]) for fit in fits for _, b in splits),
        "A callback watches the held-out rows, so they help to choose the model that they score.",
    )
    hint = "Return the MAE on each fold's held-out rows, using the `X`, `y` and `folds` passed in."
    _match_line_errors(found, x, y, splits, hint)


@cache
def _transformer(given: Given, name: str, rows: tuple[int, ...], method: str) -> PowerTransformer:
    return PowerTransformer(method).fit(getattr(given, name)[list(rows)])


def _cost_errors(given: Given, slip: str = "", methods: tuple[str, ...] = METHODS[:1] * 2) -> Any:
    errors, everyone = [], range(len(given.cost))
    for train, held_out in _folds(given):
        x_rows = everyone if slip in ("x on all", "both on all") else train
        y_rows = everyone if slip in ("y on all", "both on all") else train
        for_x = _transformer(given, "output", tuple(x_rows), methods[0])
        for_y = _transformer(given, "cost", tuple(y_rows), methods[1])
        x, y = for_x.transform(given.output), for_y.transform(given.cost)
        line = LinearRegression().fit(x[train], y[train])
        if slip == "refitted":
            x = _transformer(given, "output", tuple(held_out), methods[0]).transform(given.output)
        rows = train if slip == "training rows" else held_out
        scaled = line.predict(x[rows])
        actual = y[rows] if slip == "scaled" else given.cost[rows]
        predicted = scaled if slip in ("scaled", "mixed") else for_y.inverse_transform(scaled)
        errors.append(np.abs(actual - (predicted.T if slip == "pairs" else predicted)).mean())
    return errors


def task_5(given: Given, cost_errors: Any) -> None:
    found = expect.array(cost_errors, "cost_errors", (5,))
    if any(expect.close(found, _cost_errors(given, "", m)) for m in product(METHODS, repeat=2)):
        return
    peeked = "A transformer has seen the held-out rows. Fit both on each fold's training rows."
    hints = {
        "scaled": "Those errors are in transformed units. Undo the transform before you score.",
        "mixed": "You compare costs with transformed predictions. Undo the transform first.",
        "refitted": "The held-out rows got a transformer of their own. Use the training rows'.",
        "training rows": "Those are errors on the training rows.",
        "pairs": "Subtracting shapes (n,) and (n, 1) compares every row with every other.",
    } | dict.fromkeys(["both on all", "x on all", "y on all"], peeked)
    expect.match(
        found,
        _cost_errors(given),
        "In each fold: fit two transformers and a line on `train`, then predict and invert.",
        *((partial(_cost_errors, given, slip), hint) for slip, hint in hints.items()),
    )


def _match_interval(
    found: Any, name: str, first: np.ndarray, second: np.ndarray, k: int, otherwise: str, *more: Any
) -> None:
    differences, count = first - second, len(first)
    right = np.array(corrected_interval(differences, 1 / (k - 1)))
    centre, sides, t = differences.mean(), right - differences.mean(), stats.t.ppf(0.975, count - 1)
    unpaired = np.sqrt((first.var() + second.var()) / differences.var())
    expect.match(
        expect.array(found, name, (2,)),
        right,
        otherwise,
        *more,
        (corrected_interval(differences, 0), f"`{name}` is uncorrected. Add the overlap term."),
        (corrected_interval(differences, 1 / k), "Held-out over training rows is not 1 / k."),
        (
            corrected_interval(differences, 1 / (count - 1)),
            "`k` is the number of folds in one repeat, and not the number of differences.",
        ),
        (-right[::-1], f"`{name}` subtracts the wrong way round, or has negated errors."),
        (right[::-1], f"In `{name}`, give the low end first."),
        (centre + sides * unpaired, "Pair the folds: take the spread of the differences."),
        (centre + sides * np.sqrt(1 - 1 / count), "Nearly. Use `ddof=1` for the spread."),
        *((centre + sides * z / t, "Nearly. Take the multiple from `stats.t`.") for z in (1.96, 2)),
    )


def task_6(given: Given, result: Any) -> None:
    first, second, k = trial(given)
    _match_interval(
        result,
        "interval(first, second, k)",
        first,
        second,
        k,
        "The interval should be the mean difference, minus and plus t times the corrected error. "
        "Take J, and the degrees of freedom of t, from the length of the arguments.",
        (corrected_interval(first - second, 1 / 4), "That suits five folds only. Use `k`."),
    )


def task_7(given: Given, parabola_interval: Any, cubic_interval: Any, degree: Any) -> None:
    def errors(splits: Splits) -> list[np.ndarray]:
        return [_errors(given.X ** np.arange(1, top + 1), given.y, splits) for top in (1, 2, 3)]

    line, parabola, cubic = errors(list(given.repeated.split(given.X)))
    once = errors(_folds(given))
    hint = "For `{}`, give the `interval` of task 6 each model's twenty MAEs on `repeated`."
    _match_interval(
        parabola_interval,
        "parabola_interval",
        parabola,
        line,
        5,
        hint.format("parabola_interval") + " A parabola has two columns.",
        (corrected_interval(once[1] - once[0], 1 / 4), "That is from `folds`. Use `repeated`."),
    )
    expect.that(
        not expect.close(
            expect.array(cubic_interval, "cubic_interval", (2,)),
            corrected_interval(cubic - line, 1 / 4),
        ),
        "`cubic_interval` compares the cubic with the line. Compare it with the parabola.",
    )
    hint = hint.format("cubic_interval") + " A cubic has three columns."
    _match_interval(cubic_interval, "cubic_interval", cubic, parabola, 5, hint)
    shown = [corrected_interval(step, 1 / 4)[1] < 0 for step in (parabola - line, cubic - parabola)]
    expect.that(
        expect.number(degree, "degree") == 1 + np.cumprod(shown).sum(),
        "Both intervals are right. Move up a degree if, and only if, the whole interval shows that "
        "the next model has the smaller error.",
    )
