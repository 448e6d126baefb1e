"""Keras networks as scikit-learn estimators, trained in one compiled loop."""

from tabcourse.errors import ModelError
from tabcourse.models.estimators import NetworkClassifier, NetworkRegressor

__all__ = ["ModelError", "NetworkClassifier", "NetworkRegressor"]
