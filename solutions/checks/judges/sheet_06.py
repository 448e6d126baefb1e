"""Judges for sheet 6: inside training."""

from typing import Any

import numpy as np

from tabcourse.checks import expect
from tabcourse.checks.given import Given

from ..probes.sheet_06 import RATES, TRIAL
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
    errors = _errors(TRIAL, given.x, given.y)
    expect.match(
        expect.number(result, "loss(p, x, y)"),
        np.mean(errors**2),
        "Return the mean of the squared errors.",
        (np.sum(errors**2), "That is the sum of the squares. Take their mean."),
        (np.mean(errors) ** 2, "You averaged and then squared. Square each error first."),
        (np.sqrt(np.mean(errors**2)), "That is the RMSE. The loss has no square root."),
    )


def task_2(given: Given, result: Any) -> None:
    right = _gradient(TRIAL, given.x, given.y)
    expect.match(
        expect.array(result, "gradient(p, x, y)", (3,)),
        right,
        "Each slope is twice the mean of the errors times 1, x or x squared.",
        (-right, "The signs are flipped. Here an error is predicted minus actual."),
        (right / 2, "The factor of 2 is missing: the slope of e² is 2e."),
        (
            right * len(given.y),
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
        (total, "The errors were summed. Average them with `tf.reduce_mean`."),
    )


def task_4(given: Given, result: Any) -> None:
    x, y = given.x, given.y
    expect.match(
        expect.array(result, "descend(x, y, learning_rate, steps)", (3,)),
        _descend(x, y, 0.02, 10),
        "At each step, subtract the learning rate times the gradient. Does task 2 pass?",
        (_descend(x, y, -0.02, 10), "The steps go uphill. Subtract the gradient."),
        (_descend(x, y, 0.02, 1), "Only one step was taken. Is `return` inside the loop?"),
        (_descend(x, y, 0.2, 1), "The gradient was computed once. Recompute it at every step."),
        (_descend(x, y, 0.02, 9), "That is one step too few."),
        rtol=1e-3,
    )


def task_5(given: Given, results: Any) -> None:
    for x, result in zip((given.x, given.log_output), results, strict=True):
        found = expect.number(result, "best_rate(x, y, rates)")
        losses = {r: np.mean(_errors(_descend(x, given.y, r, 200), x, given.y) ** 2) for r in RATES}
        expect.that(found in losses, "Return one of the `rates`, not its position or its loss.")
        expect.that(
            np.isfinite(losses[found]),
            "The rate you returned diverges. `min` and `np.argmin` are fooled by `nan`, so leave "
            "those runs out.",
        )
        expect.that(
            losses[found] <= 1.0001 * np.nanmin(list(losses.values())),
            "Another of the rates ends with a lower loss. Use the function's own `x` and `y`, and "
            "compare the losses after 200 steps.",
        )


def task_6(given: Given, network: Any, predicted: Any, cost: Any) -> None:
    sizes = keras_answers.hidden_sizes(network, "network")
    expect.that(sizes == [16, 16], "`network` should have two hidden layers of 16 units.")
    keras_answers.trained(network, "network")
    *fitted, right, unscaled, unlogged = np.ravel(predicted)
    mse = np.mean((expect.array(fitted, "network.predict(...)", given.y.shape) - given.y) ** 2)
    goal = 0.9 * np.mean((np.polyval(np.polyfit(given.x, given.y, 1), given.x) - given.y) ** 2)
    expect.that(
        mse < goal,
        f"The training MSE is {mse:.3f}, and should be under {goal:.3f}. Take more steps, or "
        "try another learning rate.",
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
