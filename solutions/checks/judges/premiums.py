"""Sums of premiums that the insurance sheets share."""

import pandas as pd


def balance_factor(rows: pd.DataFrame, prices: pd.Series) -> float:
    """What annual prices must be multiplied by to earn exactly the payments of these rows."""
    return rows.payment.sum() / (prices * rows.exposure).sum()
