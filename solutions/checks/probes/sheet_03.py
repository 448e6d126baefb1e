"""Probes for sheet 3: normalization."""

from contextlib import nullcontext, suppress
from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given
from tabcourse.checks.outcomes import Mistake


def task_3(given: Given, normalizer: Any) -> dict[str, Any]:
    if getattr(normalizer, "input_mean", None) is not None and not normalizer.built:
        # Statistics passed to the constructor take effect only when the layer is built.
        normalizer = type(normalizer).from_config(normalizer.get_config())
        normalizer.build((None, len(given.columns)))
    return {"normalizer": normalizer}


def stored() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Some z-scores, and a mean and a variance for each of their columns."""
    return np.linspace(-2, 3, 40).reshape(20, 2), np.array([40.0, -7.0]), np.array([25.0, 3.0])


def task_4(given: Given, denormalize: Any) -> dict[str, Any]:
    """The statistics may be expected as flat arrays, or as the layer's own tensors."""
    z, *flat = stored()
    tensors = [given.layers.Identity()(row.reshape(1, -1)) for row in flat]
    results = []
    with suppress(Mistake):
        results.append(probes.call(denormalize, "denormalize", z, *tensors))
    with suppress(Mistake) if results else nullcontext():
        results.append(probes.call(denormalize, "denormalize", z, *flat))
    return {"results": results}
