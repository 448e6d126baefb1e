"""Judges for sheet 3: normalization."""

from typing import Any

import numpy as np
import pandas as pd

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_03 import stored
from . import keras_answers


def task_1(given: Given, experience_z: Any) -> None:
    years = given.train.experience
    mean, std = years.mean(), years.std()
    expect.match(
        expect.array(expect.in_order(experience_z, years.index), "experience_z", years.shape),
        (years - mean) / std,
        "Subtract the mean of `experience` in `train`, then divide by its standard deviation in "
        "`train`. Keep the rows in order.",
        (years - mean / std, "Only the mean was divided. Add brackets."),
        ((years - mean) / std**2, "Divide by the standard deviation, not the variance."),
        (years / std, "Subtract the mean before you divide."),
        ((mean - years) / std, "The signs are flipped. Subtract the mean from each value."),
    )


def task_2(given: Given, validation_scaled: Any) -> None:
    rows, pilot = given.validation[given.columns], given.pilot[given.columns]

    def scaled_by(source: pd.DataFrame | np.ndarray) -> pd.DataFrame:
        return (rows - source.min()) / (source.max() - source.min())

    if isinstance(validation_scaled, pd.DataFrame):
        validation_scaled = expect.in_order(validation_scaled.T, given.columns).T
    right = scaled_by(pilot)
    expect.match(
        expect.array(
            expect.in_order(validation_scaled, rows.index), "validation_scaled", rows.shape
        ),
        right,
        "For each column: subtract its minimum in `pilot`, and divide by its range in `pilot`.",
        (right.iloc[:, ::-1], "The two columns are in the opposite order to `columns`."),
        (scaled_by(rows), "The minimum and maximum should come from `pilot`, the training rows."),
        (scaled_by(given.train[given.columns]), "In this task the training rows are `pilot`."),
        (scaled_by(pilot.to_numpy()), "Each column needs its own minimum and maximum: `axis=0`."),
        (
            right.clip(0, 1),
            "Don't clip. A value outside 0 to 1 is simply beyond the pilot's range.",
        ),
        ((rows - pilot.min()) / pilot.max(), "Divide by the range: maximum minus minimum."),
    )


def task_3(given: Given, normalizer: Any) -> None:
    expect.that(
        normalizer is not None,
        "`normalizer` is None. `adapt` changes the layer and returns nothing, so make the layer "
        "on one line and adapt it on the next.",
    )
    network = expect.network(normalizer, "normalizer")
    expect.that(
        not any(layer.config.get("invert") for layer in network.layers),
        "With `invert=True` the layer turns z-scores back into years. Leave that out.",
    )
    keras_answers.adapted_on(
        network,
        "normalizer",
        given.train[given.columns],
        "The layer's statistics are not those of the training rows. Adapt it on all of "
        "`train[columns]`, unscaled, with no validation or test rows.",
    )


def task_4(given: Given, results: Any) -> None:
    z, mean, variance = stored()
    std = np.sqrt(variance)
    if isinstance(results[0], np.ndarray) and expect.close(results[0], z * std + mean):
        return
    expect.match(
        expect.array(results[-1], "denormalize(z, mean, variance)", z.shape),
        z * std + mean,
        "Undo the division by each column's standard deviation, then the subtraction of its mean. "
        "Use only the function's three arguments.",
        (z * variance + mean, "The layer stores the variance. Take its square root."),
        ((z + mean) * std, "The order is reversed: multiply first, and add the mean last."),
        ((z - mean) / std, "That normalizes again. Go the other way."),
    )


def task_5(given: Given, graduate_wages: Any) -> None:
    x, y = given.x, given.y
    new = given.graduates[given.columns].to_numpy(dtype=float)

    def z(rows: np.ndarray, source: np.ndarray) -> np.ndarray:
        return (rows - source.mean(axis=0)) / source.std(axis=0)

    predict = given.inherited.predict

    def dollars(rows: np.ndarray) -> np.ndarray:
        return predict(rows) * y.std() + y.mean()

    found = expect.in_order(graduate_wages, given.graduates.index)
    expect.match(
        expect.array(found, "graduate_wages", (len(new),)),
        dollars(z(new, x)),
        "Scale the inputs with the statistics of `x`, predict, and scale back with those of `y`.",
        (predict(z(new, x)), "These are z-scores of the wage. Scale them back to dollars."),
        (predict(z(new, x)) * y.std(), "These are distances from the mean wage. Add it back."),
        (dollars(new), "The model was given raw years. Scale its inputs as in training."),
        (predict(new), "Scale the inputs on the way in, and the predictions on the way out."),
        (
            dollars(z(new, new)),
            "The graduates were scaled by their own statistics, which makes them look average. "
            "Use those of the training rows.",
        ),
    )


def task_6(given: Given, epochs_needed: Any) -> None:
    steps = 52 * given.train.wage.mean() / 0.001
    epochs = steps / np.ceil(len(given.train) / 32)
    expect.match(
        expect.number(epochs_needed, "epochs_needed"),
        epochs,
        "Divide the mean yearly pay by the distance that the bias can move in one epoch, which is "
        "one pass through `train`.",
        (steps, "That is the number of steps. How many steps are there in an epoch?"),
        (epochs / 52, "That is for the weekly wage. Her target is 52 times as large."),
        (steps / len(given.train), "There is one step for each batch of 32, not for each row."),
        (
            epochs * given.train.wage.median() / given.train.wage.mean(),
            "With MSE, the bias heads for the mean and not the median.",
        ),
        rtol=3e-3,
    )
