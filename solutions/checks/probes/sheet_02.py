"""Probes for sheet 2: one-hot encoding."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import expect, probes
from tabcourse.checks.given import Given


def task_4(given: Given, education_lookup: Any, unknown_share: Any) -> dict[str, Any]:
    layer, layers = education_lookup, given.keras.layers
    expect.that(
        isinstance(layer, layers.Layer) and not isinstance(layer, layers.StringLookup),
        "`education_lookup` should be the Keras lookup layer for integers, `IntegerLookup`."
        + " `adapt` returns nothing, so call it on a line of its own." * (layer is None),
    )
    expect.that(
        not isinstance(layer, layers.IntegerLookup)
        or layer.get_vocabulary(include_special_tokens=False),
        "The layer knows no levels yet. Call its `adapt` method.",
    )
    encoded = probes.call(layer, "education_lookup", levels(given).reshape(-1, 1))
    dense = given.keras.ops.convert_to_tensor(encoded, sparse=False)
    return {"encoded": dense, "share": unknown_share}


def levels(given: Given) -> np.ndarray:
    return np.unique(given.wages.education)


def trial(given: Given) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Rows to fit on, rows with only their levels to score on, and rows with other levels too."""
    fit_rows = given.train[~given.train.education.isin([8, 14, 18])].tail(150)
    score_rows = given.train.iloc[100:3000]
    return fit_rows, score_rows[score_rows.education.isin(fit_rows.education)], score_rows


def task_6(given: Given, education_rmse: Any) -> dict[str, Any]:
    fit_rows, known_rows, score_rows = trial(given)
    call = partial(probes.call, education_rmse, "education_rmse", fit_rows)
    return {
        "as_number": call(score_rows, False),
        "known": call(known_rows, True),
        "one_hot": call(score_rows, True),
    }
