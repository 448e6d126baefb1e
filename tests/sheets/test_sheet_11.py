from sheet_cases import Answers, SheetCases


def loss(body):
    return f"def quantile_loss(a, p, q): return {body}"


def own(rows="calibration", scored="test"):
    return (
        "def sizes(rows): return abs(rows.wage - line.predict(rows[FEATURES]))\n"
        f"margins = sizes({rows}).groupby(schooling({rows})).agg(\n"
        "    lambda m: sorted(m)[int(np.ceil(0.8 * (len(m) + 1))) - 1])\n"
        f"inside = sizes({scored}) <= margins[schooling({scored})].to_numpy()\n"
        f"own_coverage = inside.groupby(schooling({scored})).mean()"
    )


def ending(last, first="network"):
    return f"final_model = keras.Sequential([keras.Input((2,)), {first}, {last}])"


def count(test):
    return f"similar_men = [({test}).sum() for e, x in clients.to_numpy()]"


TO_DOLLARS = "layers.Rescaling(wage.std(), wage.mean())"


def recipe(rows="wages", hidden="", loss="'mse'", fit="256, 5"):
    return f"""
keras.utils.set_random_seed(1)
dense = [layers.Dense(16, 'relu'), {hidden} layers.Dense(1)]
net = keras.Sequential([keras.Input((2,)), normalize, *dense])
net.compile(keras.optimizers.Adam(0.01), {loss}, steps_per_execution=100)
net.fit({rows}[FEATURES], ({rows}.wage - wage.mean()) / wage.std(), {fit}, verbose=0)
{ending(TO_DOLLARS, "net")}
"""


def conformal(rows):
    return (
        f"sizes = sorted(abs({rows}.wage - line.predict({rows}[FEATURES])))\n"
        "margin = sizes[int(np.ceil(0.8 * (len(sizes) + 1))) - 1]"
    )


ESTIMATOR = """
from tabcourse.models import NetworkRegressor
def build(n):
    net = keras.Sequential([keras.Input((n,)), layers.Dense(16, 'relu'), layers.Dense(1)])
    net.compile(keras.optimizers.Adam(0.01), 'mse')
    return net
fitted = NetworkRegressor(build, epochs=5, batch_size=256, random_state=0)
fitted.fit(np.asarray(normalize(features)), (wage - wage.mean()) / wage.std())
"""
RMSE = "ensemble_rmse = np.sqrt(np.mean((test.wage - {}) ** 2))"


