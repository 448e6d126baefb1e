"""Probes for sheet 17: French motor claims."""

from typing import Any

from tabcourse.checks import probes
from tabcourse.checks.given import Given

TRIAL_CAP = 1500


def task_1(given: Given, capped_cost: Any) -> dict[str, Any]:
    return {"result": probes.call(capped_cost, "capped_cost", *given.trial, TRIAL_CAP)}
