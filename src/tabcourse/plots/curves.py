"""Learning curves, summaries of dense scatters, and estimates with their intervals."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from tabcourse.plots.style import DATA, NETWORK, TRAIN, VALIDATION

_GREYS = LinearSegmentedColormap.from_list("density", ["#E4E7EA", "#4A545E"])


def axes_or_new(ax: Axes | None) -> Axes:
    return plt.subplots()[1] if ax is None else ax


def learning_curve(history: Any, metric: str = "loss", ax: Axes | None = None) -> Axes:
    """Plot a metric by epoch, from what `model.fit` returned or from its `.history` dict."""
    logs = getattr(history, "history", history)
    if metric not in logs:
        raise ValueError(f"Training recorded no {metric!r}. Choose from: {', '.join(logs)}.")
    ax = axes_or_new(ax)
    epochs = np.arange(1, len(logs[metric]) + 1)
    ax.plot(epochs, logs[metric], color=TRAIN, label="training rows")
    if f"val_{metric}" in logs:
        ax.plot(epochs, logs[f"val_{metric}"], "--", color=VALIDATION, label="validation rows")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    ax.set(xlabel="Epoch", ylabel=metric)
    ax.legend()
    return ax


def binned_means(
    x: ArrayLike,
    y: ArrayLike,
    bins: int = 20,
    ax: Axes | None = None,
    color: str = DATA,
    label: str = "mean of similar rows, with 95% interval",
) -> Axes:
    """Plot the mean of y in groups of similar x. With few distinct x, each is its own group."""
    rows = pd.DataFrame({"x": np.ravel(x), "y": np.ravel(y)})
    groups = rows.x if rows.x.nunique() <= bins else pd.qcut(rows.x, bins, duplicates="drop")
    grouped = rows.groupby(groups, observed=True)
    ax = axes_or_new(ax)
    ax.errorbar(
        grouped.x.mean(),
        grouped.y.mean(),
        yerr=1.96 * grouped.y.sem(),
        fmt="o",
        markersize=5,
        elinewidth=1.2,
        color=color,
        label=label,
    )
    return ax


def density(x: ArrayLike, y: ArrayLike, ax: Axes | None = None, **hexbin: Any) -> Axes:
    """A scatter plot for many rows: darker hexagons hold more. Keywords go to `ax.hexbin`."""
    ax = axes_or_new(ax)
    hexbin = {"gridsize": 45, "bins": "log", "cmap": _GREYS, "linewidths": 0.2, **hexbin}
    cells = ax.hexbin(np.ravel(x), np.ravel(y), mincnt=1, **hexbin)
    ax.figure.colorbar(cells, ax=ax, label="Rows per hexagon", format="%g")
    return ax


def intervals(
    table: pd.DataFrame, colors: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """One dot and line per row of a table whose three columns are estimate, low and high."""
    if ax is None:
        _, ax = plt.subplots(figsize=(7.2, 1.3 + 0.4 * len(table)))
    for place, (estimate, low, high) in enumerate(table.to_numpy()):
        color = NETWORK if colors is None else colors[place]
        ax.plot([low, high], [place, place], color=color, solid_capstyle="butt")
        ax.plot(estimate, place, "o", color=color, markersize=7)
    ax.set_yticks(range(len(table)), [str(name) for name in table.index])
    ax.set_ylim(len(table) - 0.4, -0.6)
    ax.grid(axis="y", visible=False)
    return ax
