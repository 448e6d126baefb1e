"""Judges for sheet 15: household energy bills."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error as rmse

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_15 import TRIAL_ROWS

UNFAIR = {
    "electricity_kwh": "It is the target.",
    "bill": "Most of it pays for the electricity, so it is a leak.",
    "survey_weight": "It describes the sampling, and a new home has none.",
}


def task_1(given: Given, national_kwh: Any) -> None:
    kwh, weight = given.homes.electricity_kwh, given.homes.survey_weight
    expect.match(
        expect.number(national_kwh, "national_kwh"),
        kwh @ weight,
        "Multiply each row's `electricity_kwh` by its `survey_weight`, and add them up.",
        (kwh.sum(), "That is the total of the homes in the file. Each stands for many more."),
        (np.average(kwh, weights=weight), "That is the mean of one home. Give the total."),
        (kwh.mean() * weight.sum(), "That counts every row alike. Give each its own weight."),
    )


def task_2(given: Given, region_kwh: Any) -> None:
    homes = given.homes
    by_region = homes.eval("used = electricity_kwh * survey_weight").groupby("region")
    used, represented = by_region.used.sum(), by_region.survey_weight.sum()
    divide = "Divide each region's weighted sum by the sum of that region's weights."
    expect.match(
        expect.labelled(region_kwh, "region_kwh", list(used.index)),
        used / represented,
        divide,
        (by_region.electricity_kwh.mean(), "Those are means of the rows. Use the weights."),
        (used, f"Those are totals. {divide}"),
        (by_region.used.mean(), f"You divided by the number of rows. {divide}"),
        (used / represented.sum(), f"You divided by the whole country's weight. {divide}"),
    )


def task_3(given: Given, together: Any, alone: Any, used: Any) -> None:
    together, alone = expect.numbers(together, "encode(rows)"), expect.numbers(alone, "encode(row)")
    expect.that(
        together.ndim == 2 and len(together) == TRIAL_ROWS,
        f"Given {TRIAL_ROWS} homes, `encode` returned shape {together.shape}. Encode the `rows` "
        "that it is given, with one row for each.",
    )
    for name, reason in UNFAIR.items():
        expect.that(name not in used, f"Leave out `{name}`. {reason}")
    features = given.train.drop(columns=list(UNFAIR))
    for name in features:
        expect.that(name in used, f"`{name}` is a fair feature, and `encode` doesn't use it.")
    expect.that(
        alone.size == together.shape[1],
        f"One home gets {alone.size} columns and many get {together.shape[1]}. Take the list of "
        "columns from `train`, and give every call that same list.",
    )
    expect.that(
        expect.close(alone, together[0]),
        "A home's numbers depend on the rows it comes with. Learn any levels or statistics from "
        "`train`, not from `rows`.",
    )
    expect.that(
        together.shape[1] >= pd.get_dummies(features, drop_first=True).shape[1] - 1,
        "There are too few columns. Give the levels of each text column a column each, not codes.",
    )


def task_4(given: Given, model: Any, predicted: Any) -> None:
    expect.that(
        any(kind != "linear" for _, kind in expect.network(model, "kwh_model").dense[:-1]),
        "`kwh_model` needs a hidden layer with an activation, such as ReLU.",
    )
    actual = given.validation.electricity_kwh
    predicted = expect.array(predicted, "kwh_model's predictions", actual.shape)
    expect.that(
        predicted.mean() > 0.5 * actual.mean(),
        f"Your predictions average {predicted.mean():,.0f} kWh, and the homes {actual.mean():,.0f}."
        " Either the target was too large to reach, or it was scaled and not scaled back. End the "
        "model with a `Rescaling` layer.",
    )
    x = pd.get_dummies(given.homes.drop(columns=list(UNFAIR)), dtype=float)
    ols = LinearRegression().fit(x.loc[given.train.index], given.train.electricity_kwh)
    ols_rmse, found = rmse(actual, ols.predict(x.loc[actual.index])), rmse(actual, predicted)
    scores = f"Your validation RMSE is {found:,.0f}, and that of OLS is {ols_rmse:,.0f}."
    expect.that(
        found > 0.85 * ols_rmse,
        f"{scores} That is too good: look for a leak, or for training on the validation rows.",
    )
    expect.that(
        found <= 1.05 * ols_rmse,
        f"{scores} Check that the inputs are normalized. If the training loss is still falling, "
        "train for longer; if it is far below the validation loss, add weight decay.",
    )
