"""Judges for sheet 2: one-hot encoding."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_02 import levels, trial


def _holds(table: np.ndarray, column: Any) -> bool:
    return any(np.array_equal(candidate, column) for candidate in table.T)


def task_1(given: Given, region_dummies: Any) -> None:
    train = given.train
    table = expect.in_order(expect.in_order(region_dummies, train.index), train.worker_id)
    if isinstance(table, pd.DataFrame):  # `get_dummies(train, columns=...)` keeps the other columns
        table = table.loc[:, ~table.columns.isin(train.columns.drop("region"))]
    found = expect.numbers(table, "region_dummies", "a table of zeros and ones")
    expect.that(
        len(np.atleast_1d(found)) == len(train), "Encode all the rows of `train`, and no others."
    )
    expect.that(
        found.ndim == 2 and found.shape[1] > 1,
        "That is one column of codes. Make a column for each region.",
    )
    found = found[:, found.any(axis=0)]  # Keras adds an empty column, for unknown levels
    expect.that(found.shape[1] != 3, "One region is missing. Keep all four: no `drop_first` yet.")
    expect.that(
        found.shape[1] == 4
        and all(_holds(found, train.region == name) for name in train.region.unique()),
        "There should be four columns, each with 1 for the men of one region and 0 for the rest, "
        "in the order of `train`'s rows.",
    )


def task_2(given: Given, features: Any) -> None:
    train = given.train
    if isinstance(features, pd.DataFrame):
        text = [name for name, c in features.items() if any(isinstance(v, str) for v in c[:1])]
        expect.that(not text, f"These columns still hold text: {text}. Encode them too.")
    found = expect.numbers(features, "features", "a table of numbers")
    expect.that(found.ndim == 2 and len(found) == len(train), "Make a table of `train`'s rows.")
    expect.that(not _holds(found, train.wage), "`wage` is the target. As a feature it is a leak.")
    expect.that(not _holds(found, train.worker_id), "`worker_id` is an identifier. Drop it.")
    expect.that(not _holds(found, np.ones(len(train))), "Leave out the column of ones.")
    for name in ("education", "experience"):
        expect.that(_holds(found, train[name]), f"Keep `{name}` as it is, in `train`'s row order.")
    needed = 2
    for name in ("metropolitan", "region", "part_time", "ethnicity"):
        present = sum(_holds(found, train[name] == level) for level in train[name].unique())
        expect.that(
            present < train[name].nunique(),
            f"Every level of `{name}` has a dummy, so they add up to the intercept. Drop one as "
            "the reference level.",
        )
        expect.that(
            present == train[name].nunique() - 1 or name == "ethnicity",  # one reading of "fair"
            f"`{name}` needs a 0/1 column for every level but one. Is it missing, in codes, or "
            "out of `train`'s row order?",
        )
        needed += present
    expect.that(
        found.shape[1] == needed,
        "Some column is extra: a repeat, or neither `education`, `experience` nor a 0/1 dummy.",
    )


def task_3(given: Given, newcomer_regions: Any) -> None:
    regions = given.newcomers.region
    dummies = pd.get_dummies(regions)
    known = sorted(given.train.region.unique())
    expect.match(
        expect.array(
            expect.in_order(newcomer_regions, regions.index), "newcomer_regions", (len(regions), 4)
        ),
        dummies.reindex(columns=known, fill_value=False),
        f"The columns should be {known}, with a row for each man in `newcomers`, in their order, "
        "and only zeros for a region that `train` doesn't have.",
        (
            dummies,
            "The newcomers were encoded on their own. There are four columns, but the third is "
            "now pacific and the fourth is south. Learn the levels from `train`.",
        ),
        (
            pd.get_dummies(regions.replace("pacific", "west")),
            "In real work, mapping pacific to west is right. Here, leave it as a row of zeros.",
        ),
    )


def task_4(given: Given, encoded: Any, share: Any) -> None:
    years, seen = levels(given), given.pilot.education
    rows = expect.numbers(encoded, "education_lookup(...)").reshape(len(years), -1)
    expect.that(
        np.isin(rows, [0, 1]).all() and (rows.sum(axis=1) == 1).all(),
        'The layer doesn\'t return one-hot rows. Give it `output_mode="one_hot"`.',
    )
    columns = np.where(np.isin(years, seen), years, -1)
    expect.that(
        np.array_equal(rows @ rows.T, columns[:, None] == columns),
        "The layer should have a column for each level in `pilot`, and one for all the others. "
        'Adapt it on `pilot["education"]` alone.',
    )

    def unknown(table: pd.DataFrame = given.validation) -> pd.Series:
        return ~table.education.isin(seen)

    other_rows = "That is the share for other rows. Use those of `validation`."
    expect.match(
        expect.number(share, "unknown_share"),
        unknown().mean(),
        "`unknown_share` should be the mean of the unknown column, over the rows of `validation`.",
        (unknown().sum(), "That is a count of rows. Divide by their number to get a share."),
        (100 * unknown().mean(), "That is a percentage. Give a share between 0 and 1."),
        (1 - unknown().mean(), "That is the share of known levels. The unknown column is first."),
        *((unknown(table).mean(), other_rows) for table in (given.train, given.test, given.wages)),
    )


def task_5(given: Given, northeast_gap: Any) -> None:
    train = given.train
    columns = pd.get_dummies(train.region).assign(education=train.education)
    fit = LinearRegression(fit_intercept=False).fit(columns, train.wage)
    level = pd.Series(fit.coef_, index=columns.columns)
    means = train.groupby("region").wage.mean()
    expect.match(
        expect.number(northeast_gap, "northeast_gap"),
        level.northeast - level.south,
        "Fit `wage` on just `region` and `education` as a number, using the rows of `train`.",
        (
            level.northeast - level.midwest,
            "That compares the Northeast with the Midwest, the default reference level.",
        ),
        (level.south - level.northeast, "The sign is reversed: take Northeast minus South."),
        (means.northeast - means.south, "That is the raw gap. Put `education` in the model too."),
    )


def task_6(given: Given, as_number: Any, known: Any, one_hot: Any) -> None:
    fit_rows, known_rows, score_rows = trial(given)

    def line_rmse(fit: pd.DataFrame, score: pd.DataFrame) -> float:
        line = np.polyfit(fit.education, fit.wage, deg=1)
        return root_mean_squared_error(score.wage, np.polyval(line, score.education))

    def dummy_rmse(fit: pd.DataFrame, score: pd.DataFrame) -> float:
        predicted = score.education.map(fit.groupby("education").wage.mean())
        return root_mean_squared_error(score.wage, predicted.fillna(fit.wage.mean()))

    for hot, result, rmse, rows, model in (
        (False, as_number, line_rmse, score_rows, "fit a line on `fit_rows`"),
        (True, known, dummy_rmse, known_rows, "predict each level by its mean wage in `fit_rows`"),
    ):
        start = f"With `one_hot={hot}`,"
        other = dummy_rmse if rmse is line_rmse else line_rmse
        expect.match(
            expect.number(result, f"education_rmse(..., one_hot={hot})"),
            rmse(fit_rows, rows),
            f"{start} {model}, and return the RMSE on `score_rows`. Use those two arguments, and "
            "none of the sheet's tables.",
            (rmse(fit_rows, rows) ** 2, f"{start} you return the MSE. Take its square root."),
            (rmse(fit_rows, fit_rows), f"{start} you score on `fit_rows`. Use `score_rows`."),
            (rmse(rows, rows), f"{start} you fit on `score_rows`. Use `fit_rows`."),
            (
                other(fit_rows, rows),
                f"{start} you get the result for `one_hot={not hot}`. Encode the column when "
                "`one_hot` is true, and only then.",
            ),
            rtol=1e-5,
        )
    expect.match(
        expect.number(one_hot, "education_rmse(..., one_hot=True)"),
        dummy_rmse(fit_rows, score_rows),
        "The result is right until `score_rows` has unseen levels. Keep those men, and predict "
        "the mean wage of `fit_rows` for them.",
        rtol=1e-6,
    )
