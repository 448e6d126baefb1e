"""Whether a student's Keras model was trained on the rows that its task names."""

from collections.abc import Mapping, Sized

from tabcourse.checks import expect
from tabcourse.checks.networks import Network


def refuse_others(network: Network, name: str, others: Mapping[str, Sized]) -> None:
    """Fail if it was fitted on as many rows as one of `others`, which are named as in a hint.

    Any other number passes: a trial on a few rows, say, or a share held out of the right ones.
    """
    for fit in network.fits:
        for label, rows in others.items():
            expect.that(
                fit["rows"] != len(rows),
                f"`{name}` was trained on {label}. Train a fresh one on the rows that the task names.",
            )
