"""Probes for sheet 12: imbalanced classification."""

from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given


def trial(given: Given) -> tuple[np.ndarray, np.ndarray, float]:
    """Scores in steps of 1/64, so that many equal the threshold exactly."""
    return given.y_validation[::2], np.floor(64 * given.scores[::2]) / 64, 23 / 64


def task_2(given: Given, precision_and_recall: Any) -> dict[str, Any]:
    actual, scores, threshold = trial(given)
    usual, nobody = (
        probes.call(precision_and_recall, "precision_and_recall", actual, scores, at)
        for at in (threshold, 1.0)
    )
    return {"usual": usual, "nobody": nobody}


def _wants_logits(loss: Any) -> bool:
    """Whether a loss treats an output of 3 as a logit. Keras's names for losses never do."""
    try:
        value = loss(np.ones((1, 1), "float32"), np.full((1, 1), 3, "float32"))
        return bool(0.01 < np.mean(value) < 0.1)
    except Exception:
        return False


def task_3(given: Given, model: Any) -> dict[str, Any]:
    outputs = probes.predict(model, "model", np.vstack([given.x_train, given.x_validation]))
    loss = getattr(model, "loss", None)
    return {
        "model": model,
        "outputs": outputs,
        "wants_logits": getattr(loss, "from_logits", False) or _wants_logits(loss),
    }
