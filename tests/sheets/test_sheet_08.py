from sheet_cases import Answers, SheetCases


def interval(sample="(a[i] - b[i]).mean()", cuts="[2.5, 97.5]"):
    return f"""
def paired_interval(actual, first, second):
    a, b, n, rng = abs(actual - first), abs(actual - second), len(actual), np.random.default_rng(7)
    draws = ((rng.integers(n, size=n), rng.integers(n, size=n)) for _ in range(1000))
    return tuple(np.percentile([{sample} for i, j in draws], {cuts}))
"""


def wrapped(last="layers.Identity()", steps=1):
    return f"""
network = keras.Model(inputs, {last}(network.outputs[0]))
network.compile('adam', 'mse')
network.optimizer.iterations.assign({steps})
"""


def trained(rows="train", adapted="train", watched="validation", text="'one_hot'", fit="256, 12"):
    return f"""
keras.utils.set_random_seed(1)
kinds = dict.fromkeys(categorical, 'string')
ends = {{n: keras.Input((1,), dtype=kinds.get(n), name=n) for n in inputs}}
means, variances = {adapted}[numeric].mean().values, train[numeric].var().values
scale = layers.Normalization(mean=means, variance=variances)
found = [scale(layers.Concatenate()([ends[n] for n in numeric]))]
for n in categorical:
    lookup = layers.StringLookup(vocabulary=sorted(set(train[n])), output_mode={text})
    found.append(keras.ops.cast(lookup(ends[n]), 'float32'))
z = layers.Dense(1)(layers.Dense(32, 'relu')(layers.Concatenate()(found)))
network = keras.Model(ends, layers.Rescaling(450, 600)(z))
network.compile(keras.optimizers.Adam(0.01), 'mse', steps_per_execution=100)
watched = {watched} if {watched} is None else (as_inputs({watched}), {watched}.wage)
network.fit(as_inputs({rows}), {rows}.wage, {fit}, validation_data=watched,
    validation_freq=12, verbose=0)
"""


def by_band(rows="validation", summary="mean"):
    return (
        f"cut = pd.cut({rows}.experience, [-5, 4, 14, 29, 44, 70], labels=bands.cat.categories)\n"
        f"errors = {rows}.wage - ols.predict({rows})\n"
        f"band_residuals = errors.groupby(cut, observed=True).{summary}()"
    )


def contest(rows):
    return (
        f"p = network.predict(as_inputs({rows}), batch_size=30_000, verbose=0)[:, 0]\n"
        f"test_interval = paired_interval({rows}.wage.values, ols.predict({rows}).values, p)"
    )


SCIPY = """
from scipy.stats import bootstrap
def paired_interval(a, p, q):
    d = abs(a - p) - abs(a - q)
    return bootstrap([d], np.mean, n_resamples=1000, random_state=3).confidence_interval
"""
PANDAS = """
def paired_interval(a, p, q):
    d = pd.Series(abs(a - p) - abs(a - q))
    means = [d.sample(frac=1, replace=True, random_state=i).mean() for i in range(1000)]
    return pd.Series(means).quantile([0.025, 0.975])
"""


class TestSheet(SheetCases):
    number = "08"
    answers = {
        1: Answers(
            right=[
                "as_inputs = lambda rows: {n: np.array(rows[n]) for n in categorical + numeric}",
                "as_inputs = lambda rows: {n: c.values for n, c in rows[list(inputs)].items()}",
                "as_inputs = lambda rows: {\n"
                "    n: rows[n].to_numpy('float32' if n in numeric else str) for n in inputs}",
            ],
            wrong={
                "as_inputs = lambda rows: {n: rows[n].values for n in rows}": "leak",
                "as_inputs = lambda rows: {n: train[n].values for n in inputs}": "argument `rows`",
                "as_inputs = lambda rows: {n: rows[n] for n in inputs}": "to_numpy",
                "as_inputs = lambda rows: {n: rows[[n]].values for n in inputs}": "flat",
                "as_inputs = lambda rows: {n: rows[n].values for n in numeric}": "keys",
            },
        ),
        2: Answers(
            right=[
                "band_residuals = {b: residuals[bands == b].mean() for b in bands.unique()}",
                "band_residuals = band_residuals.sort_values().to_frame()",
                by_band(),
            ],
            wrong={
                "band_residuals = -band_residuals": "signs are flipped",
                "band_residuals = residuals.abs().groupby(bands, observed=True).mean()": "Keep the",
                "band_residuals = residuals.reset_index(drop=True).groupby(bands, observed=True)"
                ".mean()": "index",
                by_band("train"): "the training rows",
                by_band("test"): "the test rows",
                by_band("wages"): "all the rows",
                by_band(summary="median"): "medians",
            },
        ),
        3: Answers(
            right=[
                wrapped(),
                wrapped(steps=0),
                trained(),
            ],
            wrong={
                wrapped("layers.Rescaling(1 / 450, -1.3)"): "scaled to dollars",
                wrapped("layers.Rescaling(0.3, 420)"): "validation RMSE",
                trained().split("network.fit")[0]: "hasn't been trained",
                "network = keras.Model(inputs, layers.Dense(1)(layers.Concatenate()(encoded)))": (
                    "no hidden layer"
                ),
                trained("validation", watched=None, fit="64, 12"): "trained on the validation rows",
                trained("wages"): "trained on all the rows",
                trained(adapted="wages"): "adapted on all the rows",
                trained("wages", watched=None, fit="4096, 1, validation_split=0.3"): (
                    "a split of all the rows"
                ),
                trained(watched="test"): "watched the test rows",
                trained(text="'int'", fit="256, 1"): "One-hot",
                trained(fit="256, 1").replace("[scale(", "[("): "as it is",
            },
        ),
        4: Answers(
            right=[
                interval(),
                SCIPY,
                PANDAS,
            ],
            wrong={
                interval("a[i].mean() - b[j].mean()"): "the same sample",
                interval("(b[i] - a[i]).mean()"): "sign is flipped",
                interval(cuts="[10, 90]"): "width isn't",
                interval(cuts="[0.025, 0.975]"): "from 0 to 100",
                interval(cuts="[0.025, 0.975]")
                .replace("rng(7)", "rng(0)")
                .replace("rng.integers(n, size=n))", "None)"): "from 0 to 100",
                interval(cuts="[5, 95]"): "width isn't",
                interval(cuts="[97.5, 2.5]"): "low end first",
                interval("a[i[0]] - b[i[0]]"): "single rows",
                interval("(a - b)[i[:100]].mean()"): "as many rows",
                interval("(a - b)[rng.permutation(n)].mean()"): "with replacement",
                interval("(second - first)[i].mean()"): "absolute errors",
                interval(
                    "np.mean(a[i] ** 2) ** 0.5 - np.mean(b[i] ** 2) ** 0.5"
                ): "absolute errors",
                interval().replace(
                    "actual -", "validation.wage.values[: len(actual)] -"
                ): "arguments",
            },
        ),
        5: Answers(
            right=[
                "d = abs(test.wage - ols.predict(test)) - abs(test.wage - from_network)\n"
                "test_interval = d.mean() - 1.96 * d.sem(), d.mean() + 1.96 * d.sem()",
                PANDAS + contest("test"),
                interval() + contest("test"),
            ],
            wrong={
                "test_interval = -test_interval[::-1]": "sign is flipped",
                "test_interval = paired_interval(test.wage.values, test.wage.values * 0 + 600,"
                " from_network)": "centred",
                contest("validation"): "the validation rows",
                contest("train"): "the training rows",
                contest("wages"): "Use `test`",
            },
        ),
    }
