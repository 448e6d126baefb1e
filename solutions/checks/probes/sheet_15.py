"""Probes for sheet 15: household energy bills."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import expect, probes
from tabcourse.checks.given import Given

TRIAL_ROWS = 200


def task_3(given: Given, encode: Any) -> dict[str, Any]:
    rows = given.train.head(TRIAL_ROWS)

    def encoded(rows: pd.DataFrame) -> np.ndarray:
        result = probes.call(encode, "encode", rows)
        return expect.numbers(
            result.toarray() if hasattr(result, "toarray") else result, "encode(rows)"
        )

    together = encoded(rows)
    reversed_columns = {name: rows.assign(**{name: rows[name].to_numpy()[::-1]}) for name in rows}
    used = [
        name
        for name, changed in reversed_columns.items()
        if not np.array_equal(encoded(changed), together)
    ]
    return {"together": together, "alone": encoded(rows.head(1)), "used": used}


def task_4(given: Given, kwh_model: Any, encode: Any) -> dict[str, Any]:
    inputs = probes.call(encode, "encode", given.validation)
    return {"model": kwh_model, "predicted": probes.predict(kwh_model, "kwh_model", inputs)}
