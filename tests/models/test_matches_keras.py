"""From the same weights and batches, the estimator ends where plain Keras does."""

from functools import partial

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers, ops
from models.builds import (
    SEED,
    WEIGHTS,
    Tweedie,
    X,
    Y,
    assert_same,
    dense,
    embedding_and_offset,
    estimator,
    plain_fit,
    positive,
    stack,
)
from sklearn.model_selection import train_test_split

from tabcourse.models import NetworkClassifier, layout, loop


def across_rows(y_true, y_pred):
    """Mixes the rows of a batch, so that a single spare row would show."""
    errors = y_true - y_pred
    return ops.mean(ops.square(errors[1:] - errors[:-1])) + ops.square(errors[-1, 0])


def worst_row(y_true, y_pred):
    return ops.max(ops.square(y_true - y_pred))


def attention(n_features):
    table = keras.Input((n_features,))
    tokens = layers.Dense(3)(layers.Reshape((n_features, 1))(table))
    mixed = layers.MultiHeadAttention(1, 3, use_bias=False)(tokens, tokens)
    model = keras.Model(table, layers.Dense(1)(layers.Flatten()(mixed)))
    model.compile("sgd", "mse")
    return model


class Subclassed(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden, self.last = dense(), layers.Dense(1)

    def call(self, x):
        return self.last(self.hidden(x))[:, 0]


class HalfSteps(Subclassed):
    def train_step(self, data):
        return super().train_step((data[0], data[1] / 2))


def compiled(model_class):
    def build(n_features):
        model = model_class()
        model.compile("adam", "mse")
        return model

    return build


def doubled(values):
    return tf.ensure_shape(tf.numpy_function(lambda v: 2 * v, [values], tf.float32), values.shape)


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["unweighted", "weighted"])
@pytest.mark.parametrize("optimizer", ["adam", "sgd"])
def test_with_batch_normalization_and_a_short_last_batch(optimizer, weights):
    # A bias straight before batch normalization has no gradient, and Adam would amplify rounding.
    build = stack(lambda: dense(use_bias=False), layers.BatchNormalization, optimizer=optimizer)
    fitted = estimator(build).fit(X, Y, sample_weight=weights)
    assert fitted.fallback_reason_ is None
    assert_same(fitted, *plain_fit(build, X, Y[:, None], sample_weight=weights))


COMPILED = {
    "penalties": stack(lambda: dense(kernel_regularizer="l2", activity_regularizer="l1")),
    "constraint": stack(lambda: dense(kernel_constraint=keras.constraints.MaxNorm(0.5))),
    "frozen layer": stack(lambda: dense(trainable=False), dense),
    "smooth layers": stack(
        lambda: layers.Dense(5, "silu"), layers.LayerNormalization, lambda: layers.Dense(4, "gelu")
    ),
    "schedule and decay": stack(
        optimizer=lambda: keras.optimizers.AdamW(
            keras.optimizers.schedules.CosineDecay(0.0, 15, warmup_target=0.05, warmup_steps=5),
            weight_decay=0.5,
        )
    ),
    "clipping and accumulation": stack(
        optimizer=lambda: keras.optimizers.Nadam(0.01, clipnorm=0.1, gradient_accumulation_steps=2)
    ),
    **{
        name: stack(optimizer=partial(getattr(keras.optimizers, name), 0.02))
        for name in ["Adadelta", "Adafactor", "Adagrad", "Adamax", "Ftrl", "Lion", "RMSprop"]
    },
    **{
        f"embedding, {name}": partial(embedding_and_offset, optimizer=name)
        for name in ["Adadelta", "Adagrad", "Adamax", "Ftrl", "Lion", "Nadam", "RMSprop", "SGD"]
    },
    **{
        f"embedding, {option}": partial(embedding_and_offset, **{option: 0.05})
        for option in ["clipnorm", "clipvalue", "global_clipnorm", "weight_decay"]
    },
    "custom loss": stack(loss=Tweedie(), output=positive),
    "summed loss": stack(loss=keras.losses.Huber(reduction="sum"), optimizer="sgd"),
    "loss across rows": stack(loss=across_rows, optimizer="sgd"),
    "loss of the worst row": stack(loss=worst_row, optimizer="sgd"),
    "embedding and offset": embedding_and_offset,
    "attention": attention,
    "subclassed": compiled(Subclassed),
}


