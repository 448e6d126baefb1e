import keras
import matplotlib.pyplot as plt
import numpy as np
import pytest
from keras import layers

from tabcourse import plots


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def captions(model):
    return [text.get_text() for text in plots.network(model).texts if text.get_text() != "⋮"]


def test_a_chain_is_drawn_layer_by_layer():
    model = keras.Sequential(
        [keras.Input((3,)), layers.Dense(64, "relu"), layers.Dropout(0.1), layers.Dense(1)]
    )
    assert captions(model) == ["Input\n3", "Dense\n64, relu", "Dropout\n64", "Dense\n1"]


def test_branches_shared_layers_and_operations_are_drawn():
    a, b = keras.Input((2,), name="a"), keras.Input((2,), name="b")
    shared = layers.Dense(2)
    model = keras.Model([a, b], [shared(a) + shared(b) + a, layers.Dense(1)(b)])
    expected = ["a", "b", "Dense\n2", "Dense\n2", "Dense\n1", "Add\n2", "Add\n2"]
    assert sorted(captions(model)) == sorted(expected)


def test_drawing_does_not_call_the_layers():
    class Counted(layers.Dense):
        calls = 0

        def __call__(self, *args, **kwargs):
            Counted.calls += 1
            return super().__call__(*args, **kwargs)

    table = keras.Input((4,))
    left, right = keras.ops.split(Counted(6)(table), 2, axis=1)
    model = keras.Model(table, left * right)
    assert captions(model) == ["Input\n4", "Counted\n6", "Split\n3", "Multiply\n3"]
    assert Counted.calls == 1


def test_a_model_without_an_input_is_explained():
    with pytest.raises(ValueError, match="keras.Input"):
        plots.network(keras.Sequential([layers.Dense(1)]))


def test_learning_curves_count_epochs_from_one():
    lines = plots.learning_curve({"loss": [3, 2], "val_loss": [4, 5]}).lines
    assert [line.get_xydata().tolist() for line in lines] == [[[1, 3], [2, 2]], [[1, 4], [2, 5]]]
    with pytest.raises(ValueError, match="Choose from: loss"):
        plots.learning_curve({"loss": [1]}, "mae")


def test_binned_means_are_the_means_of_the_groups():
    ax = plots.binned_means(np.arange(4).reshape(-1, 1), [0, 2, 10, 20], bins=2)
    assert ax.lines[0].get_xydata().tolist() == [[0.5, 1], [2.5, 15]]
