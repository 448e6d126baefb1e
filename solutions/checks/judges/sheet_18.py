"""Judges for sheet 18: beating the published networks."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import xlogy

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_18 import TRIAL_INPUTS, TRIAL_SCORES, trial

# Policies at 62 claim about four times as often as those at 60.
TOOTH = 1.8
OTHER_FACTORS = ["VehPower", "VehAge", "DrivAge", "Density", "Area", "VehGas", "VehBrand", "Region"]


def _deviances(rows: pd.DataFrame, rates: np.ndarray | float) -> np.ndarray:
    claims, expected = rows.ClaimNb.to_numpy(), rates * rows.Exposure.to_numpy()
    return 200 * (xlogy(claims, claims / expected) - claims + expected)


def _snap(given: Given, scores: np.ndarray) -> np.ndarray:
    return given.CLEAN_PATH[np.digitize(scores, given.CLEAN_PATH) - 1]


def task_1(given: Given, result: Any) -> None:
    found = expect.array(result, "snap(scores)", TRIAL_SCORES.shape)
    right = _snap(given, TRIAL_SCORES)
    for score, got, wanted in zip(TRIAL_SCORES, found, right, strict=True):
        if score in given.CLEAN_PATH:
            reason = "A score that is on the path stays where it is."
        elif score > given.CLEAN_PATH[-1]:
            reason = "Anything above 100 becomes 100."
        else:
            reason = "Move down to the path, even when the value above is nearer."
        expect.that(got == wanted, f"`snap` turns {score} into {got:g}. {reason}")


def task_2(given: Given, model: Any, untrained: Any) -> None:
    network = expect.network(model, "build(n_features)")
    expect.that(network.loss == "poisson", 'Compile the model with `loss="poisson"`.')
    kernels = [layer.weights[0] for layer in network.of_kind("Dense")]
    from_inputs = [kernel for kernel in kernels if len(kernel) == TRIAL_INPUTS.shape[1]]
    hidden = [kernel for kernel in from_inputs if kernel.shape[1] > 1]
    expect.that(
        hidden and any(kind == "relu" for _, kind in network.dense),
        "One path needs a hidden layer of ReLU units.",
    )
    expect.that(
        len(hidden) < len(from_inputs),
        "There is no skip connection: add a `Dense(1)` that is applied to the inputs themselves.",
    )
    expect.that(
        all(kernel.any() for kernel in hidden),
        "The hidden layer starts at zero, so it can never learn. Leave its weights random.",
    )
    rates = expect.array(untrained, "the model's predictions", (len(TRIAL_INPUTS),))
    expect.that(
        np.ptp(rates) < 1e-6,
        "The untrained model gives different rows different rates. Start the last layer of "
        "both paths at zero.",
    )
    expect.match(
        rates[0],
        given.base_rate,
        "The untrained model should predict `base_rate` times the exponential of the sum.",
        (1, "The model starts at exp(0) = 1. Multiply by `base_rate`."),
        (np.log(given.base_rate), "The model returns a log rate. Take the exponential."),
    )


def task_3(given: Given, full_rates: Any, snapped_rates: Any) -> None:
    rows = given.validation
    constant_score = _deviances(rows, given.base_rate).mean()

    def tooth(value: Any, name: str) -> float:
        """Checks one model's rates, and returns their mean at a score of 62 over that at 60."""
        rates = expect.array(value, name, (len(rows),))
        expect.that((rates > 0).all(), f"`{name}` should be rates above zero, not logarithms.")
        expect.that(
            rates[rows.Exposure < 0.1].mean() > 0.5 * rates.mean(),
            f"`{name}` holds expected claims. Give annual rates: don't multiply by exposure.",
        )
        level = np.average(rates, weights=rows.Exposure) / given.base_rate
        expect.that(
            0.7 < level < 1.3,
            f"`{name}` averages {level:.2f} times the base rate. Give annual rates: train on "
            "`ClaimNb / Exposure`, with `Exposure` as the sample weight.",
        )
        expect.that(
            _deviances(rows, rates).mean() < constant_score - 0.5,
            f"`{name}` scores little better than the constant model, or worse. Train for longer, "
            "and keep the order of `validation`'s rows.",
        )
        return rates[rows.BonusMalus == 62].mean() / rates[rows.BonusMalus == 60].mean()

    expect.that(
        tooth(full_rates, "full_rates") > TOOTH,
        "`full_rates` hardly tells a score of 62 from one of 60. That model should see the scores "
        "as they are.",
    )
    expect.that(
        tooth(snapped_rates, "snapped_rates") < TOOTH,
        "`snapped_rates` still tells a score of 62 from one of 60. Snap both sets of rows.",
    )
    at_60 = np.ravel(snapped_rates)[rows.BonusMalus == 60].mean()
    expect.that(
        at_60 > 1.25 * np.ravel(full_rates)[rows.BonusMalus == 60].mean(),
        "The snapped network prices a 60 as if no 62 had ever been moved there. Train it on "
        "snapped rows too.",
    )
    twins = rows.assign(
        BonusMalus=_snap(given, rows.BonusMalus.to_numpy()), rate=np.ravel(snapped_rates)
    ).groupby([*OTHER_FACTORS, "BonusMalus"], observed=True)["rate"]
    expect.that(
        np.allclose(twins.min(), twins.max(), rtol=1e-3),
        "Policies that are identical once snapped get different `snapped_rates`. Snap "
        "`validation` too before you predict.",
    )


def task_4(given: Given, result: Any) -> None:
    answers = expect.several(result, "score_gap(rows, first_rates, second_rates)", 3)
    gap, low, high = map(expect.number, answers, ["gap", "low", "high"])
    rows, *rates = trial(given)
    first, second = (_deviances(rows, r) for r in rates)
    whole_years = [_deviances(rows.assign(Exposure=1.0), r).mean() for r in rates]
    right = np.mean(first - second)
    scale = "The benchmark score is 100 × the mean deviance, and the deviance has a factor of 2."
    expect.match(
        gap,
        right,
        "The first value should be the first model's mean deviance minus the second's, times 100.",
        (-right, "Your difference is the wrong way round. Take the first minus the second."),
        (whole_years[0] - whole_years[1], "Multiply the rates by exposure to get expected claims."),
        *((right / factor, scale) for factor in (2, 100, 200)),
        rtol=1e-3,
    )
    expect.that(low < gap < high, "Return the difference, then the low end, then the high end.")
    margin = 1.96 * np.std(first - second) / np.sqrt(len(rows))
    expect.match(
        (high - low) / 2,
        margin,
        "Go 1.96 standard errors of the policies' differences to each side.",
        (margin / 1.96, "That is one standard error each way. Multiply by 1.96."),
        (margin * np.sqrt(len(rows)), "That is the spread of single policies. Divide by √n."),
        (
            1.96 * np.sqrt((first.var() + second.var()) / len(rows)),
            "That interval isn't paired. Subtract policy by policy, then take the standard error.",
        ),
        rtol=0.15,  # a bootstrap gives much the same interval
    )
