"""Probes for sheet 15: household energy bills."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import expect, probes
from tabcourse.checks.given import Given

TRIAL_ROWS = 200


def _encoded(encode: Any, rows: pd.DataFrame) -> np.ndarray:
    result = probes.call(encode, "encode", rows)
    if hasattr(result, "toarray"):
        result = result.toarray()
    elif hasattr(result, "__array__"):
        result = np.asarray(result)
    return expect.numbers(result, "encode(rows)")


def task_3(given: Given, encode: Any) -> dict[str, Any]:
    rows = given.train.head(TRIAL_ROWS)
    together = _encoded(encode, rows)
    reversed_columns = {name: rows.assign(**{name: rows[name].to_numpy()[::-1]}) for name in rows}
    used = [
        name
        for name, changed in reversed_columns.items()
        if not np.array_equal(_encoded(encode, changed), together)
    ]
    by_level = {}
    for name in rows.select_dtypes(exclude="number"):
        levels = rows[name].unique()
        twins = rows.iloc[[0] * len(levels)].set_axis(rows.index[: len(levels)])
        by_level[name] = _encoded(encode, twins.assign(**{name: levels}))
    alone = [_encoded(encode, rows.iloc[[place]]) for place in range(3)]
    return {"together": together, "alone": alone, "used": used, "by_level": by_level}


def task_4(given: Given, kwh_model: Any, encode: Any) -> dict[str, Any]:
    probes.keras_model(kwh_model, "kwh_model")
    inputs = _encoded(encode, given.homes)
    expect.that(
        inputs.ndim == 2 and len(inputs) == len(given.homes),
        "Your `encode` isn't working yet. Finish task 3 first.",
    )
    halfway = (inputs[:TRIAL_ROWS] + inputs[-TRIAL_ROWS:]) / 2
    outputs = probes.predict(kwh_model, "kwh_model", np.vstack([inputs, halfway]))
    predicted, between = outputs[:-TRIAL_ROWS], outputs[-TRIAL_ROWS:]
    table = pd.DataFrame(inputs, given.homes.index)
    return {
        "model": kwh_model,
        "predicted": predicted,
        "bend": np.abs(between - (predicted[:TRIAL_ROWS] + predicted[-TRIAL_ROWS:]) / 2).max(),
        "input_means": {
            name: table.loc[getattr(given, name).index].mean()
            for name in ("train", "validation", "learning", "test", "homes")
        },
    }
