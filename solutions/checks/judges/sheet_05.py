"""Judges for sheet 5: the network against OLS."""

from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from tabcourse.checks import expect
from tabcourse.checks.given import Given
from tabcourse.checks.outcomes import Mistake

from ..probes.sheet_05 import trial
from . import keras_answers, training_rows
from .wage_models import other_rows

FORMULA = "wage ~ education"


def task_1(given: Given, ols_slope: Any, ols_intercept: Any) -> None:
    def line(rows: pd.DataFrame, x: str = "education", y: str = "wage") -> np.ndarray:
        return np.polyfit(rows[x], rows[y], deg=1)

    expect.match(
        [expect.number(ols_slope, "ols_slope"), expect.number(ols_intercept, "ols_intercept")],
        line(given.train),
        "Fit `wage` on `education` alone, with an intercept, on the rows of `train`.",
        (line(given.train)[::-1], "The slope and the intercept are swapped."),
        (line(given.wages), "That line was fitted on all the rows. Use `train`."),
        (line(given.train, "wage", "education"), "The target goes on the left of the `~`."),
    )


def task_2(given: Given, four_years: Any) -> None:
    found = expect.array(expect.several(four_years, "four_years", 2), "four_years", (2,))
    model = smf.ols(FORMULA, given.train)
    fit, robust = model.fit(), model.fit(cov_type="HC1")
    if expect.close(found, 4 * robust.conf_int().loc["education"]):
        return
    slope, error = fit.params.education, fit.bse.education * np.array([-1, 1])
    expect.match(
        found,
        4 * (slope + 1.96 * error),
        "Take the slope's 95% interval from the fit on `train`, and scale it to four years.",
        (slope + 1.96 * error, "That is the interval for one year."),
        (4 * (slope + error), "One standard error each way covers only about 68%."),
        (4 * slope + 1.96 * error, "Four years multiply the uncertainty by four as well."),
        (4 * (slope - 1.96 * error), "Give the low end first."),
        (fit.params.Intercept + 4 * (slope + 1.96 * error), "A rise leaves out the intercept."),
        rtol=1.5e-3,  # admits two standard errors in place of 1.96
    )


def task_3(given: Given, model: Any, ends: Any) -> None:
    network = keras_answers.one_neuron(model, "mean_model", inputs=1)
    keras_answers.trained(network, "mean_model")
    training_rows.refuse_others(network, "mean_model", other_rows(given), target="wage")
    at_0, at_10 = expect.array(ends, "mean_model.predict(...)", (2,))
    slope, fit = (at_10 - at_0) / 10, smf.ols(FORMULA, given.train).fit()
    gap = (np.abs([at_0, slope] - fit.params) / fit.bse).max()
    if gap < 0.25:  # whatever the loss is called
        return
    expect.that(
        network.loss in (None, "mean_squared_error"),  # a wrapper has no loss of its own
        'OLS minimizes squared error, `loss="mse"`. Another loss heads for another line.',
    )
    expect.that(network.of_kind("Normalization"), "Start `mean_model` with a normalizer.")
    height = at_0 + slope * given.train.education.mean()
    expect.that(
        height > 0.97 * given.train.wage.mean(),
        f"At average education the network predicts {round(height)}, short of the mean wage. If "
        "its target is the wage in dollars, the bias ran out of steps: start with a larger "
        "learning rate, or train for longer.",
    )
    raise Mistake(
        f"The network is {gap:.2f} standard errors from OLS. Train on all of `x_train` and no "
        "other rows, with no `validation_split`, and let the learning rate start high and decay "
        "to zero over the whole run."
    )


def task_4(given: Given, result: Any) -> None:
    found_slope, found_intercept = expect.several(result, "recover(w, b, x, y)", 2)
    w, b, x, y = trial(given)
    slope = w * y.std() / x.std()
    intercept = b * y.std() + y.mean() - slope * x.mean()
    expect.match(
        expect.number(found_slope, "slope"),
        slope,
        "The slope is `w`, converted from z-scores at both ends by the standard deviations "
        "of the arguments `x` and `y`.",
        (w / x.std(), "Your slope is still in z-scores of the target. Undo its scaling too."),
        (w * x.std() / y.std(), "The two standard deviations in your slope are upside down."),
        (intercept, "Return the slope first and the intercept second."),
    )
    expect.match(
        expect.number(found_intercept, "intercept"),
        intercept,
        "The slope is right. The intercept is the prediction, in the original units, at x = 0.",
        (b * y.std() + y.mean(), "Your intercept is the prediction at the mean of x, not at 0."),
        (intercept - b * y.std() + b, "`b` is in z-scores of the target, so it needs scaling too."),
        (intercept - b * y.std(), "Your intercept leaves out `b`."),
    )


def task_5(given: Given, total_ratio: Any) -> None:
    def median_fit(rows: pd.DataFrame) -> Any:
        return smf.quantreg(FORMULA, rows).fit(q=0.5)

    def ratio(fit: Any, rows: pd.DataFrame = given.validation) -> float:
        return fit.predict(rows).sum() / rows.wage.sum()

    found, fit = expect.number(total_ratio, "total_ratio"), median_fit(given.train)
    right = ratio(fit)
    # Other rows can give a ratio as near to the right one as another solver does.
    expect.that(
        expect.close(found, right, rtol=1e-5)
        or not any(
            expect.close(found, ratio(median_fit(rows)), rtol=1e-5)
            for rows in (given.learning, given.wages, given.validation)
        ),
        "That line has seen the validation rows. Fit it on `train` alone.",
    )
    expect.match(
        found,
        right,
        "Fit the twin of an MAE network on `train` alone. Divide the sum of its predictions for "
        "`validation` by the sum of those men's wages.",
        (ratio(smf.ols(FORMULA, given.train).fit()), "That is OLS, the twin of the MSE network."),
        (100 * right, "That is a percentage. Give the ratio itself."),
        (1 / right, "The ratio is upside down: put the predicted total on top."),
        (ratio(fit, given.train), "That is the ratio for `train`. Use `validation`."),
        rtol=5e-4,
    )
