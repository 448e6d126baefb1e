"""Other draws of a table's rows, so that a number pasted into a sheet is wrong when graded."""

import os

import numpy as np
import pandas as pd

VARIABLE = "TABCOURSE_DRAW"
SHARE = 0.9


def current() -> int | None:
    """The draw that a grader has asked for, or None."""
    return int(draw) if (draw := os.environ.get(VARIABLE)) else None


def draw_rows(table: pd.DataFrame, draw: int | None) -> pd.DataFrame:
    """A seeded 90% of the rows, in order and numbered afresh. Draw None is the whole table."""
    if draw is None:
        return table
    kept = np.random.default_rng(draw).permutation(len(table))[: round(SHARE * len(table))]
    return table.iloc[np.sort(kept)].reset_index(drop=True)
