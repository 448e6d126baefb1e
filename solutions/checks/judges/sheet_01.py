"""Judges for sheet 1: data, splits and baselines."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import explained_variance_score, r2_score

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_01 import trial, unlike_rows

SIDES = ("lower", "higher")


def task_1(given: Given, share_below_mean: Any) -> None:
    below = given.wages.wage < given.wages.wage.mean()
    expect.match(
        expect.number(share_below_mean, "share_below_mean"),
        below.mean(),
        "Compare each wage in `wages` with the mean wage, then average the True and False values.",
        (below.sum(), "That is the number of men. Divide by the number of rows to get a share."),
        (100 * below.mean(), "That is a percentage. Give a share between 0 and 1."),
        (1 - below.mean(), "That is the share who earn more than the mean. Turn the `>` round."),
        (100 * (1 - below.mean()), "That is the percentage who earn more than the mean."),
    )


def task_2(given: Given, clean: Any) -> None:
    table = expect.table(clean, "clean")
    forbidden = {
        "worker_id": "names a row and says nothing about the man: it is an identifier",
        "yearly_pay": "is the wage times 52, so it is a leak",
        "top_quarter": "can't be filled in without knowing the wage, so it is a leak too",
    }
    for column, reason in forbidden.items():
        expect.that(column not in table, f"`{column}` {reason}.")
    expect.that("wage" in table, "Keep `wage`. It is the target, and a model learns from it.")
    expect.that("age" in table, "Keep `age`. It is computed from features, not from the wage.")
    # To leave `ethnicity` out is one reading of "fair".
    for column in given.wages.columns.drop(["worker_id", "ethnicity"]):
        expect.that(column in table, f"Keep `{column}`. You can know it without knowing the wage.")
    expect.that(len(table) == len(given.wages), "Drop columns only. `clean` needs every row.")
    for column in ("wage", "education", "experience", "age"):
        expect.that(
            expect.close(
                np.sort(expect.numbers(table[column], f'clean["{column}"]')),
                np.sort(given.extended[column]),
            ),
            f"`{column}` differs from that column of `extended`. Leave the values as they are.",
        )
    alike = table.groupby([name for name in given.wages if name in table and name != "wage"])
    for column in table.columns.difference(given.wages.columns, sort=False):
        expect.that(
            alike[column].nunique().max() <= 1,
            f"`{column}` can't be worked out from a man's features. A leak or an identifier is "
            "still one when it is renamed or transformed.",
        )


def task_3(given: Given, my_train: Any, my_validation: Any, my_test: Any) -> None:
    parts = {"my_train": my_train, "my_validation": my_validation, "my_test": my_test}
    for name, part in parts.items():
        expect.that(
            set(given.wages) <= set(expect.table(part, name)),
            f"`{name}` should have all the columns of `wages`. Split that whole table.",
        )
    ids = pd.concat([part.worker_id for part in parts.values()])
    expect.that(
        ids.is_unique,
        "Some men are in two parts, or twice in one. Make the second split from the rows that the "
        "first one left, and draw no row twice.",
    )
    expect.that(set(ids) == set(given.wages.worker_id), "Put every row of `wages` in one part.")
    shares = [len(part) / len(ids) for part in parts.values()]
    expect.that(
        np.allclose(shares, [0.6, 0.2, 0.2], atol=0.015),  # a random mask is seldom exact
        f"Your parts hold {shares[0]:.0%}, {shares[1]:.0%} and {shares[2]:.0%} of the rows, not "
        "60%, 20% and 20%. The second `test_size` is a share of the rows that remain.",
    )
    ranks = pd.get_dummies(given.wages.set_index("worker_id", drop=False)).rank()
    z = (ranks - ranks.mean()) / ranks.std()
    for name, part in parts.items():
        inside = z.index.isin(part.worker_id)
        tilt = z[inside].mean().abs()  # chance gives about 0.013
        expect.that(
            tilt.max() < 0.1,
            f"`{name}` differs from the other rows in `{tilt.idxmax()}`, by more than chance "
            "allows. Shuffle the rows before each cut, and don't sort them.",
        )
        expect.that(
            len(set(np.diff(np.flatnonzero(inside)))) > 4,
            f"`{name}` takes rows at regular steps through the file. Choose them at random.",
        )


def task_4(given: Given, result: Any) -> None:
    found = expect.several(result, "metrics(actual, predicted)", 3)
    mae, rmse, r2 = map(expect.number, found, ("mae", "rmse", "r2"))
    actual, predicted = trial(given)
    errors = actual - predicted
    mse = np.mean(errors**2)
    expect.match(
        mae,
        np.abs(errors).mean(),
        "The first value, MAE, should be the mean of the errors' absolute values. Use only the "
        "function's two arguments.",
        (np.sqrt(mse), "The first value is the RMSE. Return MAE, RMSE and R², in that order."),
        (errors.mean(), "In your MAE, errors of opposite sign cancel. Take `np.abs` first."),
        (-errors.mean(), "In your MAE, errors of opposite sign cancel. Take `np.abs` first."),
        (np.abs(errors).sum(), "Your MAE is a sum. Take the mean."),
    )
    expect.match(
        rmse,
        np.sqrt(mse),
        "For the second value, RMSE: square the errors, take their mean, then the square root.",
        (r2_score(actual, predicted), "The second value is R². Return it last."),
        (mse, "Your RMSE is the MSE. Take its square root."),
        (np.abs(errors).mean(), "Your RMSE takes the root too early. Average the squares first."),
    )
    expect.match(
        r2,
        r2_score(actual, predicted),
        "The third value, R², is 1 minus the squared errors' sum over the sum of squared "
        "distances of `actual` from its mean.",
        (r2_score(predicted, actual), "Your R² has `actual` and `predicted` swapped."),
        (
            explained_variance_score(actual, predicted),
            "The errors' variance overlooks their mean. Use the mean of their squares.",
        ),
        (mse / actual.var(), "That fraction is the part left unexplained. Subtract it from 1."),
        (
            np.corrcoef(actual, predicted)[0, 1] ** 2,
            "That is the squared correlation, which overlooks predictions that are all too low. "
            "Use the errors, as in the chapter's formula.",
        ),
    )


def _best_constant(
    given: Given, found: float, train: pd.Series, validation: pd.Series, *slips: tuple[float, str]
) -> None:
    def mae(constant: float, actual: pd.Series = validation) -> float:
        return (actual - constant).abs().mean()

    # With an even number of rows, either middle value is as good as the point between them.
    if any(expect.close(found, mae(train.quantile(0.5, side)), 1e-6) for side in SIDES):
        return
    peeked = "The constant has seen the validation rows. Learn it from `train` alone."
    expect.match(
        found,
        mae(train.median()),
        "Take the constant from `train`, and average its absolute errors on `validation`.",
        (mae(train.mean()), "You used the mean, which suits RMSE. Which constant suits MAE?"),
        (mae(train.median(), train), "That is the MAE on `train`. Score on `validation`."),
        (mae(train.median(), given.test.wage), "That is the MAE on `test`. Leave those rows shut."),
        (mae(validation.median()), peeked),
        (mae(pd.concat([train, validation]).median()), peeked),
        *slips,
        (train.median(), "That is the constant itself. Now compute its MAE on `validation`."),
        rtol=1e-6,
    )


def task_5(given: Given, result: Any) -> None:
    """Asks for a function, since on the sheet's own split the median of any rows is the same."""
    train, validation = unlike_rows(given)
    found = expect.number(result, "constant_mae(train, validation)")
    expect.that(
        not expect.close(found, (given.validation.wage - given.train.wage.median()).abs().mean()),
        "That is the score for the sheet's own split. Use the tables that the function is given.",
    )
    outside = "The constant came from one of the sheet's tables. Use the function's first argument."
    slips = [
        ((validation.wage - rows.wage.median()).abs().mean(), outside)
        for rows in (given.train, given.wages, given.learning, given.test)
    ]
    slips.append(
        (
            (given.validation.wage - train.wage.median()).abs().mean(),
            "That scores the sheet's own `validation`. Use the function's second argument.",
        )
    )
    _best_constant(given, found, train.wage, validation.wage, *slips)


