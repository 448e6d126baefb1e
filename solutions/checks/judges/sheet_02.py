"""Judges for sheet 2: one-hot encoding."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error

from tabcourse.checks import expect
from tabcourse.checks.given import Given


def _holds(table: np.ndarray, column: Any) -> bool:
    return any(np.array_equal(candidate, column) for candidate in table.T)


def task_1(given: Given, region_dummies: Any) -> None:
    found = expect.numbers(region_dummies, "region_dummies", "a table of zeros and ones")
    expect.that(len(np.atleast_1d(found)) == len(given.train), "Encode the rows of `train`.")
    expect.that(found.ndim == 2, "That is one column of codes. Make a column for each region.")
    expect.that(found.shape[1] != 3, "One region is missing. Keep all four: no `drop_first` yet.")
    expect.that(
        found.shape[1] == 4
        and all(_holds(found, given.train.region == name) for name in given.train.region.unique()),
        "There should be four columns, each with 1 for the men of one region and 0 for the rest.",
    )


def task_2(given: Given, features: Any) -> None:
    train = given.train
    if isinstance(features, pd.DataFrame):
        text = [name for name in features if isinstance(features[name].iloc[0], str)]
        expect.that(not text, f"These columns still hold text: {text}. Encode them too.")
    found = expect.numbers(features, "features", "a table of numbers")
    expect.that(found.ndim == 2 and len(found) == len(train), "Make a table of `train`'s rows.")
    expect.that(not _holds(found, train.wage), "`wage` is the target. As a feature it is a leak.")
    expect.that(not _holds(found, train.worker_id), "`worker_id` is an identifier. Drop it.")
    for name in ("education", "experience"):
        expect.that(_holds(found, train[name]), f"Keep `{name}` as it is, in `train`'s row order.")
    for name in ("ethnicity", "metropolitan", "region", "part_time"):
        levels = train[name].unique()
        present = sum(_holds(found, train[name] == level) for level in levels)
        expect.that(
            present < len(levels),
            f"Every level of `{name}` has a dummy, so they add up to the intercept. Drop one as "
            "the reference level.",
        )
        expect.that(
            present == len(levels) - 1,
            f"`{name}` needs a 0/1 column for every level but one. Is it missing, or in codes?",
        )
    expect.that(found.shape[1] == 8, "Everything needed is there, and some extra column too.")


def task_3(given: Given, newcomer_regions: Any) -> None:
    regions = given.newcomers.region
    dummies = pd.get_dummies(regions)
    known = sorted(given.train.region.unique())
    expect.match(
        expect.array(newcomer_regions, "newcomer_regions", (len(regions), 4)),
        dummies.reindex(columns=known, fill_value=False),
        f"The columns should be {known}, with a row for each man in `newcomers`.",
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


def task_4(given: Given, mode: Any, levels: Any, share: Any) -> None:
    seen = given.pilot.education
    expect.that(mode == "one_hot", 'The layer returns codes. Give it `output_mode="one_hot"`.')
    expect.that(levels, "The layer knows no levels yet. Call its `adapt` method.")
    expect.that(set(levels) == set(seen), 'Adapt the layer on `pilot["education"]` alone.')
    unknown = ~given.validation.education.isin(seen)
    expect.match(
        expect.number(share, "unknown_share"),
        unknown.mean(),
        "Call the layer on the education of `validation`, and average its first column.",
        (unknown.sum(), "That is a count of rows. Divide by their number to get a share."),
        (1 - unknown.mean(), "That is the share of known levels. The unknown column is the first."),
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
        "Fit `wage` on `education` and `region`, and nothing else, using the rows of `train`.",
        (
            level.northeast - level.midwest,
            "That compares the Northeast with the Midwest, the default reference level.",
        ),
        (level.south - level.northeast, "The sign is reversed: take Northeast minus South."),
        (means.northeast - means.south, "That is the raw gap. Put `education` in the model too."),
    )


def task_6(given: Given, as_number: Any, one_hot: Any) -> None:
    pilot, validation = given.pilot, given.validation

    def line_rmse(fit: pd.DataFrame, score: pd.DataFrame) -> float:
        line = np.polyfit(fit.education, fit.wage, deg=1)
        return root_mean_squared_error(score.wage, np.polyval(line, score.education))

    means = pilot.groupby("education").wage.mean()

    def dummy_rmse(unseen: float) -> float:
        predicted = validation.education.map(means).fillna(unseen)
        return root_mean_squared_error(validation.wage, predicted)

    line = line_rmse(pilot, validation)
    expect.match(
        expect.number(as_number, "education_rmse(..., one_hot=False)"),
        line,
        "With `one_hot=False`, fit a line on `fit_rows` and return its RMSE on `score_rows`.",
        (line**2, "That is the MSE. Take its square root."),
        (line_rmse(pilot, pilot), "That is the error on `fit_rows`. Score on `score_rows`."),
        (line_rmse(given.train, validation), "Fit on the argument `fit_rows`, not on `train`."),
    )
    unseen = "Known levels are right. For unseen ones, predict the mean wage of `fit_rows`."
    expect.match(
        expect.number(one_hot, "education_rmse(..., one_hot=True)"),
        dummy_rmse(pilot.wage.mean()),
        "With `one_hot=True`, a level should be predicted by its mean wage in `fit_rows`.",
        (line, "With `one_hot=True` you still get the line. Is the column left as a number?"),
        *((dummy_rmse(other), unseen) for other in (0, means.mean(), means.iloc[0])),
        rtol=1e-6,
    )
