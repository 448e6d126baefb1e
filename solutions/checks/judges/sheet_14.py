"""Judges for sheet 14: explaining and auditing a price."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import mean_poisson_deviance

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_14 import SHUFFLED, trial
from .premiums import ORDER, balance_factor, for_each

BANDS = range(1, 6)
DIVIDE = "Divide each validation cell's price with `bonus` 7 by its own price with `bonus` 1."
FRACTION_SLIPS = [
    (lambda kept: 1 / kept, "Your fraction is upside down. The class 7 price goes on top."),
    (lambda kept: 1 - kept, "That is the discount. Give the fraction that is still paid."),
    (lambda kept: 100 * kept, "Those are percentages. Give fractions between 0 and 1."),
]


def _price(given: Given, rows: pd.DataFrame, **changes: Any) -> pd.Series:
    return pd.Series(given.price(rows.assign(**changes)), rows.index)


def _by_distance(given: Given, rows: pd.DataFrame) -> pd.DataFrame:
    """Each row's price in each distance band, (rows, bands)."""
    return pd.DataFrame({band: _price(given, rows, distance_band=band) for band in BANDS})


def _fractions(given: Given, rows: pd.DataFrame) -> pd.Series:
    return _price(given, rows, bonus=7) / _price(given, rows, bonus=1)


def task_1(given: Given, bonus_curve: Any) -> None:
    customer = given.validation.head(1)

    def curve(bonuses: range) -> list[float]:
        return [_price(given, customer, bonus=bonus).item() for bonus in bonuses]

    expect.match(
        for_each(bonus_curve, "bonus_curve", range(1, 8)),
        curve(range(1, 8)),
        "Price `customer` seven times, changing only `bonus`, from 1 to 7.",
        (curve(range(7, 0, -1)), "The prices are right, but go from bonus 1 up to bonus 7."),
        (
            [_price(given, customer).item()] * 7,
            "Her bonus never changed. `assign` returns a changed copy: pass that to `price`.",
        ),
    )


def task_2(given: Given, dependence: Any) -> None:
    def average(rows: pd.DataFrame) -> np.ndarray:
        return np.average(_by_distance(given, rows), axis=0, weights=rows.exposure)

    rows = given.validation
    prices = _price(given, rows)
    totals = rows.assign(earned=prices * rows.exposure).groupby("distance_band").sum()
    grouped = "Those are the prices of the cells already in each band. Move every cell into it."
    expect.match(
        for_each(dependence, "dependence", BANDS),
        average(rows),
        "For each band, set `distance_band` to it in all of `validation`, and weight the prices by "
        "`exposure`.",
        (
            lambda: _by_distance(given, rows).mean(),
            "Each cell counts equally in your average. Weight them by `exposure`.",
        ),
        (totals.earned / totals.exposure, grouped),
        (prices.groupby(rows.distance_band).mean(), grouped),
        (lambda: average(given.train), "Average over `validation`, and not over `train`."),
        (lambda: average(given.cells), "Average over `validation`, and not over all the cells."),
    )


def task_3(given: Given, brochure_fractions: Any) -> None:
    right = _fractions(given, given.validation)
    expect.match(
        for_each(brochure_fractions, "brochure_fractions", right.index),
        right,
        DIVIDE,
        *((slip(right), hint) for slip, hint in FRACTION_SLIPS),
        (right.sort_index(), ORDER),
        (right.sort_values(), ORDER),
    )


def task_3_earlier(given: Given, fraction_range: Any) -> None:
    """The two extremes alone, which are often the same for any large set of cells."""
    rows = given.validation
    right = _fractions(given, rows)

    def ends(values: pd.Series) -> list[float]:
        return [values.min(), values.max()]

    found = list(fraction_range.values()) if isinstance(fraction_range, dict) else fraction_range
    expect.match(
        expect.array(found, "fraction_range", (2,)),
        ends(right),
        DIVIDE,
        (ends(right)[::-1], "Give the smallest first."),
        *((ends(slip(right)), hint) for slip, hint in FRACTION_SLIPS),
        (
            np.divide(ends(_price(given, rows, bonus=7)), ends(_price(given, rows, bonus=1))),
            "You took the extremes before dividing. Work out each cell's fraction first.",
        ),
    )


