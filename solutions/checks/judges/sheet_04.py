"""Judges for sheet 4: one neuron is a line."""

import math
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_04 import GRID, YEARS, both_columns, trials
from . import keras_answers, training_rows
from .wage_models import other_rows


def _is_finished(given: Given, inputs: np.ndarray, name: str, predicted: Any) -> None:
    """Fail unless the training MAE is within 1% of the best that a line can do."""
    wages = given.y_train
    x = np.column_stack([np.ones(len(wages)), inputs])
    start = np.linalg.lstsq(x, wages)[0]
    best = minimize(lambda p: np.abs(wages - x @ p).mean(), start, method="Nelder-Mead").fun
    mae = np.abs(wages - expect.array(predicted, f"{name}.predict(...)", wages.shape)).mean()
    short = np.median(predicted) < 0.9 * np.median(wages)
    expect.that(
        mae < 1.01 * best,
        f"The training MAE of `{name}` is {mae:.0f}, and one neuron can reach {best:.0f}. "
        + (
            "Its predictions are too low. If its target is the wage in dollars, the bias ran out "
            "of steps. Raise the learning rate."
            if short
            else "Check that it learns wages by MAE from the right columns, in the right order. "
            "If its learning curve is jumpy, lower the learning rate; if it is still falling, "
            "raise it."
        ),
    )


def task_1(given: Given, built: Any) -> None:
    name = "build_line(x)"
    for model, x in zip(built, trials(given), strict=True):
        network = keras_answers.one_neuron(model, name, inputs=x.shape[1])
        keras_answers.adapted_on(network, name, x, "Adapt a new normalizer on the argument, `x`.")
        kinds = [layer.kind for layer in network.layers]
        expect.that(
            kinds.index("Normalization") < kinds.index("Dense"),
            "Put the normalizer before the neuron.",
        )
        expect.that(network.optimizer is None, "Return the model uncompiled. Task 2 compiles it.")