@pytest.mark.parametrize("name", COMPILED)
def test_compiled_loop(name):
    fitted = estimator(COMPILED[name]).fit(X, Y)
    assert fitted.fallback_reason_ is None
    assert_same(fitted, *plain_fit(COMPILED[name], X, Y[:, None]))

    loops = set(loop._compiled)
    estimator(COMPILED[name], random_state=SEED + 1).fit(X[:-1], Y[:-1])
    assert set(loop._compiled) == loops, "the next fold was compiled anew"


@pytest.mark.parametrize(("n_rows", "batch_size"), [(41, 8), (40, 8), (43, 1000), (5, 1)])
def test_last_batch_of_one_row_of_all_rows_or_absent(n_rows, batch_size):
    x, y, weights = X[:n_rows], Y[:n_rows], WEIGHTS[:n_rows]
    fitted = estimator(embedding_and_offset, batch_size=batch_size).fit(x, y, weights)
    assert fitted.fallback_reason_ is None
    expected = plain_fit(embedding_and_offset, x, y, batch_size=batch_size, sample_weight=weights)
    assert_same(fitted, *expected)


def test_a_table_of_860_000_rows():
    x, y = np.tile(X, (20_000, 1)), np.tile(Y, 20_000)
    options = {"epochs": 2, "batch_size": 2**15}
    fitted = estimator(stack(), **options).fit(x, y)
    assert fitted.fallback_reason_ is None
    assert len(x) * fitted.model_.count_params() > layout.LONG_EPOCH
    assert_same(fitted, *plain_fit(stack(), x, y, **options))


@pytest.fixture
def large_table(monkeypatch):
    """Rows that are treated as a long epoch's: the last batch is taken outside XLA."""
    monkeypatch.setattr(layout, "LONG_EPOCH", 1000)
    generator = np.random.default_rng(1)
    picked = generator.integers(len(X), size=12_000)
    return X[picked], Y[picked], generator.uniform(0.1, 3, len(picked)).astype("float32")


@pytest.mark.parametrize(
    "batch_size",
    [2048, 1000, 8999, 4000, 20_000],
    ids=["rows left over", "none", "one", "no full validation batch", "no full batch"],
)
@pytest.mark.parametrize(
    "build",
    [stack(lambda: dense(use_bias=False), layers.BatchNormalization), embedding_and_offset],
    ids=["batch normalization", "embedding"],
)
def test_a_large_table_with_weights_and_validation_rows(build, batch_size, large_table):
    x, y, weights = large_table
    fitted = estimator(build, batch_size=batch_size, validation_fraction=0.25).fit(x, y, weights)
    assert fitted.fallback_reason_ is None
    train, held = map(np.sort, train_test_split(range(len(x)), test_size=0.25, random_state=SEED))
    options = {"sample_weight": weights[train], "batch_size": batch_size}
    options["validation_data"] = (x[held], y[held, None], weights[held])
    assert_same(fitted, *plain_fit(build, x[train], y[train, None], **options))


def test_a_large_table_is_shuffled_as_on_the_plain_route(large_table):
    x, y, _ = large_table
    options = {"shuffle": True, "batch_size": 5000}
    fast = estimator(stack(), **options).fit(x, y)
    plain = estimator(stack(), callbacks=[keras.callbacks.Callback()], **options).fit(x, y)
    assert fast.fallback_reason_ is None
    assert_same(fast, plain.model_, plain.history_)


def test_dropout_draws_afresh_for_every_batch_of_a_large_table(large_table):
    x, y, _ = large_table
    build = stack(dense, lambda: layers.Dropout(0.3))
    first, second = (estimator(build, batch_size=5000).fit(x, y) for _ in range(2))
    assert first.fallback_reason_ is None
    assert (first.predict(X) == second.predict(X)).all()
    plain, _ = plain_fit(build, x, y, batch_size=5000)
    np.testing.assert_array_equal(
        first.model_.layers[1].seed_generator.state, plain.layers[1].seed_generator.state
    )


