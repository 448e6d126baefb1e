"""Judges for sheet 6: inside training."""

from typing import Any

import numpy as np

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_06 import DESCENTS, TRIAL, points, searches
from . import keras_answers


def _powers(x: np.ndarray) -> np.ndarray:
    return np.vander(x, 3, increasing=True)


def _errors(p: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return _powers(x) @ p - y


def _gradient(p: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return 2 * _errors(p, x, y) @ _powers(x) / len(y)


def _descend(x: np.ndarray, y: np.ndarray, rate: float, steps: int) -> np.ndarray:
    p = np.zeros(3)
    for _ in range(steps):
        p = p - rate * _gradient(p, x, y)
    return p


def task_1(given: Given, result: Any) -> None:
    errors = _errors(TRIAL, *points(given))
    expect.match(
        expect.number(result, "loss(p, x, y)"),
        np.mean(errors**2),
        "Return the mean of the squared errors, using only the arguments `p`, `x` and `y`.",
        (np.sum(errors**2), "That is the sum of the squares. Take their mean."),
        (np.mean(errors) ** 2, "You averaged and then squared. Square each error first."),
        (np.abs(errors).mean(), "That is the MAE. Square the errors."),
        (np.sqrt(np.mean(errors**2)), "That is the RMSE. The loss has no square root."),
    )


def task_2(given: Given, result: Any) -> None:
    right = _gradient(TRIAL, *points(given))
    expect.match(
        expect.array(result, "gradient(p, x, y)", (3,)),
        right,
        "Each slope is twice the mean of (error × what that parameter multiplies). Use only the "
        "arguments `p`, `x` and `y`.",
        (-right, "The signs are flipped. Here an error is predicted minus actual."),
        (right / 2, "The factor of 2 is missing: the slope of e² is 2e."),
        (
            right * len(points(given)[1]),
            "You summed over the rows. The loss is a mean, and so is its slope.",
        ),
        (right[::-1], "Give the slopes in the order of `p`, with the constant's first."),
        rtol=1e-3,
    )


def task_3(given: Given, mae_gradient: Any, start: Any) -> None:
    expect.that(
        mae_gradient is not None,
        "`mae_gradient` is None, so the tape saw no link from `start` to the loss. Compute the "
        "loss inside the `with` block, with TensorFlow's functions.",
    )
    total = np.sign(_errors(start, given.x, given.y)) @ _powers(given.x)
    expect.match(
        expect.array(mae_gradient, "mae_gradient", (3,)),
        total / len(given.y),
        "Take the gradient of the mean absolute error with respect to `start`, as it was given.",
        (_gradient(start, given.x, given.y), "That is the gradient of the MSE. Use `tf.abs`."),
        (-total / len(given.y), "The signs are flipped. Give the gradient, not the step."),
        (total, "The errors were summed. Average them with `tf.reduce_mean`."),
    )


def task_4(given: Given, results: Any) -> None:
    x, y = points(given)
    for (rate, steps), result in zip(DESCENTS, results, strict=True):
        expect.match(
            expect.array(result, "descend(x, y, learning_rate, steps)", (3,)),
            _descend(x, y, rate, steps),
            "Start from zeros at every call, and at each step subtract the learning rate times the "
            "gradient. Use all four arguments. Does task 2 pass?",
            (
                _descend(x, y, -rate, steps),
                "The steps go uphill. Subtract the gradient, and see that task 2 passes.",
            ),
            (_descend(x, y, rate, 1), "Only one step counted. Is `return` inside the loop?"),
            (
                _descend(x, y, rate * steps, 1),
                "The gradient never changes. Recompute it at every step, from the latest `p`.",
            ),
            (_descend(x, y, rate, steps - 1), "That is one step too few."),
            (_descend(x, y, rate, steps + 1), "That is one step too many."),
            rtol=1e-3,
        )


def task_5(given: Given, results: Any) -> None:
    for (x, y, rates), result in zip(searches(given), results, strict=True):
        found = np.isclose(rates, expect.number(result, "best_rate(x, y, rates)"), rtol=1e-6)
        expect.that(
            found.any(), "Return a rate from the argument `rates`, not its position or its loss."
        )
        losses = np.array([np.mean(_errors(_descend(x, y, r, 200), x, y) ** 2) for r in rates])
        expect.that(
            np.isfinite(losses[found]).all(),
            "The rate you returned diverges. `min` and `np.argmin` are fooled by `nan`, so leave "
            "those runs out.",
        )
        expect.that(
            found[np.nanargmin(losses)],
            "Another of the rates ends with a lower loss. Use the function's own `x` and `y`, and "
            "compare the losses after 200 steps. Do tasks 1 and 4 pass?",
        )


def task_6(given: Given, network: Any, predicted: Any, cost: Any, fit: Any) -> None:
    network = expect.network(network, "network")
    bends = {activation for _, activation in network.dense[:-1]}
    expect.that(
        bends <= {"relu", "custom", "linear"},  # "custom" may be TensorFlow's own ReLU
        "The hidden layers of `network` should use the plain ReLU activation.",
    )
    sizes = keras_answers.hidden_sizes(network, "network")
    expect.that(sizes == [16, 16], "`network` should have two hidden layers of 16 units.")
    expect.that(
        not (fit or network.fits),
        "`fit` hides the loop. Build `network` afresh, and use `train_on_batch`.",
    )
    expect.that(network.loss, "Compile `network`, and train it with `train_on_batch`.")
    if not keras_answers.biases_moved(network):  # compiling again forgets the loop's steps
        keras_answers.trained(network, "network")
    *fitted, right, unscaled, unlogged = np.ravel(predicted)
    mse = np.mean((expect.array(fitted, "network.predict(...)", given.y.shape) - given.y) ** 2)
    goal = 0.9 * np.mean((np.polyval(np.polyfit(given.x, given.y, 1), given.x) - given.y) ** 2)
    expect.that(
        mse < goal,
        f"The training MSE is {mse:.3f}, and should be under {goal:.3f}. See that it learns `y` "
        "from `x`. Take more steps, or try another learning rate.",
    )
    expect.match(
        expect.number(cost, "predicted_cost"),
        1000 * np.exp(right),
        "Going in: logarithm, then z-score. Coming out: `np.exp`, then times the output.",
        (right, "That is the log of the unit cost. Undo the logarithm, then the division."),
        (1000 * right, "The network predicts a logarithm. Undo it with `np.exp`, then multiply."),
        (np.exp(right), "That is the cost of one unit. The firm makes 1,000."),
        (1000 * np.exp(unscaled), "The network expects the z-score of log output."),
        (1000 * np.exp(unlogged), "Take the logarithm of the output before the z-score."),
        rtol=1e-3,
    )
