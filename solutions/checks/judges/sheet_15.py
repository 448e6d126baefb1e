"""Judges for sheet 15: household energy bills."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_15 import TRIAL_ROWS
from . import training_rows

ALL_HOMES = "That is only a part of the table. Use all of `homes`."
TARGET = "The target is `electricity_kwh`, and not the chapter's `bill`."
UNFAIR = {
    "electricity_kwh": "It is the target.",
    "bill": "Most of it pays for the electricity, so it is a leak.",
    "survey_weight": "It describes the sampling, and a new home has none.",
}


def _parts(given: Given) -> list[pd.DataFrame]:
    return [given.train, given.validation, given.learning, given.test]


def task_1(given: Given, national_kwh: Any) -> None:
    kwh, weight = given.homes.electricity_kwh, given.homes.survey_weight
    expect.match(
        expect.number(national_kwh, "national_kwh"),
        kwh @ weight,
        "Multiply each row's `electricity_kwh` by its `survey_weight`, and add them up, in kWh.",
        (given.homes.bill @ weight, f"That is in dollars. {TARGET}"),
        (kwh.sum(), "That is the total of the homes in the file. Each stands for many more."),
        (np.average(kwh, weights=weight), "That is the mean of one home. Give the total."),
        (kwh.mean() * weight.sum(), "That counts every row alike. Give each its own weight."),
        *((rows.electricity_kwh @ rows.survey_weight, ALL_HOMES) for rows in _parts(given)),
    )


def task_2(given: Given, region_kwh: Any) -> None:
    def by_region(rows: pd.DataFrame, column: str = "electricity_kwh") -> Any:
        return rows.assign(used=rows[column] * rows.survey_weight).groupby("region")

    regions = by_region(given.homes)
    used, represented = regions.used.sum(), regions.survey_weight.sum()
    divide = "Divide each region's weighted sum by the sum of that region's weights."
    expect.match(
        expect.labelled(region_kwh, "region_kwh", list(used.index)),
        used / represented,
        "In each region of `homes`, average `electricity_kwh` with `survey_weight` as the weights.",
        (by_region(given.homes, "bill").used.sum() / represented, f"Those are dollars. {TARGET}"),
        (regions.electricity_kwh.mean(), "Those are means of the rows. Use the weights."),
        (used, f"Those are totals. {divide}"),
        (regions.used.mean(), f"You divided by the number of rows. {divide}"),
        (used / represented.sum(), f"You divided by the whole country's weight. {divide}"),
        *((p.used.sum() / p.survey_weight.sum(), ALL_HOMES) for p in map(by_region, _parts(given))),
    )


def task_3(given: Given, together: Any, alone: Any, used: Any, by_level: Any) -> None:
    together = expect.numbers(together, "encode(rows)")
    expect.that(
        together.ndim == 2 and len(together) == TRIAL_ROWS,
        f"Given {TRIAL_ROWS} homes, `encode` returned shape {together.shape}. Encode the `rows` "
        "that it is given, with one row for each.",
    )
    expect.that(
        used,
        "Changing a home's values doesn't change its numbers. Work them out from the columns of "
        "`rows`, so that a new home can be encoded too.",
    )
    for name, reason in UNFAIR.items():
        expect.that(name not in used, f"Leave out `{name}`. {reason}")
    features = given.train.drop(columns=list(UNFAIR))
    for name in features:
        expect.that(name in used, f"`{name}` is a fair feature, and `encode` doesn't use it.")
    for place, home in enumerate(alone):
        expect.that(
            home.size == together.shape[1],
            f"One home gets {home.size} columns and many get {together.shape[1]}. Take the list of "
            "columns from `train`, and give every call that same list.",
        )
        expect.that(
            expect.close(home, together[place]),
            "A home's numbers depend on the rows it comes with. Learn any levels or statistics "
            "from `train`, not from `rows`, and keep the rows in their order.",
        )
    for name, encoded in by_level.items():
        expect.that(
            np.linalg.matrix_rank(encoded - encoded[0], tol=1e-4) >= min(2, len(encoded) - 1),
            f"Give the levels of `{name}` a column each, not codes.",
        )


def _has_peeked(validation: pd.DataFrame, test: pd.DataFrame) -> bool:
    """Whether squared errors, the model's `own` and those of `ols`, show that it saw these rows.

    An honest network's RMSE is about 0.95 of OLS's at best, and much the same on both sets.
    """
    first, second = ((rows.ols - rows.own) / rows.ols.mean() for rows in (validation, test))
    lopsided = abs(first.mean() - second.mean()) > 3.5 * np.hypot(first.sem(), second.sem())
    both = pd.concat([validation, test])
    return lopsided or np.sqrt(both.own.mean() / both.ols.mean()) < 0.91


def task_4(given: Given, model: Any, predicted: Any, bend: Any, input_means: Any) -> None:
    network, homes = expect.network(model, "kwh_model"), given.homes
    predicted = expect.array(predicted, "kwh_model's predictions", (len(homes),))
    expect.that(len(network.dense) > 1, "`kwh_model` needs a hidden layer, such as one of ReLUs.")
    expect.that(
        bend > 1e-4 * predicted.std() or np.ptp(predicted) == 0,
        "`kwh_model` is linear. Give its hidden layer an activation, such as ReLU.",
    )
    others = {
        f"`{name}`": getattr(given, name) for name in ("validation", "test", "learning", "homes")
    }
    training_rows.refuse_others(network, "kwh_model", others)
    actual = homes.electricity_kwh
    averages = (
        f"Your predictions average {predicted.mean():,.0f} kWh, and the homes {actual.mean():,.0f}."
    )
    expect.that(
        predicted.mean() > 0.5 * actual.mean(),
        f"{averages} Check that your target is `electricity_kwh`. If so, either it was too large "
        "to reach, or it was scaled and not scaled back. End the model with a `Rescaling` layer.",
    )
    expect.that(
        predicted.mean() < 2 * actual.mean(),
        f"{averages} Train on `encode(train)` as it is, and do any other scaling inside the model.",
    )
    for layer in network.of_kind("Normalization"):
        adapted_on = [
            k for k, means in input_means.items() if expect.close(layer.weights[0], means)
        ]
        expect.that(
            "train" in adapted_on or not adapted_on,
            "The normalizer has seen rows outside `train`. Adapt it on `encode(train)`.",
        )
    x = pd.get_dummies(homes.drop(columns=list(UNFAIR)), dtype=float)
    ols = LinearRegression().fit(x.loc[given.train.index], given.train.electricity_kwh)
    squares = pd.DataFrame(
        {"ols": (actual - ols.predict(x)) ** 2, "own": (actual - predicted) ** 2}
    )
    validation, test = squares.loc[given.validation.index], squares.loc[given.test.index]
    ols_rmse, found = np.sqrt(validation.mean())
    scores = f"Your validation RMSE is {found:,.0f}, and that of OLS is {ols_rmse:,.0f}."
    expect.that(
        not _has_peeked(validation, test),
        f"{scores} Your model is too good on rows that it shouldn't have seen. Look for a leak "
        "in `encode`, and fit to `train` alone.",
    )
    expect.that(
        found <= 1.05 * ols_rmse,
        f"{scores} Train on all of `train`, with the inputs normalized. If the training loss is "
        "still falling, train for longer; if it is far below the validation loss, add weight "
        "decay.",
    )
