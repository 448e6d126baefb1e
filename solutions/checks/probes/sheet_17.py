"""Probes for sheet 17: French motor claims."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import probes
from tabcourse.checks.given import Given

TRIAL_CAP = 1500
INFLATION = 1.5  # of the costs, so that prices learned from any other table show


def trial(given: Given) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Policies out of order, some with no claim and some with several, and a table of claims.

    The table has other policies' claims too, and its amounts are not the sheet's.
    """
    rows = given.policies.sort_values("ClaimNb", kind="stable").iloc[np.r_[-1:-301:-1, :100]]
    claims = given.claims
    claims = claims[claims.IDpol.isin(rows.IDpol) | (claims.index % 100 == 0)]
    return rows, claims.assign(ClaimAmount=1.125 * claims.ClaimAmount)


def task_1(given: Given, capped_cost: Any) -> dict[str, Any]:
    return {"result": probes.call(capped_cost, "capped_cost", *trial(given), TRIAL_CAP)}


def task_3(given: Given, learn_prices: Any) -> dict[str, Any]:
    known = given.train.assign(cost=INFLATION * given.train.cost)
    new = given.test.drop(columns=["cost", "ClaimNb"])
    return {"result": probes.call(learn_prices, "learn_prices", known, new)}
