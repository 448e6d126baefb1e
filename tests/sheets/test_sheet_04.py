from keras_cases import variant
from sheet_cases import Answers, SheetCases


def build(adapt="n.adapt(x)", normalizer="", dense="1"):
    return f"""
def build_line(x):
    n = layers.Normalization({normalizer})
    {adapt}
    start = keras.Input(x.shape[1:])
    return keras.Model(start, layers.Dense({dense})(n(start)))
"""


def by_hand(z):
    return f"m, v, _, w, b = model.get_weights()\nby_hand = lambda years: w * ({z}) + b"


TOO_LOW = "lambda p: [p[0], p[1] / 4]"


def fit(built="x_train", rows="x_train, y_train", scored="validation_data=held_out", batch=256):
    return f"""
def xy(rows):
    return rows[['education']].to_numpy(float), rows.wage.to_numpy()
held_out = x_validation, y_validation
keras.utils.set_random_seed(1)
model = build_line({built})
model.compile(keras.optimizers.Adam(4.0), 'MAE', metrics=['mse'], steps_per_execution=100)
history = model.fit({rows}, epochs=6, batch_size={batch}, {scored}, verbose=0)
"""


def better(rows="train", start="build_line(x)", inputs="x", loss="mae"):
    return f"""
x = {rows}[['education', 'experience']].to_numpy(float)
keras.utils.set_random_seed(1)
better_model = {start}
better_model.compile(keras.optimizers.Adam(4.0), '{loss}', steps_per_execution=100)
better_model.fit({inputs}, {rows}.wage.values, epochs=6, batch_size=len(x) // 60, verbose=0)
"""


class TestSheet(SheetCases):
    number = "04"
    answers = {
        1: Answers(
            right=[
                build(),
                build(adapt="pass", normalizer="mean=x.mean(0), variance=x.var(0, ddof=1)"),
                "def build_line(x):\n n = layers.Normalization()\n n.adapt(x)\n"
                " return keras.Sequential([n, layers.Dense(1)])",
                "def build_line(x):\n n = layers.Normalization(mean=x.mean(0), variance=x.var(0))\n"
                " return keras.Sequential([keras.Input(x.shape[1:]), n, layers.Dense(1, "
                "'linear')])",
            ],
            wrong={
                build(adapt="pass"): "never adapted",
                build(normalizer="axis=None"): "axis=None",
                build(dense="1, 'softmax'"): "softmax",
                build(dense="8"): "one unit",
                build().replace("x.shape[1:]", "(2,)"): "should take 1",
                build().replace("x.shape[1:]", "(1,)"): "should take 3",
                build(adapt="n.adapt(x_train)"): "argument, `x`",
                "plain = build_line\ndef build_line(x):\n m = plain(x)\n"
                " m.compile('adam', 'mae')\n return m": "uncompiled",
            },
        ),
        2: Answers(
            right=[
                variant("model", "loss=keras.losses.MeanAbsoluteError()")
                + "\nhistory = history.history",
                fit().replace("'mse'", "'MSE'"),
                fit() + "model.compile('adam', 'mae')\nhistory = history.history",
                fit(rows="*xy(learning)", scored="validation_split=0.2"),
            ],
            wrong={
                variant("model", TOO_LOW): "Raise the learning rate",
                variant("model", "loss='mse'"): 'loss="mae"',
                variant("model", "steps=5000"): "batch_size",
                "model = history": "returns a history",
                "history = history.history | {'val_loss': history.history['loss']}": "Pass those",
                "history = better_history": "Record MSE",
                fit(rows="*xy(learning)"): "no other rows",
                fit(rows="*xy(learning)") + "history = history.history": "no other rows",
                fit(rows="*held_out"): "no other rows",
                fit(scored="validation_split=0.2"): "holds some back",
                fit(batch=512): "batch_size=256",
                fit(built="xy(wages)[0]"): "for `x_train`",
                fit(scored="validation_data=xy(test)"): "Pass those rows",
            },
        ),
        3: Answers(
            right=[
                "grid_predictions = [by_hand(years) for years in range(19)]",
                "grid_predictions = model(np.linspace(0, 18, 19)[:, None])",
                "grid_predictions = pd.Series(grid_predictions.ravel())",
            ],
            wrong={
                "grid_predictions = grid_predictions[:18]": "stops before",
                "grid_predictions = model(model.layers[0](np.arange(19.0)[:, None]))": "twice",
                "grid_predictions = grid_predictions[1:]": "Start at 0",
                "grid_predictions = model(np.arange(1.0, 20)[:, None])": "0 to 18",
                "grid_predictions = model(x_train[:19])": "0 to 18",
            },
        ),
        4: Answers(
            right=[
                "validation_mae = abs(model(x_validation).numpy()[:, 0] - y_validation).mean()",
                "validation_mae = abs(by_hand(validation.education) - validation.wage).mean()",
                "validation_mae = abs(model(x_validation) - y_validation[:, None]).numpy().mean(0)",
            ],
            wrong={
                "validation_mae = abs(y_validation - by_hand(x_validation)).mean()": "ravel",
                "validation_mae = abs(y_train - by_hand(x_train[:, 0])).mean()": "training rows",
                "validation_mae = abs(test.wage - by_hand(test.education)).mean()": "test rows",
                "validation_mae = "
                "abs(learning.wage - by_hand(learning.education)).mean()": "validation rows",
                "validation_mae = (validation_predictions - y_validation).mean()": "cancelling",
            },
        ),
        5: Answers(
            right=[
                by_hand("(years - m) / v**0.5"),
                "n, d = model.layers\n"
                "by_hand = lambda years: (years - n.mean) / n.variance**0.5 * d.kernel + d.bias",
                by_hand("(np.array([[years]]) - m) / np.sqrt(v)"),
                by_hand("(years - m) / v**0.5") + "\nneuron = by_hand\n"
                "model = keras.Sequential([*model.layers, layers.Rescaling(2.0)])\n"
                "model.build((None, 1))\nby_hand = lambda years: 2 * neuron(years)",
            ],
            wrong={
                by_hand("years"): "doesn't see years",
                by_hand("(years - m) / v"): "square root",
                "by_hand = lambda years: model.predict(np.array([[years]]), "
                "verbose=0)": "asks the model",
                "by_hand = lambda years: model(np.array([[years]]))": "asks the model",
                by_hand("(16 - m) / v**0.5"): "Turn the years",
            },
        ),
        6: Answers(
            right=[
                variant("better_model", "lambda p: [p[0] * 1.02, p[1] - 3]"),
                better(),
                better() + "better_model.compile('adam', 'mae', metrics=['mse'])",
                better(
                    start="keras.Sequential([layers.Dense(1)])", inputs="(x - x.mean(0)) / x.std(0)"
                ),
            ],
            wrong={
                variant("better_model", TOO_LOW): "ran out of steps",
                "better_model = build_line(x_both)\nbetter_model.compile('sgd', 'mae')\n"
                "better_model.fit(x_both[: len(validation)], y_validation, 4096, verbose=0)": (
                    "the validation rows"
                ),
                "better_model = build_line(x_both)": "hasn't been trained",
                "better_model = model": "keras.Input",
                better(rows="wages"): "rows of `wages`",
                better(rows="validation"): "rows of `validation`",
                better(loss="mse"): "by MAE",
                better(start="build_line(x[:, ::-1])", inputs="x[:, ::-1]"): "right order",
            },
        ),
    }
