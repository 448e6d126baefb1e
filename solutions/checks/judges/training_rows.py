"""Whether a student's Keras model was trained on the rows that its task names."""

from collections.abc import Iterable, Mapping, Sized

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tabcourse.checks import expect
from tabcourse.checks.networks import Network


def refuse_others(network: Network, name: str, others: Mapping[str, Sized]) -> None:
    """Fail if a `fit` was handed as many rows as one of `others`, which are named as in a hint.

    Any other number passes: a trial on a few rows, say, or a split of the right ones. So does a
    split that holds out the whole of another of `others`, as one of `learning` can `validation`.
    That shows only if both are given in one form: two tables, say, or two arrays of targets.
    """
    for fit in network.fits:
        held_out = fit["given"] - fit["rows"]
        for label, rows in others.items():
            if fit["given"] == len(rows):
                expect.that(
                    held_out and _holds_out_one(rows, held_out, others.values()),
                    f"`{name}` was trained on {'a split of ' if held_out else ''}{label}. Train a "
                    "fresh one on `train` alone, and no other rows.",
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
        and expect.close(fit["mean"], values[: int(fit["rows"])].mean(), rtol=1e-6)
        for fit in network.fits
    )
