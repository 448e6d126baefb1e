"""Figures of an insurance price. Each draws what a function of `tabcourse.metrics` computes."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from tabcourse import metrics
from tabcourse.plots.curves import axes_or_new, intervals
from tabcourse.plots.style import BASELINE, DATA, NETWORK

_MOST_POINTS = 1000  # more than a figure has pixels


def lorenz(
    observed: ArrayLike,
    predicted: ArrayLike,
    exposure: ArrayLike,
    label: str = "model",
    color: str = NETWORK,
    ax: Axes | None = None,
) -> Axes:
    """One price's Lorenz curve, with its Gini in the legend. Pass `ax` again to add another."""
    exposure_share, claim_share = metrics.lorenz_curve(observed, predicted, exposure)
    gini = metrics.gini(observed, predicted, exposure)
    ax = axes_or_new(ax)
    if not ax.lines:
        ax.plot([0, 1], [0, 1], color=BASELINE, lw=1, label="flat price (Gini 0)")
    grid = np.linspace(0, 1, _MOST_POINTS + 1)
    curve = np.interp(grid, exposure_share, claim_share)
    ax.plot(grid, curve, color=color, lw=1.6, label=f"{label} (Gini {gini:.3f})")
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.set(xlabel="Share of exposure, lowest price first", ylabel="Share of claims")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="upper left")
    return ax


def lift(
    table: pd.DataFrame, label: str = "predicted", color: str = NETWORK, ax: Axes | None = None
) -> Axes:
    """Predicted and observed rates by band, from `metrics.lift_table`."""
    ax = axes_or_new(ax)
    ax.plot(table.index, table["predicted"], "s-", color=color, markersize=4, label=label)
    ax.errorbar(
        table.index,
        table["observed"],
        yerr=[table["observed"] - table["low"], table["high"] - table["observed"]],
        fmt="o",
        elinewidth=1.2,
        color=DATA,
        label="observed, with 95% interval",
    )
    ax.set(xticks=table.index, xlabel="Band, lowest price first", ylabel="Claims per year of cover")
    ax.set_ylim(bottom=0)
    ax.legend(loc="best")
    return ax


def actual_vs_expected(table: pd.DataFrame, color: str = NETWORK, ax: Axes | None = None) -> Axes:
    """Each group's ratio and interval against a line at 1, from `metrics.actual_vs_expected`."""
    ax = intervals(table[["ratio", "low", "high"]], [color] * len(table), ax)
    ax.axvline(1, color=BASELINE, lw=1)
    ax.set(xlabel="Actual ÷ expected, with 95% interval")
    return ax
