"""Probes for sheet 6: inside training."""

from typing import Any

import numpy as np

from tabcourse.checks import probes
from tabcourse.checks.given import Given

TRIAL = np.array([-4.0, 0.5, 0.25])
RATES = [1.0, 0.00003, 0.0001, 0.003, 0.03, 0.1]


def task_1(given: Given, loss: Any) -> dict[str, Any]:
    return {"result": probes.call(loss, "loss", TRIAL, given.x, given.y)}


def task_2(given: Given, gradient: Any) -> dict[str, Any]:
    return {"result": probes.call(gradient, "gradient", TRIAL, given.x, given.y)}


def task_3(given: Given, mae_gradient: Any) -> dict[str, Any]:
    # The judge can't make `start`, which takes TensorFlow.
    return {"mae_gradient": mae_gradient, "start": given.start}


def task_4(given: Given, descend: Any) -> dict[str, Any]:
    return {"result": probes.call(descend, "descend", given.x, given.y, 0.02, 10)}


def task_5(given: Given, best_rate: Any) -> dict[str, Any]:
    inputs = (given.x, given.log_output)
    return {"results": [probes.call(best_rate, "best_rate", x, given.y, RATES) for x in inputs]}


def task_6(given: Given, network: Any, predicted_cost: Any) -> dict[str, Any]:
    def z_score(value: float) -> float:
        return (value - given.log_output.mean()) / given.log_output.std()

    # After the firms: output 1,000 as it should go in, then two ways that it shouldn't.
    x = np.append(given.x, [z_score(np.log(1000)), np.log(1000), z_score(1000)])
    predicted = probes.predict(network, "network", x.reshape(-1, 1))
    return {"network": network, "predicted": predicted, "cost": predicted_cost}
