"""Whether a student's Keras model was trained on the rows that its task names."""

from collections.abc import Iterable, Mapping, Sized

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tabcourse.checks import expect
from tabcourse.checks.networks import Network

SAME_MEAN = 1e-6  # a tolerance that allows for float32


def refuse_others(
    network: Network,
    name: str,
    others: Mapping[str, Sized],
    right: str = "train",
    target: str | None = None,
) -> None:
    """Fail if a `fit` was handed as many rows as one of `others`, which are named as in a hint.

    Any other number passes: a trial on a few rows, say, or a split of the right ones. So does a
    split that holds out the whole of another of `others`, as one of `learning` can `validation`.
    That shows only if both are given in one form: two tables, say, or two arrays of targets.

    `right` is the sheet's name for the training rows. `target` names the target's column if
    `others` are tables, which clears a sample of the right rows that happens to be as long as one.
    """
    for fit in network.fits:
        held_out = fit["given"] - fit["rows"]
        for label, rows in others.items():
            if fit["given"] == len(rows) and not (target and _differs(fit, rows, target)):
                expect.that(
                    held_out and _holds_out_one(rows, held_out, others.values()),
                    f"`{name}` was trained on {'a split of ' if held_out else ''}{label}. Train a "
                    f"fresh one on `{right}` alone, and no other rows.",
                )


def _differs(fit: Mapping[str, float], rows: Sized, target: str) -> bool:
    """Whether a fit's target is in the units of this column, and yet has another mean."""
    mean = pd.DataFrame(rows)[target].mean()
    return (
        fit["rows"] == fit["given"]  # the mean of what a split leaves depends on the rows' order
        and expect.close(fit["mean"], mean, rtol=0.1)
        and not expect.close(fit["mean"], mean, rtol=SAME_MEAN)
    )


def _holds_out_one(rows: Sized, count: float, others: Iterable[Sized]) -> bool:
    """Whether the last `count` of `rows` take in one of `others`."""

    def tail(table: Sized, length: int) -> pd.DataFrame:
        return pd.DataFrame(np.asarray(table)[-length:])  # whose missing values can be equal

    return any(
        len(other) <= count + 1  # Keras and scikit-learn may round a share differently
        and tail(rows, len(other)).equals(tail(other, len(other)))
        for other in others
    )


def was_handed(network: Network, target: ArrayLike) -> bool:
    """Whether a `fit` was handed this very target, by its length and its mean.

    False proves nothing about the rows, since their target may have been scaled or resampled.
    """
    values = np.asarray(target, dtype=float)
    return any(
        fit["given"] == len(values)
        and expect.close(fit["mean"], values[: int(fit["rows"])].mean(), rtol=SAME_MEAN)
        for fit in network.fits
    )
