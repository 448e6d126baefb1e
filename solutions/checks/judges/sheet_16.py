"""Judges for sheet 16: sixty-three rows."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_16 import TRIAL_CLAIMS


def _cost(rows: pd.DataFrame) -> float:
    return rows.payment.sum() / rows.claims.sum()


def _scaled_residuals(table: pd.DataFrame) -> pd.Series:
    rows = table[table.claims > 0]
    return (rows.payment - _cost(table) * rows.claims) / np.sqrt(rows.claims)


def task_1(given: Given, cost_per_claim: Any) -> None:
    table = given.table
    expect.match(
        expect.number(cost_per_claim, "cost_per_claim"),
        _cost(table),
        "Divide the total of all payments by the total number of claims, in `table`.",
        ((table.payment / table.claims).mean(), "That is a mean of ratios. Use total over total."),
        (1 / _cost(table), "That is upside down. Put the payments on top."),
        (table.payment.mean(), "That is the payment of the average row, not of one claim."),
        (1000 * _cost(table), "That is in kronor. Keep the table's unit, thousands of kronor."),
    )


def task_2(given: Given, fold_maes: Any) -> None:
    table = given.table
    folds = [(table.iloc[seen], table.iloc[held]) for seen, held in KFold(10).split(table)]

    def mae(learn_from: pd.DataFrame, score_on: pd.DataFrame) -> float:
        return (score_on.payment - _cost(learn_from) * score_on.claims).abs().mean()

    peeked = "Your cost per claim has seen the held-out rows. Learn it from the other nine folds."
    right = np.array([mae(seen, held) for seen, held in folds])
    expect.match(
        expect.array(fold_maes, "fold_maes", (10,)),
        right,
        "In each fold of an unshuffled `KFold(10)`, learn total over total from the training rows "
        "and average the absolute errors on the others.",
        ([mae(table, held) for _, held in folds], peeked),
        ([mae(held, held) for _, held in folds], peeked),
        (
            [mae(seen, seen) for seen, _ in folds],
            "Those are training errors. Score the held-out rows.",
        ),
        (np.sort(right), "The errors are right, but keep them in the order of the folds."),
        (-right, "Those are scikit-learn's negated scores. Change their sign."),
    )


def task_3(given: Given, far_predictions: Any, asked: Any, seen: Any) -> None:
    table = given.table
    expect.that(
        all(
            expect.close(one, [len(table), table.claims.max(), table.payment.max()]) for one in seen
        ),
        "Fit each model to all of `x` and `y`, in that order and unscaled.",
    )
    asked = expect.array(asked, "predict([[1000]])", (5,))
    expect.that(
        len(np.unique(asked)) == 5,
        "Some of your models are identical. Fit a new model for each, with its own seed.",
    )
    # Extrapolation is erratic, which is the lesson, so only the middle prediction is held to this.
    expect.that(
        table.payment.max() < np.median(asked) < 5 * 1000 * _cost(table),
        "Your models' payments for 1,000 claims are far from recipe D's. Use `recipe_d` unchanged.",
    )
    expect.match(
        np.sort(expect.array(far_predictions, "far_predictions", (5,))),
        np.sort(asked),
        "These aren't what the five models in `far_models` predict for 1,000 claims. Pass "
        "`[[1000]]` unscaled, and use what `predict` returns as it is.",
    )


def _limits(result: Any, claims: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    low, high = expect.several(result, "interval(claims)", 2)
    return expect.array(low, "low", claims.shape), expect.array(high, "high", claims.shape)


def task_4(given: Given, result: Any) -> None:
    low, high = _limits(result, TRIAL_CLAIMS)
    expect.that((low < high).all(), "Return `low` first and `high` second.")
    expect.match(
        (low + high) / 2,
        _cost(given.table) * TRIAL_CLAIMS,
        "The middle of the interval should be `cost_per_claim * claims`, so task 1 must pass "
        "first. Don't clip the limits at zero.",
    )
    margin, roots = (high - low) / 2, np.sqrt(TRIAL_CLAIMS)
    expect.match(
        margin / margin[0],
        roots,
        "The width should grow with the square root of the number of claims.",
        (
            np.ones(len(roots)),
            "Your width is the same for every group. Multiply by `np.sqrt(claims)`.",
        ),
    )
    scaled = _scaled_residuals(given.table)
    total, count = (scaled**2).sum(), len(scaled)
    spread = np.sqrt(total / count)
    # Dividing by n or by n - 1, about zero or about the residuals' mean, are all fair estimates.
    fair = [spread, np.sqrt(total / (count - 1)), scaled.std(ddof=0), scaled.std(ddof=1)]
    expect.match(
        margin[0],
        min(1.96 * np.array(fair), key=lambda one: abs(one - margin[0])),
        "The shape is right but the width isn't. It is 1.96 times `s`. For `s`, divide each "
        "residual by the square root of its claims, then square, average and take the root.",
        *((s, "That is one standard deviation each way. Multiply by 1.96.") for s in fair),
        (1.96 * spread**2, "Your `s` is a variance. Take its square root."),
        (
            1.96 * np.sqrt(total / len(given.table)),
            "Your average counts the row with no claims. Leave it out.",
        ),
    )


def task_5(given: Given, above: Any, below: Any, result: Any) -> None:
    found = [expect.number(above, "share_above"), expect.number(below, "share_below")]
    low, high = _limits(result, given.others.claims.to_numpy())

    def shares(payment: pd.Series) -> np.ndarray:
        return np.array([np.mean(payment > high), np.mean(payment < low)])

    right = shares(given.others.payment / 1000)
    expect.that(0 < right.sum() < 0.5, "Your `interval` isn't working yet. Finish task 4 first.")
    expect.match(
        found,
        right,
        "Call `interval` on the claims of `others`, and compare each payment with its own limits.",
        (shares(given.others.payment), "`others` is in kronor, and your interval is in thousands."),
        (right[::-1], "You have swapped above and below."),
        (right * len(low), "Those are counts. Give shares between 0 and 1."),
        (right * 100, "Those are percentages. Give shares between 0 and 1."),
    )