def task_2(given: Given, model: Any, history: Any, predicted: Any, batches: Any) -> None:
    network = keras_answers.one_neuron(model, "model", inputs=1)
    logs = expect.history(history, "history")
    keras_answers.adapted_on(network, "model", given.x_train, "Build `model` for `x_train`.")
    expect.that(network.loss == "mean_absolute_error", 'Compile `model` with `loss="mae"`.')
    expect.that(network.optimizer == "Adam", "Use the Adam optimizer.")
    expect.that(
        {"mse", "mean_squared_error"} & {key.lower() for key in logs},
        'Record MSE: `metrics=["mse"]`.',
    )
    expect.that("val_loss" in logs, "No validation rows were scored. Pass `validation_data`.")
    epochs = len(logs["loss"])
    expect.that(epochs <= 15, "Use 15 epochs at most, and a larger learning rate.")
    keras_answers.trained(network, "model")
    # A last, smaller batch may be dropped, and the epochs may be spread over several fits.
    sizes = [len(given.train) // 256, math.ceil(len(given.train) / 256)]
    wrong_epoch = (
        f"An epoch should be {sizes[1]} steps: all of `x_train` and no other rows, with "
        "`batch_size=256`. `validation_split` holds some back, so use `validation_data`."
    )
    expect.that(batches in (None, *sizes), wrong_epoch)
    expect.that(
        network.steps <= 15 * sizes[1],
        f"`model` took {network.steps:,} steps, too many for 15 epochs in batches of 256. Set "
        "`batch_size`, and build the model afresh before you fit again.",
    )
    expect.that(
        batches
        or not network.steps  # compiled again, so the count is lost
        or any(network.steps in range(epochs * size, 16 * size, size) for size in sizes),
        wrong_epoch,
    )
    training_rows.refuse_others(network, "model", other_rows(given), target="wage")
    _is_finished(given, given.x_train, "model", predicted)
    line = np.polyfit(given.train.education, np.ravel(predicted), deg=1)
    mae = (given.validation.wage - np.polyval(line, given.validation.education)).abs().mean()
    expect.that(
        np.isclose(logs["val_loss"], mae, rtol=2e-5).any(),
        "`history` doesn't hold this model's MAE on the validation rows. Pass those rows as "
        "`validation_data`, and keep what this model's last `fit` returns.",
    )


def task_3(given: Given, answer: Any, line: Any) -> None:
    expect.that(
        expect.numbers(answer, "grid_predictions").size != 18,
        "That is 18 predictions, and 0 to 18 makes 19. Start at 0, and remember that `np.arange` "
        "stops before its end value.",
    )
    line = expect.array(line, "model.predict(...)", (19,))
    z = (GRID.ravel() - given.train.education.mean()) / given.train.education.std()
    expect.match(
        expect.array(answer, "grid_predictions", (19,)),
        line,
        "These aren't what `model` predicts for 0 to 18 years, in that order. If you retrained it, "
        "rerun this task.",
        (line[0] + (line[1] - line[0]) * z, "The years were normalized twice. Pass raw years."),
        rtol=1e-3,
    )


def task_4(given: Given, answer: Any, line: Any) -> None:
    line = expect.array(line, "model.predict(...)", (19,))

    def errors(rows: pd.DataFrame) -> pd.Series:
        return rows.wage - line[rows.education]

    validation = given.validation
    each_against_all = np.abs(validation.wage.to_numpy() - line.reshape(-1, 1)).mean(axis=1)
    expect.match(
        expect.number(answer, "validation_mae"),
        errors(validation).abs().mean(),
        "Average the absolute errors of `model` on the validation rows. If you retrained it, "
        "rerun this task.",
        (
            each_against_all[validation.education].mean(),
            "Shapes (n,) and (n, 1) were broadcast, so every man was compared with every "
            "prediction. Flatten the predictions with `.ravel()`.",
        ),
        (errors(given.train).abs().mean(), "That is the MAE on the training rows."),
        (errors(given.test).abs().mean(), "That is the MAE on the test rows."),
        *(
            (sign * errors(validation).mean(), "Errors are cancelling. Take `np.abs` first.")
            for sign in (1, -1)
        ),
    )


def task_5(given: Given, model: Any, results: Any, line: Any) -> None:
    network = keras_answers.one_neuron(model, "model", inputs=1)
    mean, std = keras_answers.statistics(network, "model")
    w, b = (weights.item() for weights in network.of_kind("Dense")[0].weights)
    years = np.array(YEARS)
    expect.match(
        [expect.number(result, "by_hand(years)") for result in results],
        np.interp(years, GRID.ravel(), expect.array(line, "model.predict(...)", (19,))),
        "Turn the years into a z-score, multiply by the weight, and add the bias.",
        (w * years + b, "The neuron doesn't see years. Apply the normalizer's statistics first."),
        (w * (years - mean) / std**2 + b, "The layer stores the variance. Take its square root."),
        (
            b * (years - mean) / std + w,
            "`get_weights()` gives the kernel first and the bias second.",
        ),
    )


def task_6(given: Given, model: Any, raw: Any, scaled: Any) -> None:
    network = keras_answers.one_neuron(model, "better_model", 2)
    keras_answers.trained(network, "better_model")
    normalizers = network.of_kind("Normalization")
    for layer, rows in product(normalizers, ("validation", "test", "learning", "wages")):
        x = both_columns(getattr(given, rows))
        expect.that(
            not expect.close(layer.weights, [x.mean(axis=0), x.var(axis=0)]),
            f"`better_model` was built for the rows of `{rows}`. Build and train it on `train`.",
        )
    training_rows.refuse_others(network, "better_model", other_rows(given), target="wage")
    # A model with no normalizer may have been trained on z-scores made by hand.
    tried = [raw] if normalizers else [raw, scaled]
    predicted = min(tried, key=lambda found: np.abs(np.ravel(found) - given.y_train).mean())
    _is_finished(given, both_columns(given.train), "better_model", predicted)
