"""What is inside a student's Keras model."""

from typing import Any


def parts(model: Any) -> list[Any]:
    """A model, then every model and layer inside it, in order."""
    return [model, *(part for layer in getattr(model, "layers", []) for part in parts(layer))]
