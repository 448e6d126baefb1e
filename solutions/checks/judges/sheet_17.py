"""Judges for sheet 17: French motor claims."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import expect
from tabcourse.checks.given import Given
from tabcourse.metrics import gini

from ..probes.sheet_17 import INFLATION, TRIAL_CAP, trial

GINI_ALLOWANCE = 0.03
# The lead over the colleague in ranking who claims, which is steadier than ranking costs. The best
# models of `train` lead by 0.11, give or take 0.01 from draw to draw.
LEAD_OF_A_LEAK = 0.16


def task_1(given: Given, result: Any) -> None:
    rows, claims = trial(given)

    def per_policy(amounts: pd.Series, ids: pd.Series = claims.IDpol) -> pd.Series:
        return rows.IDpol.map(amounts.groupby(ids).sum()).fillna(0)

    amounts = claims.ClaimAmount
    right = per_policy(amounts.clip(upper=TRIAL_CAP))
    if isinstance(result, pd.Series | np.ndarray) and result.ndim == 1:
        expect.that(
            len(result) == len(rows),
            f"Given {len(rows)} policies, you returned {len(result)} numbers. Give one for each of "
            "`rows`: sum the claims by policy before you join, and keep the policies that have "
            "none.",
        )
        expect.that(
            not np.array_equal(pd.isna(result), right == 0),
            "The policies with no claim got NaN. They cost 0.",
        )
    expect.match(
        expect.array(result, "capped_cost(rows, claims, cap)", right.shape),
        right,
        "Use the `claims` and the `cap` that you are given. Limit each claim to the cap, sum by "
        "`IDpol`, and give the sums in the order of `rows`.",
        (
            per_policy(given.claims.ClaimAmount.clip(upper=TRIAL_CAP), given.claims.IDpol),
            "Your function always reads the sheet's table. Use the `claims` that it is given.",
        ),
        (per_policy(amounts), "Nothing was capped. Use the `cap` that the function is given."),
        (
            per_policy(amounts).clip(upper=TRIAL_CAP),
            "You capped each policy's sum. Cap each claim.",
        ),
        (
            per_policy(amounts * (amounts <= TRIAL_CAP)),
            "You deleted the large claims. Keep them, at the cap.",
        ),
        (right.sort_index(), "The sums are right but their order isn't. Follow `rows`."),
    )


def task_2(given: Given, loss_ratio: Any) -> None:
    test, price = given.test, given.colleague_price
    right = test.cost.sum() / (price @ test.Exposure)
    expect.match(
        expect.number(loss_ratio, "loss_ratio"),
        right,
        "Divide the total `cost` of `test` by its total of `colleague_price` times exposure.",
        (test.cost.sum() / price.sum(), "You charged every policy for a whole year. Use exposure."),
        (1 / right, "That is upside down. Put the cost on top."),
        (
            (test.cost / price / test.Exposure).mean(),
            "That is a mean of ratios. Use total over total.",
        ),
    )


def task_3(given: Given, result: Any) -> None:
    price = expect.array(result, "learn_prices(known, new)", (len(given.test),))
    _judge_prices(given, price, INFLATION * given.flat_price)


def task_3_earlier(given: Given, my_price: Any) -> None:
    _judge_prices(given, expect.array(my_price, "my_price", (len(given.test),)), given.flat_price)


def _averages(given: Given, price: np.ndarray, cost: float) -> bool:
    """The task's "average" can be read as by year of cover or by policy."""
    means = np.average(price, weights=given.test.Exposure), price.mean()
    return any(abs(mean / cost - 1) <= 0.1 for mean in means)


def _judge_prices(given: Given, price: np.ndarray, cost_per_year: float) -> None:
    test = given.test
    expect.that((price > 0).all(), "Some prices are zero or negative. Try an exponential output.")

    def ginis(outcome: pd.Series) -> list[float]:
        return [gini(outcome, p, test.Exposure) for p in (price, given.colleague_price)]

    found, rival = ginis(test.cost)
    by_claimants, rival_by_claimants = ginis(np.sign(test.cost))
    expect.that(
        by_claimants - rival_by_claimants < LEAD_OF_A_LEAK,
        "Your prices are too good at picking out the test policies that claimed. Learn from "
        "the training rows alone, and use none of `cost`, `ClaimNb` and `Exposure` as a feature.",
    )
    short = test.Exposure.to_numpy() < 0.1
    expect.that(
        0.5 < price[short].mean() / price[~short].mean() < 2,
        "Your prices depend heavily on exposure. Give the price of a whole year, and don't use "
        "`Exposure` as a feature.",
    )
    expect.that(
        cost_per_year == given.flat_price or not _averages(given, price, given.flat_price),
        "The check inflated the costs in `known`, and your prices didn't follow. Learn everything "
        "from `known`, and nothing from `train`, `test` or `portfolio`.",
    )
    expect.that(
        found >= rival - GINI_ALLOWANCE,
        f"Your Gini is {found:.3f}, and your colleague's is {rival:.3f}. Use `BonusMalus`, scale "
        "the inputs, and keep the order of the rows.",
    )
    level = np.average(price, weights=test.Exposure)
    expect.that(
        not expect.close(price @ test.Exposure, test.cost.sum(), rtol=1e-5),
        "Your prices earn exactly the test costs, so they have seen them. Use `train` alone.",
    )
    expect.that(
        _averages(given, price, cost_per_year),
        f"Your prices average {level:,.2f} a year of cover, and the training rows cost "
        f"{cost_per_year:,.2f}. Check that frequency is per year, that you multiplied by a "
        "mean cost, and that the total balances on those rows.",
    )


def task_4(given: Given, flat_loss_ratio: Any) -> None:
    stays = given.rival_price > given.flat_price
    kept = given.test[stays]

    def ratio(rows: pd.DataFrame) -> float:
        return rows.cost.sum() / (given.flat_price * rows.Exposure.sum())

    expect.match(
        expect.number(flat_loss_ratio, "flat_loss_ratio"),
        ratio(kept),
        "Keep the rows of `test` where the rival is dearer. Divide their cost by `flat_price` "
        "times their exposure.",
        (ratio(given.test[~stays]), "Those are the customers who leave: the rival is cheaper."),
        (ratio(given.test), "That is the ratio before anybody has left."),
        (1 / ratio(kept), "That is upside down. Put the cost on top."),
        (kept.cost.mean() / given.flat_price, "You charged for whole years. Use exposure."),
    )
