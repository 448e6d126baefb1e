"""Judges for sheet 14: explaining and auditing a price."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import mean_poisson_deviance

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_14 import SHUFFLED, order
from .premiums import balance_factor

BANDS = range(1, 6)


def _price(given: Given, rows: pd.DataFrame, **changes: Any) -> pd.Series:
    return pd.Series(given.price(rows.assign(**changes)), rows.index)


def _by_distance(given: Given, rows: pd.DataFrame) -> pd.DataFrame:
    """Each row's price in each distance band, (rows, bands)."""
    return pd.DataFrame({band: _price(given, rows, distance_band=band) for band in BANDS})


def _in_order(value: Any, name: str, count: int) -> np.ndarray:
    """`count` numbers from a list, an array, a Series or a dict."""
    return expect.array(list(value.values()) if isinstance(value, dict) else value, name, (count,))


def task_1(given: Given, bonus_curve: Any) -> None:
    customer = given.validation.head(1)

    def curve(bonuses: range) -> list[float]:
        return [_price(given, customer, bonus=bonus).item() for bonus in bonuses]

    expect.match(
        _in_order(bonus_curve, "bonus_curve", 7),
        curve(range(1, 8)),
        "Price `customer` seven times, changing only `bonus`.",
        (curve(range(7, 0, -1)), "The prices are right, but go from bonus 1 up to bonus 7."),
        (
            [_price(given, customer).item()] * 7,
            "Her bonus never changed. `assign` returns a changed copy: pass that to `price`.",
        ),
    )


def task_2(given: Given, dependence: Any) -> None:
    rows = given.validation
    curves, prices = _by_distance(given, rows), _price(given, rows)
    totals = rows.assign(earned=prices * rows.exposure).groupby("distance_band").sum()
    grouped = "Those are the prices of the cells already in each band. Move every cell into it."
    expect.match(
        _in_order(dependence, "dependence", 5),
        np.average(curves, axis=0, weights=rows.exposure),
        "For each band, set `distance_band` to it in all of `validation`, and average the prices.",
        (curves.mean(), "Each cell counts equally in your average. Weight them by `exposure`."),
        (totals.earned / totals.exposure, grouped),
        (prices.groupby(rows.distance_band).mean(), grouped),
    )


def task_3(given: Given, fraction_range: Any) -> None:
    best, worst = (_price(given, given.validation, bonus=bonus) for bonus in (7, 1))

    def ends(values: pd.Series) -> list[float]:
        return [values.min(), values.max()]

    expect.match(
        _in_order(fraction_range, "fraction_range", 2),
        ends(best / worst),
        "Divide each cell's price with `bonus` 7 by its own price with `bonus` 1.",
        (ends(best / worst)[::-1], "Give the smallest first."),
        (ends(worst / best), "Your fraction is upside down. The class 7 price goes on top."),
        (ends(1 - best / worst), "That is the discount. Give the fraction that is still paid."),
        (
            np.divide(ends(best), ends(worst)),
            "You took the extremes before dividing. Work out each cell's fraction first.",
        ),
    )


def task_4(given: Given, rises: Any, untouched: Any) -> None:
    rows = given.validation

    def deviances(weights: pd.Series | None) -> tuple[float, np.ndarray]:
        changes = [{}, *({name: rows[name].to_numpy()[order(given)]} for name in SHUFFLED)]
        before, *after = (
            mean_poisson_deviance(
                rows.yearly_cost, _price(given, rows, **one), sample_weight=weights
            )
            for one in changes
        )
        return before, np.array(after)

    before, after = deviances(rows.exposure)
    plain_before, plain_after = deviances(None)
    expect.match(
        [expect.number(rise, "importance(rows, column, order)") for rise in rises],
        after - before,
        "Reorder only the column that is named, price that table, and compare its deviance with "
        "the unshuffled table's. Keep `yearly_cost` and `exposure` where they were.",
        (
            [0, 0],
            "The deviance didn't change. Either pandas undid the shuffle by lining up the index, "
            "or you scored the same table twice.",
        ),
        (before - after, "The sign is flipped. Subtract the deviance before from the one after."),
        (after, "That is the deviance after shuffling. Subtract the deviance before."),
        (plain_after - plain_before, "Pass `exposure` as the `sample_weight` of both deviances."),
    )
    expect.that(
        untouched,
        "The rise is right, but your function leaves the caller's table shuffled. Shuffle a copy. "
        "If you tried it on `validation`, rerun the sheet from the top.",
    )


def task_5(given: Given, zone_ratios: Any) -> None:
    def totals(rows: pd.DataFrame) -> pd.DataFrame:
        prices = _price(given, rows)
        return rows.assign(price=prices, earned=prices * rows.exposure).groupby("zone").sum()

    rows, zones, seen = given.validation, totals(given.validation), totals(given.train)
    expect.match(
        expect.labelled(zone_ratios, "zone_ratios", list(zones.index)),
        zones.payment / zones.earned,
        "Divide each zone's total `payment` by its total of price times `exposure`.",
        (zones.earned / zones.payment, "That is expected over actual. Actual goes on top."),
        (zones.payment / zones.price, "The price is for one year. Multiply it by `exposure`."),
        (zones.yearly_cost / zones.price, "Each cell counts equally there. Weight by `exposure`."),
        (
            (rows.yearly_cost / _price(given, rows)).groupby(rows.zone).mean(),
            "That is a plain mean of the cells' ratios. Add up first, and divide last.",
        ),
        (seen.payment / seen.earned, "The price was fitted to `train`. Audit on `validation`."),
    )


def task_6(given: Given, blind_prices: Any) -> None:
    train, validation = given.train, given.validation
    curves = _by_distance(given, given.cells)
    years = train.groupby("distance_band").exposure.sum()

    def averaged(weights: pd.Series) -> pd.Series:
        return curves @ (weights / weights.sum())

    def balanced(weights: pd.Series, on: pd.DataFrame = train) -> pd.Series:
        prices = averaged(weights)
        return balance_factor(on, prices) * prices[validation.index]

    expect.match(
        expect.array(blind_prices, "blind_prices", (len(validation),)),
        balanced(years),
        "Price each cell in all five bands, and average them with each band's share of the "
        "training exposure. Then multiply by the factor that balances that price on `train`.",
        (averaged(years)[validation.index], "The average is right. Now rescale it to balance."),
        (balanced(years, validation), "Balance on `train`, and not on the validation payments."),
        (balanced(years**0), "The five bands aren't equally common. Weight each by its exposure."),
        (
            balanced(train.distance_band.value_counts()),
            "Your shares count cells. Count years of exposure.",
        ),
        (_price(given, validation), "That price still depends on the cell's own distance band."),
    )
