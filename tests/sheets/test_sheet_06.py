from keras_cases import variant
from sheet_cases import Answers, SheetCases

ERRORS = "(np.polyval(p[::-1], x) - y)"


def gradient(factor):
    return f"gradient = lambda p, x, y: [{factor} * np.mean({ERRORS} * x**k) for k in range(3)]"


def tape(loss):
    return (
        "with tf.GradientTape() as tape:\n"
        f"    e = y - sum(start[k] * x**k for k in range(3))\n    value = {loss}\n"
        "mae_gradient = tape.gradient(value, start)"
    )


def descend(update, indent=""):
    return f"""
def descend(x, y, rate, steps):
    p = np.zeros(3)
    while steps:
        p, steps = p {update} rate * gradient(p, x, y), steps - 1
    {indent}return list(p)
"""


def best_rate(choice):
    return f"""
def best_rate(x, y, rates):
    losses = np.array([loss(descend(x, y, rate, 200), x, y) for rate in rates])
    return {choice}
"""


def trained(activation="'relu'", how="for _ in range(60): network.train_on_batch(column, y)"):
    return f"""
keras.utils.set_random_seed(1)
hidden = [layers.Dense(16, activation={activation}) for _ in range(2)]
network, column = keras.Sequential([*hidden, layers.Dense(1)]), x[:, None]
network.compile(keras.optimizers.Adam(0.1), 'mse')
{how}
predicted_cost = 1000 * np.exp(network(np.array([[z]])))
"""


DESCEND, BEST = descend("-"), best_rate("rates[np.nanargmin(losses)]")


class TestSheet(SheetCases):
    number = "06"
    answers = {
        1: Answers(
            right=[
                f"loss = lambda p, x, y: {ERRORS} @ {ERRORS} / len(y)",
                "loss = lambda p, x, y: tf.reduce_mean((p[0] + p[1] * x + p[2] * x**2 - y) ** 2)",
                "loss = lambda p, x, y: np.mean([(np.polyval(p[::-1], a) - b) ** 2 for a, "
                "b in zip(x, y)])",
            ],
            wrong={
                f"loss = lambda p, x, y: sum({ERRORS} ** 2)": "sum of the squares",
                f"loss = lambda p, x, y: {ERRORS}.mean() ** 2": "Square each error first",
                f"loss = lambda p, a, b: np.mean({ERRORS} ** 2)": "only the arguments",
                f"loss = lambda p, x, y: sum({ERRORS} ** 2) / len(firms)": "only the arguments",
                f"loss = lambda p, x, y: abs({ERRORS}).mean()": "MAE",
            },
        ),
        2: Answers(
            right=[
                gradient(2),
                "gradient = lambda p, x, y: "
                "[(loss(p + d, x, y) - loss(p, x, y)) / 1e-6 for d in 1e-6 * np.eye(3)]",
                f"gradient = "
                f"lambda p, x, y: 2 * np.vander(x, 3, True).T @ {ERRORS}[:, None] / len(x)",
            ],
            wrong={
                gradient(-2): "signs are flipped",
                gradient(1): "factor of 2",
                gradient(2).replace("p, x, y", "p, a, b"): "only the arguments",
                gradient("2 * len(x)"): "summed",
                gradient("2 * len(x) / len(firms)"): "only the arguments",
            },
        ),
        3: Answers(
            right=[
                tape("tf.reduce_sum(abs(e)) / len(y)") + ".numpy()",
                tape("keras.ops.mean(keras.ops.abs(e))"),
                "mae_gradient = [mae_gradient]",
            ],
            wrong={
                tape("tf.reduce_mean(e**2)"): "gradient of the MSE",
                tape("tf.constant(np.abs(e).mean())"): "saw no link",
                tape("tf.reduce_sum(abs(e))"): "summed",
                tape("tf.reduce_mean(e)"): "absolute error",
                "mae_gradient = -mae_gradient": "flipped",
            },
        ),
        4: Answers(
            right=[
                descend("-"),
                gradient(2) + DESCEND.replace("gradient(p, x, y)", "np.array(gradient(p, x, y))"),
                "del gradient"
                + DESCEND.replace(
                    "gradient(p, x, y)", f"2 * {ERRORS} @ np.vander(x, 3, True) / len(x)"
                ),
            ],
            wrong={
                descend("+"): "uphill",
                descend("-", indent="    "): "inside the loop",
                gradient(2) + DESCEND: "flat array",
                "flat = gradient\ngradient = lambda *a: flat(*a)[:, None]" + DESCEND: "flat array",
                DESCEND.replace("(x, y, rate", "(a, b, rate"): "all four arguments",
                DESCEND.replace("rate *", "0.02 *"): "all four arguments",
                DESCEND.replace("while steps", "steps = 10\n    while steps"): "all four arguments",
                DESCEND.replace("while steps", "while steps > 1"): "too few",
                "p = np.zeros(3)" + DESCEND.replace("p = np.zeros(3)", "global p"): "at every call",
            },
        ),
        5: Answers(
            right=[
                best_rate("rates[np.argsort(losses)[0]]"),
                best_rate("min((v, r) for v, r in zip(losses, rates) if np.isfinite(v))[1]"),
                best_rate("pd.Series(losses, rates).idxmin()"),
                best_rate("np.float32(rates)[np.nanargmin(losses)]"),
            ],
            wrong={
                best_rate("rates[np.argmin(losses)]"): "diverges",
                best_rate("np.nanargmin(losses)"): "not its position",
                best_rate("min(rates)"): "lower loss",
                BEST.replace("200", "100"): "200 steps",
                BEST.replace("200", "1000"): "200 steps",
                BEST.replace("y, rates)", "y, ignored)"): "argument `rates`",
                BEST.replace("rate(x, y,", "rate(a, b,"): "own `x` and `y`",
                best_rate("max(np.array(rates)[np.isfinite(losses)])"): "lower loss",
                gradient(2) + DESCEND + BEST: "flat array",
            },
        ),
        6: Answers(
            right=[
                "predicted_cost = tf.exp(network(np.array([[z]])) + np.log(1000))",
                trained(),
                trained() + "network.compile('adam', 'mse', metrics=['mae'])",
                trained("tf.nn.relu"),
            ],
            wrong={
                "predicted_cost /= 1000": "one unit",
                "predicted_cost = 1000 * network(np.array([[z]]))": "predicts a logarithm",
                "predicted_cost = 1000 * np.exp(network(np.log([[1000.0]])))": "expects the z",
                variant("network", "lambda p: [p[0] / 5, p[1]]"): "Take more steps",
                "network = keras.Sequential([keras.Input((1,)), layers.Dense(16), layers.Dense(16),"
                " layers.Dense(1)])": "no activation",
                trained("'tanh'"): "ReLU",
                trained(how=""): "hasn't been trained",
                trained(how="network.fit(column, y, verbose=0)")
                + "network = keras.Sequential([network])": "hides the loop",
                trained(how="network.fit(column, y, epochs=12, verbose=0)"): "train_on_batch",
                "network = keras.Sequential([layers.Dense(16), layers.LeakyReLU(), "
                "layers.Dense(16),"
                " layers.LeakyReLU(), layers.Dense(1)])": "plain ReLU",
            },
        ),
    }
