"""Judges for sheet 7: hidden layers."""

from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error, root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_07 import YEARS
from . import keras_answers


def task_1(given: Given, result: Any) -> None:
    wage = expect.array(result, "career(years)", YEARS.shape)
    slopes = np.diff(wage) / np.diff(YEARS)
    expect.that(expect.close(wage[0], 250), f"The wage starts at {wage[0]:g}, not at 250.")
    for start, end, wanted in [(0, 18, 28), (18, 35, 0), (35, 60, -15)]:
        found = slopes[2 * start : 2 * end]
        expect.that(
            np.allclose(found, wanted),
            f"From year {start} to year {end} your wage changes by {found.mean():.1f} a year, and "
            f"should change by {wanted}. A hinge adds its weight to the slope from its bend on.",
        )


def task_2(given: Given, built: Any) -> None:
    name = "build(hidden)"
    sizes = keras_answers.hidden_sizes(built, name)
    expect.that(sizes == [5, 3], f"`build([5, 3])` gave hidden layers of sizes {sizes}.")
    keras_answers.adapted_on(built, name, given.x_train, "Adapt on `x_train`.")
    expect.that(built.loss == "mean_squared_error", 'Compile the model with `loss="mse"`.')
    wages, last = given.y_train, built.layers[-1]
    expect.that(
        last.kind == "Rescaling",
        "End the model with a `Rescaling` layer, so that it starts near the size of a wage.",
    )
    expect.match(
        [last.config["scale"], last.config["offset"]],
        [wages.std(), wages.mean()],
        "Rescale by the standard deviation of `y_train`, with its mean as the offset.",
        ([wages.mean(), wages.std()], "The scale and the offset of `Rescaling` are swapped."),
        rtol=1e-3,
    )


def _one_hidden_layer(model: Any) -> None:
    sizes = keras_answers.hidden_sizes(model, "model")
    expect.that(len(sizes) == 1, "`model` should have one hidden layer.")
    keras_answers.trained(model, "model")


def task_3(given: Given, model: Any, predicted: Any) -> None:
    _one_hidden_layer(model)
    wages = given.y_validation
    rmse = root_mean_squared_error(wages, keras_answers.in_dollars(predicted, wages, "model"))
    spline = make_pipeline(SplineTransformer(n_knots=5, knots="quantile"), LinearRegression())
    spline.fit(given.x_train, given.y_train)
    goal = root_mean_squared_error(wages, spline.predict(given.x_validation))
    expect.that(
        rmse < 1.01 * goal,
        f"Your validation RMSE is {rmse:.1f} and the spline's is {goal:.1f}. If the learning "
        "curve is still falling, train for longer. If it is jumpy, use larger batches. If it is "
        "flat, add units.",
    )


def task_4(given: Given, model: Any, bends: Any) -> None:
    _one_hidden_layer(model)
    mean, std = keras_answers.statistics(model, "model")
    w, b = model.of_kind("Dense")[0].weights
    z = np.sort(-b / w.ravel())
    expect.match(
        np.sort(expect.array(bends, "bends", z.shape)),
        z * std + mean,
        "Solve w × z + b = 0 for each unit of the hidden layer, then turn z into years.",
        (z, "Those are z-scores. Turn them into years with the normalizer's statistics."),
        (np.sort(-z) * std + mean, "A sign is lost: w × z + b = 0 gives z = −b / w."),
        (z * std**2 + mean, "The layer stores the variance. Take its square root."),
        rtol=1e-3,
    )


def task_5(given: Given, model: Any, history: Any, predicted: Any) -> None:
    sizes = keras_answers.hidden_sizes(model, "stopped_model")
    expect.that(sizes == [64, 64], "`stopped_model` should have two hidden layers of 64 units.")
    logs = expect.history(history, "stopped_history")
    expect.that("val_loss" in logs, "No validation rows were scored. Pass `validation_data`.")
    losses, wages = logs["val_loss"], given.y_validation
    waited = len(losses) - 1 - losses.argmin()
    expect.that(
        waited == 10 or (len(losses) == 300 and waited < 10),
        f"Training ended {waited} epoch{'' if waited == 1 else 's'} after its best validation "
        "loss, and should end 10 after. "
        "Pass an `EarlyStopping` callback with that `patience`, and allow 300 epochs.",
    )
    expect.that(
        model.steps == 10 * len(losses),
        "Train a fresh model on `x_few` and `y_few`, in batches of 4.",
    )
    expect.match(
        mean_squared_error(wages, expect.array(predicted, "stopped_model.predict", wages.shape)),
        losses.min(),
        "The model's validation MSE isn't the history's best. Use MSE as the loss, and all the "
        "validation rows as `validation_data`.",
        (losses[-1], "The model has its last epoch's weights. Set `restore_best_weights=True`."),
    )