def test_epochs_that_span_several_calls_continue_the_same_run():
    build = stack(optimizer="sgd")
    fitted = estimator(build, epochs=300, batch_size=50).fit(X, Y)
    keras.utils.set_random_seed(SEED)
    model = build(4)
    losses = []
    for _ in range(300):
        model.reset_metrics()
        losses.append(model.train_on_batch(X, Y))
    assert_same(fitted, model, {"loss": losses})


def test_dropout():
    def build(n_features):
        model = stack(dense, lambda: layers.Dropout(0.3))(n_features)
        model.jit_compile = True  # XLA draws other masks from the same seed
        return model

    fitted = estimator(build).fit(X, Y)
    assert fitted.fallback_reason_ is None
    assert_same(fitted, *plain_fit(build, X, Y[:, None]))


PLAIN = {
    "train_step": compiled(HalfSteps),
    "averages": stack(optimizer=lambda: keras.optimizers.Adam(0.05, use_ema=True)),
    "PyFunc": stack(lambda: layers.Lambda(doubled, output_shape=(4,)), dense),
}


@pytest.mark.parametrize("reason", PLAIN)
def test_what_the_loop_cannot_do_goes_through_plain_fit(reason):
    fitted = estimator(PLAIN[reason]).fit(X, Y)
    assert reason in fitted.fallback_reason_
    assert_same(fitted, *plain_fit(PLAIN[reason], X, Y[:, None]))


def test_both_routes_shuffle_and_stop_alike():
    build = stack(optimizer=lambda: keras.optimizers.Adam(0.1))
    options = {"shuffle": True, "validation_fraction": 0.25, "patience": 2, "epochs": 40}
    fast = estimator(build, **options).fit(X, Y, WEIGHTS)
    plain = estimator(build, callbacks=[keras.callbacks.Callback()], **options).fit(X, Y, WEIGHTS)
    assert (fast.fallback_reason_, plain.fallback_reason_) == (None, "it has callbacks")
    assert_same(fast, plain.model_, plain.history_)


@pytest.mark.parametrize("loss", ["mse", worst_row])
def test_early_stopping_restores_the_best_weights(loss):
    build = stack(optimizer=lambda: keras.optimizers.Adam(0.1), loss=loss)
    fitted = estimator(build, validation_fraction=0.25, patience=2, epochs=40).fit(X, Y)
    train, held = map(np.sort, train_test_split(np.arange(43), test_size=0.25, random_state=SEED))
    stopper = keras.callbacks.EarlyStopping(patience=2, restore_best_weights=True)
    options = {"validation_data": (X[held], Y[held, None]), "callbacks": [stopper], "epochs": 40}
    assert fitted.best_epoch_ + 2 == fitted.n_epochs_ < 40
    assert_same(fitted, *plain_fit(build, X[train], Y[train, None], **options))


@pytest.mark.parametrize(
    ("units", "activation", "loss"),
    [
        (1, "sigmoid", "binary_crossentropy"),
        (1, None, keras.losses.BinaryCrossentropy(from_logits=True)),
        (3, "softmax", "categorical_crossentropy"),
        (3, None, keras.losses.SparseCategoricalCrossentropy(from_logits=True)),
    ],
)
def test_classifier_with_class_weights(units, activation, loss):
    codes = np.digitize(Y, [1.0] if units == 1 else [0.8, 1.3])
    labels = np.array(["a", "b", "c"])[codes]
    build = stack(loss=loss, output=lambda: layers.Dense(units, activation))
    fitted = estimator(build, NetworkClassifier, class_weight={"b": 4}).fit(X, labels)
    target = np.eye(3)[codes] if loss == "categorical_crossentropy" else codes
    model, history = plain_fit(build, X, target, sample_weight=np.where(codes == 1, 4.0, 1.0))
    assert fitted.fallback_reason_ is None
    assert_same(fitted, model, history)

    outputs = model(X)
    if activation is None:
        outputs = ops.sigmoid(outputs) if units == 1 else ops.softmax(outputs)
    np.testing.assert_allclose(fitted.predict_proba(X)[:, -units:], outputs, atol=1e-4)
    assert (fitted.predict(X) == fitted.classes_[fitted.predict_proba(X).argmax(1)]).all()
