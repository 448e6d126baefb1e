"""Probes for sheet 2: one-hot encoding."""

from typing import Any

from tabcourse.checks import expect, probes
from tabcourse.checks.given import Given


def task_4(given: Given, education_lookup: Any, unknown_share: Any) -> dict[str, Any]:
    expect.that(
        type(education_lookup).__name__ == "IntegerLookup",
        "`education_lookup` should be the Keras lookup layer for integers, `IntegerLookup`.",
    )
    return {
        "mode": education_lookup.output_mode,
        "levels": education_lookup.get_vocabulary(include_special_tokens=False),
        "share": unknown_share,
    }


def task_6(given: Given, education_rmse: Any) -> dict[str, Any]:
    rows = (given.pilot, given.validation)
    return {
        "as_number": probes.call(education_rmse, "education_rmse", *rows, False),
        "one_hot": probes.call(education_rmse, "education_rmse", *rows, True),
    }
