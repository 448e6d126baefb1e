"""Probes for sheet 11: the final model."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given
from tabcourse.checks.outcomes import Mistake

from .model_parts import parts

LEVELS = (0.9, 0.2)


def trial(given: Given) -> tuple[np.ndarray, np.ndarray]:
    rows = given.train.head(500)
    return rows.wage.to_numpy(), 35.0 * rows.education.to_numpy()


def task_2(given: Given, quantile_loss: Any) -> dict[str, Any]:
    return {
        "losses": [probes.call(quantile_loss, "quantile_loss", *trial(given), q) for q in LEVELS]
    }


def task_5(given: Given, final_model: Any) -> dict[str, Any]:
    probes.keras_model(final_model, "final_model")
    import keras  # here, since judging must work without it

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "final.keras"
        try:
            final_model.save(path)
            copy = keras.saving.load_model(path, compile=False)
        except Exception as error:
            raise Mistake(
                "`final_model` can't be saved and loaded. Use Keras's own layers, such as "
                f"Rescaling in place of a Lambda. It raised {probes.summarize(error)}"
            ) from error
    raw = given.wages[given.FEATURES].to_numpy(dtype=float)
    return {
        "model": copy,
        "original": final_model,
        "predicted": probes.predict(copy, "final_model", raw),
        "compiled": [part for part in parts(final_model) if getattr(part, "optimizer", None)],
    }
