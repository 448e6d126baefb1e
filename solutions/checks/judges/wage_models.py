"""What several sheets expect of a Keras model that is trained on the training rows of `wages`."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import expect
from tabcourse.checks.given import Given
from tabcourse.checks.networks import Network

from . import keras_answers, training_rows


def other_rows(given: Given) -> dict[str, pd.DataFrame]:
    """The rows of `wages` that get mistaken for the training rows, under their name in a hint."""
    return {
        "the validation rows": given.validation,
        "the test rows": given.test,
        "the training and validation rows together": given.learning,
        "all the rows": given.wages,
    }


def judge_wage_model(
    given: Given, network: Network, name: str, predicted: Any, goal: float
) -> float:
    """The validation RMSE, from predictions for all of `wages`, unless a known slip shows."""
    found = expect.array(predicted, f"{name}.predict(...)", given.wages.wage.shape)
    training_rows.refuse_others(network, name, other_rows(given), target="wage")
    squared = (given.wages.wage - found) ** 2
    rmse = np.sqrt(squared[given.validation.index].mean())
    if rmse >= goal:
        if not network.fits:  # a trained model that is wrapped or compiled again counts no steps
            keras_answers.trained(network, name)
        keras_answers.in_dollars(found, given.wages.wage, name)
    return rmse
