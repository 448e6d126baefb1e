"""Judges for sheet 7: hidden layers."""

from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error, root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer

from tabcourse.checks import expect
from tabcourse.checks.given import Given
from tabcourse.checks.networks import Network

from ..probes.sheet_07 import SHAPES, SPAN, YEARS
from . import keras_answers, training_rows
from .wage_models import judge_wage_model, other_rows


def task_1(given: Given, result: Any) -> None:
    wage = expect.array(result, "career(years)", YEARS.shape)
    slopes = np.diff(wage) / np.diff(YEARS)
    expect.that(expect.close(wage[0], 250), f"The wage starts at {wage[0]:g}, not at 250.")
    for start, end, wanted in [(0, 18, 28), (18, 35, 0), (35, 60, -15)]:
        found = slopes[(YEARS[:-1] >= start) & (YEARS[:-1] < end)]
        expect.that(
            np.allclose(found, wanted, atol=0.01),
            f"From year {start} to year {end} your wage changes by {found.mean():.1f} a year on "
            f"average, and should change by {wanted} in every year. A hinge adds its weight to "
            "the slope from its bend on.",
        )


def _scaling(start: Any, name: str) -> tuple[float, float]:
    """The mean and standard deviation by which a model normalizes years."""
    first, last = expect.array(start, f"the input of the hidden layer of {name}", (2,))
    expect.that(last != first, f"Start `{name}` with a `Normalization` layer, adapted on years.")
    std = SPAN / (last - first)
    return -first * std, std


def task_2(given: Given, models: Any, start: Any, end: Any) -> None:
    name = "build(hidden)"
    for wanted, model in zip(SHAPES, models, strict=True):
        sizes = keras_answers.hidden_sizes(model, name)
        expect.that(sizes == wanted, f"`build({wanted})` gave hidden layers of sizes {sizes}.")
        expect.that(
            all(activation == "relu" for _, activation in model.dense[:-1]),
            "Give every hidden layer a ReLU.",
        )
        expect.that(model.loss == "mean_squared_error", 'Compile the model with `loss="mse"`.')
        expect.that(model.optimizer == "Adam", "Compile the model with the Adam optimizer.")
    expect.match(
        _scaling(start, name),
        [given.x_train.mean(), given.x_train.std()],
        "The years aren't normalized as the training rows would have it. Adapt on `x_train`.",
        (
            [0, 1],
            "The years aren't normalized. Start with a `Normalization` layer, and `adapt` it.",
        ),
        rtol=3e-4,
    )
    offset, above = expect.array(end, f"the output of {name}", (2,))
    std, mean = given.y_train.std(), given.y_train.mean()
    expect.match(
        [above - offset, offset],
        [std, mean],
        "Rescale by the standard deviation of `y_train`, with its mean as the offset.",
        ([1, 0], "End the model with a `Rescaling` layer, so that it starts near a wage's size."),
        ([mean, std], "The scale and the offset of `Rescaling` are swapped."),
        ([1 / std, -mean / std], "That turns dollars into z-scores. Go the other way."),
        rtol=3e-4,
    )


def _one_hidden_layer(model: Any) -> None:
    sizes = keras_answers.hidden_sizes(model, "model")
    expect.that(len(sizes) == 1, "`model` should have one hidden layer.")


def task_3(given: Given, model: Any, predicted: Any) -> None:
    _one_hidden_layer(model)
    spline = make_pipeline(SplineTransformer(n_knots=5, knots="quantile"), LinearRegression())
    spline.fit(given.x_train, given.y_train)
    rival = root_mean_squared_error(given.y_validation, spline.predict(given.x_validation))
    rmse = judge_wage_model(given, model, "model", predicted, 1.01 * rival)
    expect.that(
        rmse < 1.01 * rival,
        f"Your validation RMSE is {rmse:.1f} and the spline's is {rival:.1f}. Train on all of "
        "`x_train`, with MSE. If the learning curve is still falling, train for longer. If it is "
        "jumpy, use larger batches. If it is flat, add units.",
    )


def task_4(given: Given, model: Any, start: Any, bends: Any) -> None:
    _one_hidden_layer(model)
    mean, std = _scaling(start, "model")
    w, *biases = model.of_kind("Dense")[0].weights
    b = biases[0] if biases else np.zeros(w.size)
    expect.that(b.any() or not biases, "`model` hasn't been trained. Finish task 3 first.")
    z = np.sort(-b / w.ravel())
    expect.match(
        np.sort(expect.array(bends, "bends", z.shape)),
        z * std + mean,
        "Solve w × z + b = 0 for each unit of the hidden layer, then turn z into years. If you "
        "have trained `model` again, work `bends` out again too.",
        (z, "Those are z-scores. Turn them into years with the normalizer's statistics."),
        (np.sort(-z) * std + mean, "A sign is lost. Solve w × z + b = 0 again."),
        (z * std**2 + mean, "The layer stores the variance. Take its square root."),
        (z * std, "Those are years from the mean. The normalizer subtracts as well as divides."),
        rtol=1e-3,
    )


def _judge_few(given: Given, network: Network) -> None:
    few = len(given.y_few)
    expect.that(
        all(fit["rows"] == few for fit in network.fits),
        f"`stopped_model` should learn from exactly the {few} rows of `x_few` and `y_few`. Train a "
        "fresh one, and pass the validation rows as `validation_data`.",
    )
    if training_rows.was_handed(network, given.y_few):
        return
    for rows in (given.train, *other_rows(given).values()):
        for wages in (rows.wage.head(few), rows.wage.tail(few)):
            expect.that(
                not training_rows.was_handed(network, wages),
                f"`stopped_model` was trained on {few} other men. Use `x_few` and `y_few`.",
            )


def task_5(given: Given, model: Any, history: Any, predicted: Any) -> None:
    sizes = keras_answers.hidden_sizes(model, "stopped_model")
    expect.that(sizes == [64, 64], "`stopped_model` should have two hidden layers of 64 units.")
    logs = expect.history(history, "stopped_history")
    expect.that("val_loss" in logs, "No validation rows were scored. Pass `validation_data`.")
    losses, wages = logs["val_loss"], given.y_validation
    epochs, waited = len(losses), len(losses) - 1 - losses.argmin()
    expect.that(
        waited == 10 or (epochs == 300 and waited < 10),
        f"Training ended {waited} epoch{'' if waited == 1 else 's'} after its best validation "
        "loss, and should end 10 after. Pass an `EarlyStopping` callback with that `patience` "
        "that watches the validation loss, and allow 300 epochs.",
    )
    _judge_few(given, model)
    # A model saved at its best epoch and loaded again has counted only the steps up to there, and
    # one that is wrapped or compiled again has counted none.
    expect.that(
        model.steps in (0, 10 * epochs, 10 * (epochs - waited)),
        "Train a fresh model on all of `x_few` and `y_few`, in batches of 4, and pass the "
        "validation rows as `validation_data`.",
    )
    expect.match(
        mean_squared_error(wages, expect.array(predicted, "stopped_model.predict", wages.shape)),
        losses.min(),
        "The model's validation MSE isn't the history's best. Use MSE as the loss, and all the "
        "validation rows as `validation_data`.",
        (losses[-1], "The model has its last epoch's weights. Set `restore_best_weights=True`."),
    )