def task_5_earlier(given: Given, baseline_mae: Any) -> None:
    found = expect.number(baseline_mae, "baseline_mae")
    _best_constant(given, found, given.train.wage, given.validation.wage)


def task_6(given: Given, lookup_predictions: Any) -> None:
    keys = ["education", "experience"]

    def look_up(rows: pd.DataFrame, statistic: str, *settings: Any) -> pd.Series:
        table = rows.groupby(keys).wage.agg(statistic, *settings).rename("found")
        return given.validation.join(table, on=keys).found

    medians, fallback = look_up(given.train, "median"), given.train.wage.median()
    if isinstance(lookup_predictions, pd.Series | pd.DataFrame | np.ndarray | list):
        missing = pd.isna(np.asarray(lookup_predictions, dtype=object).ravel())
        expect.that(
            missing.size != medians.count() or medians.notna().all(),
            "The men with no match in `train` were dropped. Keep every row of `validation`: "
            '`merge` needs `how="left"` for that.',
        )
        expect.that(
            missing.sum() != medians.isna().sum() or medians.notna().all(),
            "The men with no match in `train` got NaN. Give them the best constant.",
        )
    found = expect.array(lookup_predictions, "lookup_predictions", medians.shape)
    matched = medians.notna().to_numpy()
    # Anything between a group's two middle wages has the least MAE.
    low, high = (
        look_up(given.train, "quantile", 0.5, side).fillna(given.train.wage.quantile(0.5, side))
        for side in SIDES
    )
    right = np.clip(found, low.to_numpy(), high.to_numpy())
    expect.that(
        not expect.close(np.sort(found), np.sort(medians.fillna(fallback)))
        or expect.close(found, right),
        "The values are right but their order isn't. Keep the order of `validation`'s rows.",
    )
    peeked = "Your table has seen the validation wages. Build it from `train` alone."
    expect.match(
        found[matched],
        right[matched],
        "Group `train` by both `education` and `experience`, take the statistic that suits MAE, "
        "and look up each validation row.",
        (look_up(given.train, "mean")[matched], "Group means suit RMSE. What suits MAE?"),
        (lambda: look_up(given.validation, "median")[matched], peeked),
        (lambda: look_up(given.learning, "median")[matched], peeked),
        (lambda: look_up(given.wages, "median")[matched], peeked),
    )
    expect.match(
        found,
        right,
        "The matched men are right. The others should get the constant that suits MAE, learned "
        "from `train` as in task 5.",
    )