class TestSheet(SheetCases):
    number = "11"
    answers = {
        1: Answers(
            right=[
                "total = sum(member.predict(test[FEATURES]) for member in members)\n"
                "ensemble_rmse = np.linalg.norm(total / 10 - test.wage) / len(test) ** 0.5",
                RMSE.format("member_predictions @ np.full(10, 0.1)"),
                "ensemble_rmse = np.float32([ensemble_rmse])",
            ],
            wrong={
                "each = member_predictions - test[['wage']].to_numpy()\n"
                "ensemble_rmse = np.sqrt((each**2).mean(axis=0)).mean()": "typical member",
                "ensemble_rmse **= 2": "square root",
                RMSE.format("np.median(member_predictions, axis=1)"): "median",
                RMSE.format("member_predictions.mean()"): "each man's",
            },
        ),
        2: Answers(
            right=[
                loss("np.mean((a - p) * (q - (a < p)))"),
                loss("keras.ops.mean(keras.ops.maximum(q * (a - p), (q - 1) * (a - p)))"),
                loss(
                    "sum(q * (u - v) if u > v else (1 - q) * (v - u) for u, v in zip(a, "
                    "p)) / len(a)"
                ),
            ],
            wrong={
                loss("np.mean((p - a) * (q - (p < a)))"): "wrong way round",
                loss("np.sum((a - p) * (q - (a < p)))"): "the sum",
                loss("np.mean((a - p) * np.where(a > p, q, 1 - q))"): "negative cost",
                loss("np.mean((a - p) * (0.9 - (a < p)))"): "Use `level`",
                loss("np.mean((p - a) * (q - (a < p)))"): "signs",
                loss("np.mean((a - p) ** 2 * abs(q - (a < p)))"): "its size",
            },
        ),
        3: Answers(
            right=[
                "margin = np.quantile(misses, 0.8 * 151 / 150, method='inverted_cdf')",
                conformal("calibration"),
                "margin = misses.nsmallest(rank).tail(1)",
            ],
            wrong={
                "margin = np.sort(misses)[rank]": "too far",
                "margin = np.quantile(misses, 0.8)": "plain quantile",
                "margin = np.sort(misses)[135]": "90%",
                conformal("train"): "not from `train`",
                conformal("validation"): "not from `validation`",
                conformal("test"): "not from `test`",
                "margin = misses.iloc[rank - 1]": "Sort",
            },
        ),
        4: Answers(
            right=[
                own(),
                "shared_coverage = pd.Series(shared_coverage)[::-1]",
                "shared_coverage = "
                "(test_misses < margin).groupby(schooling(test)).mean().to_frame()",
            ],
            wrong={
                own(rows="test"): "came from the test rows",
                own(scored="calibration"): "Use `test`",
                "own_coverage = shared_coverage": "share one margin",
                "shared_coverage = 100 * pd.Series(shared_coverage)": "per cent",
                own(rows="validation"): "rows of `calibration`",
                own(rows="train"): "rows of `calibration`",
                "shared_coverage = 1 - pd.Series(shared_coverage)": "outside",
                "shared_coverage = "
                "(test_misses <= misses.quantile(0.9)).groupby(schooling(test)).mean()": "task 3",
            },
        ),
        5: Answers(
            right=[
                "raw = keras.Input((2,))\n"
                "final_model = keras.Model(raw, network(raw) * wage.std() + wage.mean())",
                ending("layers.Normalization(mean=wage.mean(), variance=wage.var(), invert=True)"),
                recipe(),
                recipe("wages.sample(frac=1, replace=True, random_state=0)"),
                ESTIMATOR + ending(TO_DOLLARS, "normalize, fitted.model_"),
                ending(TO_DOLLARS, "*network.layers"),
            ],
            wrong={
                "final_model = network": "aren't in dollars",
                ending("layers.Rescaling(wage.std())"): "add the mean",
                ending("layers.Lambda(lambda z: 450 * z + 600)"): "Lambda",
                ending(TO_DOLLARS, "*network.layers[1:]"): "inside the model",
                "partly = layers.Normalization(); partly.adapt(train[FEATURES].to_numpy())\n"
                + ending(TO_DOLLARS, "partly, *network.layers[1:]"): "only some of the rows",
                recipe("train"): "only some of the rows",
                recipe("learning"): "only some of the rows",
                recipe(fit="256, 5, validation_split=0.2"): "hold no rows back",
                recipe("train") + "net.compile('adam', 'mse')": "only some of the rows",
                recipe("train") + ending(TO_DOLLARS, "*net.layers"): "only some of the rows",
                recipe(loss="'mae'"): "MSE",
                recipe(hidden="layers.Dense(8, 'relu'),"): "one hidden layer",
            },
        ),
        6: Answers(
            right=[
                count("wages.education.between(e - 2, e + 2) & (abs(wages.experience - x) < 3)"),
                "similar_men = dict(enumerate(similar_men))",
                "similar_men = clients.apply(lambda c: "
                "(abs(wages[FEATURES] - c).max(axis=1) <= 2).sum(), axis=1)",
            ],
            wrong={
                count("(abs(wages[FEATURES] - [e, x]) <= 2).any(axis=1)"): "not either",
                count("(abs(wages[FEATURES] - [e, x]) < 2).all(axis=1)"): "exactly 2",
                count("(abs(learning[FEATURES] - [e, x]) <= 2).all(axis=1)"): "all of `wages`",
                count("(wages[FEATURES] - [e, x] <= 2).all(axis=1)"): "close in both",
            },
        ),
    }
