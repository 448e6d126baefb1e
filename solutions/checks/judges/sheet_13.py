"""Judges for sheet 13: a fair premium."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import PoissonRegressor
from sklearn.metrics import mean_poisson_deviance

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_13 import trials
from . import training_rows
from .premiums import ORDER, balance_factor, for_each, misfit

# Other cells fit about as badly as a model's own, or worse. Under this ratio, it learned from them.
PEEKED = 0.45
EXPENSE, SHARE = 40, 0.25  # kronor a year, and the share of the final price


def _glm(
    given: Given, target: pd.Series, weights: pd.Series | None = None, tol: float = 1e-9
) -> np.ndarray:
    """The predictions for the validation cells of a Poisson GLM fitted to the target's cells."""
    glm = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=tol)
    glm.fit(given.features.loc[target.index], target, sample_weight=weights)
    return glm.predict(given.x_validation)


def _frequency(given: Given, rows: pd.DataFrame, tol: float = 1e-9) -> np.ndarray:
    return _glm(given, rows.claims / rows.exposure, rows.exposure, tol)


def _unweighted(given: Given) -> np.ndarray:
    return _glm(given, given.train.claims / given.train.exposure)


def _per_year(rows: pd.DataFrame, column: str, by: str) -> pd.Series:
    totals = rows.groupby(by).sum()
    return totals[column] / totals.exposure


def task_1(given: Given, zone_frequency: Any) -> None:
    train = given.train
    right = _per_year(train, "claims", "zone")
    expect.match(
        expect.labelled(zone_frequency, "zone_frequency", list(right.index)),
        right,
        "Divide each zone's total claims by its total exposure, in `train`.",
        (
            (train.claims / train.exposure).groupby(train.zone).mean(),
            "That is the plain mean of the cells' rates, in which tiny cells count as much as "
            "huge ones. Take total over total.",
        ),
        (train.groupby("zone").claims.mean(), "That is claims per cell. Divide by exposure."),
        (_per_year(train, "payment", "zone"), "That is the pure premium. Count `claims`."),
        (_per_year(given.cells, "claims", "zone"), "Use `train`, and not all the cells."),
        (_per_year(given.validation, "claims", "zone"), "Use `train`, and not `validation`."),
        (1 / right, "That is years per claim. Put the claims on top."),
    )


def task_2(given: Given, usual: Any, with_zeros: Any) -> None:
    (y, mu), second = trials(given)
    right = mean_poisson_deviance(y, mu)
    expect.match(
        expect.number(usual, "poisson_deviance(observed, expected)"),
        right,
        "Follow the chapter's formula for each row, with natural logarithms, then take the mean.",
        (right / 2, "That is half the deviance. The formula starts with a 2."),
        (100 * right, "The chapter multiplied by 100 only for its figure. Leave that factor out."),
        (right * len(y), "That is the sum over the rows. Take the mean."),
        (mean_poisson_deviance(mu, y), "`observed` and `expected` are swapped."),
        (2 * np.mean(y * np.log(y / mu)), "You left out the last two terms, `- y + μ`."),
    )
    expect.that(
        expect.close(with_zeros, mean_poisson_deviance(*second)),
        "Right, until a row has no claims. Its first term is then 0, and its other terms remain.",
    )


def task_3(given: Given, glm_frequency: Any) -> None:
    right = _frequency(given, given.train)
    # At its default tolerance, scikit-learn can stop a percent short of the best fit.
    shortfall = np.abs(_frequency(given, given.train, PoissonRegressor().tol) / right - 1).max()
    peeked = "Your GLM has seen the validation cells. Fit it to `train` alone."
    expect.match(
        for_each(glm_frequency, "glm_frequency", given.validation.index),
        right,
        "Fit `claims` in `train` alone, with an intercept and `np.log` of exposure as the offset. "
        "Then predict for `x_validation` with no offset. scikit-learn's `PoissonRegressor` needs "
        '`alpha=0`, and `solver="newton-cholesky"` to finish the search.',
        (
            right * given.validation.exposure,
            "Those are each cell's expected claims. For claims per year, predict with no offset.",
        ),
        (
            lambda: _glm(given, given.train.claims),
            "Exposure was left out, so this predicts claims per cell.",
        ),
        (
            lambda: _unweighted(given),
            "You fitted rates without weighting them by exposure.",
        ),
        (np.log(right), "Those are the logarithms of the frequencies. Take `np.exp`."),
        (lambda: _frequency(given, given.cells), peeked),
        (lambda: _frequency(given, given.validation), peeked),
        (lambda: right[given.validation.index.argsort()], ORDER),
        rtol=0.01 + shortfall,  # room for a token penalty, such as alpha=1e-6
    )


