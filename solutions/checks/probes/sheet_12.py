"""Probes for sheet 12: imbalanced classification."""

from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given


def trial(given: Given) -> tuple[np.ndarray, np.ndarray, float]:
    """Scores in steps of 1/8, so that many equal the threshold exactly."""
    return given.y_validation, np.floor(8 * given.scores) / 8, 0.5


def task_2(given: Given, precision_and_recall: Any) -> dict[str, Any]:
    actual, scores, threshold = trial(given)
    usual, nobody = (
        probes.call(precision_and_recall, "precision_and_recall", actual, scores, at)
        for at in (threshold, 1.0)
    )
    return {"usual": usual, "nobody": nobody}


def task_3(given: Given, model: Any) -> dict[str, Any]:
    outputs = probes.predict(model, "model", given.x_validation)
    wants_logits = bool(getattr(getattr(model, "loss", None), "from_logits", False))
    return {"model": model, "outputs": outputs, "wants_logits": wants_logits}
