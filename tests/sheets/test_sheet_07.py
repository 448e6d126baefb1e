from keras_cases import variant
from sheet_cases import Answers, SheetCases


def build(
    hidden="layers.Dense(n), layers.ReLU()",
    end="layers.Rescaling(y_train.std(), y_train.mean())",
    start="layers.Normalization(axis=None, mean=x_train.mean(), variance=x_train.var())",
    sizes="sizes",
    options="'adam', 'mean_squared_error'",
):
    return f"""
def build(sizes):
    m = keras.Sequential([keras.Input((1,)), {start}])
    for n in {sizes}:
        for layer in [{hidden}]:
            m.add(layer)
    m.add(layers.Dense(1))
    m.add({end})
    m.compile({options})
    return m
"""


def train(rows="train", options="256, 10"):
    return (
        "keras.utils.set_random_seed(1)\n"
        "model = build([16])\n"
        f"model.fit({rows}[['experience']].to_numpy(float), {rows}.wage, {options}, verbose=0)"
    )


def stop(rows="x_few, y_few", batch=4, watched=None):
    return (
        "keras.utils.set_random_seed(1)\n"
        "stopped_model = build([64, 64])\n"
        f"stopped_history = stopped_model.fit({rows}, {batch}, 300, verbose=0,\n"
        f"    {watched or WATCH}, validation_batch_size=4096,\n"
        "    callbacks=[keras.callbacks.EarlyStopping(patience=10, restore_best_weights=True)])"
    )


WATCH = "validation_data=(x_validation, y_validation)"
INVERSE = "layers.Normalization(mean=y_train.mean(), variance=y_train.var(), invert=True)"
BY_HAND = "layers.Rescaling(1 / x_train.std(), -x_train.mean() / x_train.std())"
CLIMB = "career = lambda t: 250 + 28 * t"


def losses(expression):
    return (
        "v = stopped_history.history['val_loss']\n"
        f"stopped_history = {{'loss': v, 'val_loss': {expression}}}"
    )


class TestSheet(SheetCases):
    number = "07"
    answers = {
        1: Answers(
            right=[
                "career = lambda t: 250 + 28 * np.minimum(t, 18) - 15 * relu(t - 35)",
                "career = lambda t: list(np.interp(t, [0, 18, 35, 60], [250, 754, 754, 379]))",
                f"{CLIMB}[:, None] + relu(t[:, None] - [18, 35]) @ [[-28], [-15]]",
            ],
            wrong={
                "career = lambda t: 250 + 28 * relu(t) - 15 * relu(t - 35)": "year 18 to year 35",
                "career = lambda t: 250 + 28 * t - 28 * relu(t - 18) - 43 * relu(t - 35)": "-43.0",
                f"{CLIMB} - 28 * relu(t - 18) + 15 * relu(t - 35)": "year 35 to year 60",
                f"{CLIMB} - 28 * relu(t + 18) - 15 * relu(t + 35)": "starts at",
                "own = career(np.arange(0, 60.5, 0.5)); career = lambda t: own": "shape",
            },
        ),
        2: Answers(
            right=[
                build(),
                build(end=INVERSE),
                build(end="layers.Lambda(lambda z: z * y_train.std() + y_train.mean())"),
                build(start=BY_HAND),
            ],
            wrong={
                build(hidden="layers.Dense(n)"): "no activation",
                build(hidden="layers.Dense(16, 'relu')"): "sizes [16, 16]",
                build(end="layers.Rescaling(y_train.mean(), y_train.std())"): "swapped",
                build(hidden="layers.Dense(n, 'tanh')"): "ReLU",
                build(sizes="[sizes[0], sizes[-1]]"): "`build([6])`",
                build(options="'sgd', 'mse'"): "Adam",
                build(options="'adam', 'mae'"): "mse",
                build(start="layers.Normalization()"): "`adapt` it",
                build(end="layers.Identity()"): "End the model",
                build().replace("x_train", "x_validation"): "Adapt on `x_train`",
                build().replace("y_train", "wages.wage"): "of `y_train`",
            },
        ),
        3: Answers(
            right=[
                "model = build([32])\nmodel.fit(x_train, y_train, 512, 8, verbose=0)",
                "model = keras.Sequential([keras.Input((1,)), model])",
                train(options=f"1024, 25, {WATCH}"),
                train(options="256, 10, validation_split=0.2"),
                train("learning", "256, 10, validation_split=0.2"),
                train("learning", "256, 10, validation_split=0.25"),
                train("train.head(len(train) * 9 // 10)", f"512, 15, {WATCH}"),
                "model = keras.Sequential([keras.Input((1,)), *model.layers])",
                train("train.sample(len(validation), random_state=0)", "512, 1")
                + "\nmodel.fit(x_train, train.wage, 512, 12, verbose=0)",
            ],
            wrong={
                "model = build([16])": "hasn't been trained",
                variant("model", "lambda p: [p[0] / 5, p[1]]"): "the spline's",
                variant("model", "lambda p: [p[0], p[1] - 1.3]"): "scaled to dollars",
                train("validation", "64, 10"): "on the validation rows",
                train("validation", f"64, 10, {WATCH}"): "on the validation rows",
                train("validation[::-1]", "4096, 1"): "on the validation rows",
                train("wages"): "on all the rows",
                train("learning", f"256, 10, {WATCH}"): "together",
                train("test"): "on the test rows",
                train("wages", "4096, 1, validation_split=0.44"): "a split of all the rows",
                train("validation", "4096, 1, validation_split=0.1"): "a split of the validation",
                train("learning", "4096, 1, validation_split=0.1"): "a split of the training and",
            },
        ),
        4: Answers(
            right=[
                "bends = sorted(x_train.mean() - x_train.std() * b / w[0])",
                "bends = pd.Series(bends)",
                "model = keras.Sequential([keras.Input((1,)), model])",
                f"model = keras.Sequential([keras.Input((1,)), *model.layers[:-1], {INVERSE}])",
            ],
            wrong={
                "bends = -b / w": "z-scores",
                "bends = b / w * x_train.std() + x_train.mean()": "sign",
                "bends = -b / w * x_train.var() + x_train.mean()": "variance",
                "bends = -b / w * x_train.std()": "from the mean",
                "bends = -w / b * x_train.std() + x_train.mean()": "Solve",
                "model = build([16])": "hasn't been trained",
            },
        ),
        5: Answers(
            right=[
                losses("np.array(v)"),
                "stopped_history = stopped_history.history",
                stop(),
                stop("x_few[::-1], y_few[::-1].astype('float32')"),
                "stopped_model = keras.Sequential([keras.Input((1,)), stopped_model])",
            ],
            wrong={
                losses("v[:-10]"): "0 epochs after",
                losses("v[:-9]"): "1 epoch after",
                # The weights in hand score what the last epoch did, and an earlier one did better.
                losses("[*v[:-11], 0.9 * min(v), *v[-10:-1], min(v)]"): "restore_best_weights",
                "stopped_history = history": "validation_data",
                stop("x_validation[:40], y_validation[:40]"): "40 other men",
                stop("x_train[:80], y_train[:80]", batch=8): "exactly the 40 rows",
                stop(batch=32): "batches of 4",
                stop(watched="validation_split=0.2"): "`validation_data`",
                stop(
                    watched="validation_data=(x_validation[:40], y_validation[:40])"
                ): "all the validation",
            },
        ),
    }