def task_4(given: Given, model: Any, rates: Any) -> None:
    network, rows = expect.network(model, "model"), given.validation
    others = {"the validation cells": rows, "all the cells": given.cells}
    training_rows.refuse_others(network, "model", others)
    everywhere = expect.array(rates, "model.predict(features)", (len(given.cells),))
    expected = everywhere * given.cells.exposure
    rates = pd.Series(everywhere, given.cells.index)[rows.index].to_numpy()
    glm = _frequency(given, given.train)

    def deviance(frequency: np.ndarray) -> float:
        return mean_poisson_deviance(rows.claims, frequency * rows.exposure)

    def misfit_per_claim(cells: pd.DataFrame) -> float:
        found, _ = misfit(given.features.loc[cells.index], cells.claims, expected[cells.index])
        return found / cells.claims.sum()

    expect.that(
        (everywhere >= 0).all() and (rates > 0).all(),
        "Some of your frequencies are zero or negative. End with `activation='exponential'`.",
    )
    times = deviance(rates) / deviance(glm)
    # A model made by wrapping or recompiling a trained one has no steps of its own.
    expect.that(
        network.steps or (times <= 1.5 and not expect.close(rates, glm)),
        "`model` hasn't been trained since it was compiled. Call `fit`.",
    )
    if times <= 1.5:
        # An unsettled model can fit other cells better by chance, so a record of its rows decides.
        expect.that(
            training_rows.was_handed(network, given.train.claims / given.train.exposure)
            or min(map(misfit_per_claim, (rows, given.cells)))
            > PEEKED * misfit_per_claim(given.train),
            "Your model has learned from the validation cells. Fit it to `train` alone.",
        )
        return
    expect.that(
        np.median(rates / glm) < 5,
        "Your predictions are many times too high. The target is claims divided by exposure, "
        "and the bias should start at the log of the overall frequency.",
    )
    unweighted = _unweighted(given)
    expect.that(
        np.abs(np.log(rates / unweighted)).mean() > 0.5 * np.abs(np.log(rates / glm)).mean(),
        "Your model gives tiny cells as much say as huge ones. Pass exposure as `sample_weight`.",
    )
    expect.that(
        False,
        f"Your deviance is {times:.1f} times the GLM's. Use the Poisson loss with exposure as the "
        "weight and all of `train` in one batch, and train until the loss is flat.",
    )


def task_5(given: Given, premium: Any) -> None:
    train, validation = given.train, given.validation
    draft = given.draft[validation.index]
    factor = balance_factor(train, given.draft)
    pure = factor * draft

    def load(price: pd.Series) -> pd.Series:
        return (price + EXPENSE) / (1 - SHARE)

    peeked = "Your factor has seen the validation payments. Balance on `train` alone."
    expect.match(
        for_each(premium, "premium", validation.index),
        load(pure),
        "Multiply `draft` by the training payments over the premiums that it earns there. Then "
        "apply the chapter's loading formula to the validation cells.",
        (load(draft), "The loading is right, but you haven't balanced `draft` first."),
        (pure, "That is the balanced pure premium. Now add the loading."),
        (load(draft / factor), "Your factor is upside down. It is payments over premiums earned."),
        (load(draft * balance_factor(validation, given.draft)), peeked),
        (load(draft * balance_factor(given.cells, given.draft)), peeked),
        (
            load(draft * train.payment.sum() / given.draft[train.index].sum()),
            "A cell earns its annual price times its exposure. Your factor leaves exposure out.",
        ),
        (
            (pure + EXPENSE) * (1 + SHARE),
            "You added a quarter of the costs. The quarter is of the final price, so divide.",
        ),
        (pure / (1 - SHARE) + EXPENSE, "Commission is paid on the 40 kronor too. Add them first."),
        (load(pure).sort_index(), ORDER),
    )


def task_6(given: Given, kept_ratio: Any) -> None:
    train, validation = given.train, given.validation

    def flat_price(rows: pd.DataFrame) -> float:
        return rows.payment.sum() / rows.exposure.sum()

    def ratio(rows: pd.DataFrame, priced_on: pd.DataFrame = train) -> float:
        return flat_price(rows) / flat_price(priced_on)

    flat = flat_price(train)
    dearer = _per_year(train, "payment", "bonus") > flat
    stays = validation.bonus.map(dearer)
    right = ratio(validation[stays])
    peeked = "Your flat price has seen the validation payments. Take it from `train` alone."
    expect.match(
        expect.number(kept_ratio, "kept_ratio"),
        right,
        "Take both sets of prices from `train`, as total payment over total exposure. Keep the "
        "validation cells where yours is lower, and divide their payments by your premiums.",
        (
            ratio(validation[~stays]),
            "Those are the cells that leave. Keep those where you are cheaper.",
        ),
        (
            ratio(validation),
            "That is the ratio if nobody leaves. Drop the cells that the rival wins.",
        ),
        (ratio(validation[stays], validation), peeked),
        (ratio(validation[stays], given.cells), peeked),
        (ratio(train[train.bonus.map(dearer)]), "Those are training cells. Score `validation`."),
        (1 / right, "That is premiums over payments. Actual goes on top."),
        (
            (validation.payment / validation.exposure)[stays].mean() / flat,
            "That is a plain mean of the cells' ratios. Take total over total.",
        ),
    )
