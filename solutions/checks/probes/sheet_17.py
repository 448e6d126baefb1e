"""Probes for sheet 17: French motor claims."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import probes
from tabcourse.checks.given import Given

TRIAL_CAP = 1500


def trial(given: Given) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Policies out of order, some with no claim and some with several, and their claims."""
    rows = given.policies.sort_values("ClaimNb", kind="stable").iloc[np.r_[-1:-301:-1, :100]]
    return rows, given.claims[given.claims.IDpol.isin(rows.IDpol)]


def task_1(given: Given, capped_cost: Any) -> dict[str, Any]:
    return {"result": probes.call(capped_cost, "capped_cost", *trial(given), TRIAL_CAP)}
