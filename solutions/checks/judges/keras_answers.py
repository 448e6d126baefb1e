"""What several sheets of Part I expect of a student's Keras model."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tabcourse.checks import expect
from tabcourse.checks.networks import Network


def statistics(network: Network, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The means and standard deviations of a model's one adapted Normalization layer."""
    found = network.of_kind("Normalization")
    expect.that(len(found) == 1, f"`{name}` should have one `Normalization` layer.")
    weights = found[0].weights
    expect.that(
        weights and (np.any(weights[0] != 0) or np.any(weights[1] != 1)),
        f"The normalizer of `{name}` was never adapted, so it changes nothing. Call `adapt`.",
    )
    return weights[0], np.sqrt(weights[1])


def adapted_on(network: Network, name: str, rows: ArrayLike, otherwise: str) -> None:
    """Fail unless the normalizer holds the statistics of each column of `rows`."""
    mean, std = statistics(network, name)
    values = np.asarray(rows, dtype=float)
    expect.that(
        values.shape[1] == 1 or not expect.close(mean, values.mean(), rtol=0.05),
        "The normalizer has one mean for all the columns. Leave out `axis=None`.",
    )
    expect.that(
        mean.size == values.shape[1],
        f"The normalizer of `{name}` holds {mean.size} mean(s), for {values.shape[1]} column(s). "
        f"Leave `axis` at its default. {otherwise}",
    )
    # pandas divides by n - 1, which shows when there are few rows.
    ddof = int(expect.close(std, values.std(axis=0, ddof=1), rtol=1e-5))
    right = np.array([values.mean(axis=0), values.std(axis=0, ddof=ddof)])
    expect.match(
        [mean, std],
        right,
        otherwise,
        (right[:, ::-1], "The normalizer has the columns in the opposite order."),
        rtol=3e-4,
    )


def one_neuron(model: Any, name: str, inputs: int) -> Network:
    """A model whose only Dense layer is one plain neuron on this many inputs."""
    network = expect.network(model, name)
    expect.that(
        [units for units, _ in network.dense] == [1],
        f"`{name}` should have one `Dense` layer, with one unit.",
    )
    plain_output(network, name)
    weights = network.of_kind("Dense")[0].weights
    expect.that(weights, f"`{name}` has no weights yet. Start it with `keras.Input`.")
    expect.that(len(weights) == 2, f"The neuron of `{name}` needs its bias.")
    expect.that(
        len(weights[0]) == inputs,
        f"`{name}` takes {len(weights[0])} column(s), and should take {inputs}.",
    )
    return network


def plain_output(network: Network, name: str) -> None:
    units, activation = network.dense[-1]
    expect.that(units == 1, f"The last `Dense` layer of `{name}` should have one unit.")
    expect.that(
        activation == "linear",
        f"The output neuron of `{name}` has a {activation} activation, which limits what it can "
        "predict. For a regression, give it none.",
    )


def hidden_sizes(model: Any, name: str) -> list[int]:
    """The sizes of a regression model's hidden layers, each of which needs an activation."""
    network = expect.network(model, name)
    expect.that(len(network.dense) > 1, f"`{name}` has no hidden layer, so it is a line.")
    plain_output(network, name)
    activations = {activation for _, activation in network.dense[:-1]}
    expect.that(
        "linear" not in activations,
        f"A hidden layer of `{name}` has no activation, so it can't bend. Give it a ReLU.",
    )
    return [units for units, _ in network.dense[:-1]]


def biases_moved(network: Network) -> bool:
    return any(bias.any() for layer in network.of_kind("Dense") for bias in layer.weights[1:])


def trained(network: Network, name: str) -> None:
    """Fail unless the model shows training. Once wrapped or compiled again, it counts no steps."""
    # Only a `fit` on arrays is noted, so behind a later layer a bias that has moved must do.
    wrapped = network.layers[-1].kind != "Dense" and biases_moved(network)
    expect.that(
        network.steps or network.fits or wrapped,
        f"`{name}` hasn't been trained since it was built or compiled.",
    )


def in_dollars(predicted: Any, wages: ArrayLike, name: str) -> np.ndarray:
    """Flat predictions for these wages, which must be of about their size."""
    actual = np.asarray(wages)
    found = expect.array(predicted, f"{name}.predict(...)", actual.shape)
    expect.that(
        abs(found.mean() - actual.mean()) < 0.5 * actual.mean(),
        f"`{name}` predicts {found.mean():,.1f} on average, for wages of {actual.mean():,.0f}. "
        "Either its output isn't scaled to dollars, or it had too few steps to get there.",
    )
    return found