def task_4(given: Given, rises: Any, untouched: Any) -> None:
    rows, order = trial(given)

    def deviances(
        rows: pd.DataFrame = rows, order: np.ndarray = order, weighted: bool = True
    ) -> np.ndarray:
        """The deviance as the table is, and then with each trial column shuffled."""
        changes = [{}, *({name: rows[name].to_numpy()[order]} for name in SHUFFLED)]
        prices = [_price(given, rows, **change) for change in changes]
        weights = rows.exposure if weighted else None
        return np.array(
            [mean_poisson_deviance(rows.yearly_cost, one, sample_weight=weights) for one in prices]
        )

    def rise(found: np.ndarray) -> np.ndarray:
        return found[1:] - found[0]

    right = deviances()
    found = [expect.number(one, "importance(rows, column, order)") for one in rises]
    expect.that(
        found[0] != found[1] or expect.close(found, [0, 0]),
        "Two different columns get the same result. Shuffle the `column` that you are given, and "
        "price the shuffled table.",
    )
    expect.match(
        found,
        rise(right),
        "Use the `rows` and the `order` that you are given. Reorder only the column that is named, "
        "price that table, and compare its deviance with the unshuffled table's.",
        (
            [0, 0],
            "The deviance didn't change. Either pandas undid the shuffle by lining up the index, "
            "or you scored the same table twice.",
        ),
        (-rise(right), "The sign is flipped. Subtract the deviance before from the one after."),
        (right[1:], "That is the deviance after shuffling. Subtract the deviance before."),
        (right[1:] / right[0], "That is a ratio. The rise is a difference."),
        (
            lambda: rise(deviances(weighted=False)),
            "Pass `exposure` as the `sample_weight` of both deviances.",
        ),
        (
            lambda: rise(deviances(rows=given.validation)),
            "Your function always scores `validation`. Use the `rows` that it is given.",
        ),
        (
            lambda: rise(deviances(order=order.argsort())),
            "Your shuffle runs backwards. Row `i` takes its value from row `order[i]`.",
        ),
    )
    expect.that(
        untouched,
        "The rise is right, but your function changes the caller's table. Shuffle a copy. "
        "If you tried it on `validation`, rerun the sheet from the top.",
    )


def task_5(given: Given, zone_ratios: Any) -> None:
    def totals(rows: pd.DataFrame) -> pd.DataFrame:
        prices = _price(given, rows)
        return rows.assign(price=prices, earned=prices * rows.exposure).groupby("zone").sum()

    def ratios(rows: pd.DataFrame) -> pd.Series:
        zones = totals(rows)
        return zones.payment / zones.earned

    rows, zones = given.validation, totals(given.validation)
    seen = "The price was fitted to `train`. Audit on `validation` alone."
    expect.match(
        expect.labelled(zone_ratios, "zone_ratios", list(zones.index)),
        ratios(rows),
        "Divide each zone's total `payment` by its total of price times `exposure`, in "
        "`validation`.",
        (zones.earned / zones.payment, "That is expected over actual. Actual goes on top."),
        (zones.payment / zones.price, "The price is for one year. Multiply it by `exposure`."),
        (zones.yearly_cost / zones.price, "Each cell counts equally there. Weight by `exposure`."),
        (
            (rows.yearly_cost / _price(given, rows)).groupby(rows.zone).mean(),
            "That is a plain mean of the cells' ratios. Add up first, and divide last.",
        ),
        (lambda: ratios(given.train), seen),
        (lambda: ratios(given.cells), seen),
    )


def task_6(given: Given, blind_prices: Any) -> None:
    train, validation = given.train, given.validation
    curves = _by_distance(given, given.cells)

    def mix(rows: pd.DataFrame) -> pd.Series:
        return rows.groupby("distance_band").exposure.sum()

    def averaged(weights: pd.Series) -> pd.Series:
        return curves @ (weights / weights.sum())

    def balanced(weights: pd.Series, on: pd.DataFrame = train) -> pd.Series:
        prices = averaged(weights)
        return balance_factor(on, prices) * prices[validation.index]

    years = mix(train)
    peeked = "Balance on `train` alone, and not on the validation payments."
    other_mix = "Take the mix of distances from `train` alone."
    expect.match(
        for_each(blind_prices, "blind_prices", validation.index),
        balanced(years),
        "Price each cell in all five bands, and average them with each band's share of the "
        "training exposure. Then multiply by the factor that balances that price on `train`.",
        (averaged(years)[validation.index], "The average is right. Now rescale it to balance."),
        (balanced(years, validation), peeked),
        (balanced(years, given.cells), peeked),
        (balanced(mix(validation)), other_mix),
        (balanced(mix(given.cells)), other_mix),
        (balanced(years).sort_index(), ORDER),
        (balanced(years**0), "The five bands aren't equally common. Weight each by its exposure."),
        (
            balanced(train.distance_band.value_counts()),
            "Your shares count cells. Count years of exposure.",
        ),
        (_price(given, validation), "That price still depends on the cell's own distance band."),
        rtol=1e-5,  # another table's mix of distances moves the prices very little
    )
