from sheet_cases import Answers, SheetCases


def deviance(body):
    return f"def poisson_deviance(y, m): return {body}"


def glm(target, extra=""):
    return (
        f"fitted = sm.GLM({target}, sm.add_constant(x_train), sm.families.Poisson(), {extra})\n"
        "glm_frequency = fitted.fit().predict(sm.add_constant(x_validation))"
    )


def sklearn_glm(rows="train", settings="alpha=0, solver='newton-cholesky'"):
    return (
        "from sklearn.linear_model import PoissonRegressor\n"
        f"r, fitted = {rows}, PoissonRegressor({settings})\n"
        "fitted.fit(features.loc[r.index], r.claims / r.exposure, r.exposure)\n"
        "glm_frequency = fitted.predict(x_validation)"
    )


def network(
    y="r.claims / r.exposure", weights="r.exposure.values", last="exponential", n=100, rows="train"
):
    return (
        f"keras.utils.set_random_seed(1)\nr = {rows}\nx = features.loc[r.index].values\n"
        f"out = layers.Dense(1, '{last}', kernel_initializer='zeros', bias_initializer=start)\n"
        "model = keras.Sequential([keras.Input((x_train.shape[1],)), out])\n"
        "model.compile(keras.optimizers.Adam(0.08), 'poisson')\n"
        f"for _ in range({n}): model.train_on_batch(x, np.array({y}), {weights})"
    )


def by_zone(rows):
    return f"t = {rows}.groupby('zone').sum()\nzone_frequency = t.claims / t.exposure"


def balanced(on, weights="r.exposure"):
    return (
        f"r = {on}\nfactor = r.payment.sum() / (draft[r.index] * {weights}).sum()\n"
        "premium = (factor * draft[validation.index] + 40) / 0.75"
    )


def kept(rows="stay", priced_on="train"):
    cost = "{0}.payment.sum() / {0}.exposure.sum()"
    return f"kept_ratio = {cost.format(rows)} / ({cost.format(priced_on)})"


class TestSheet(SheetCases):
    number = "13"
    answers = {
        1: Answers(
            right=[
                "zone_frequency = zone_frequency.sort_values()",
                "zone_frequency = zone_frequency.to_frame('frequency')",
                "zone_frequency = {z: np.average(r.claims / r.exposure, weights=r.exposure)"
                " for z, r in train.groupby('zone')}",
            ],
            wrong={
                by_zone("validation"): "not `validation`",
                by_zone("cells"): "not all the cells",
                "zone_frequency = 1 / zone_frequency": "years per claim",
                "zone_frequency = (train.claims / train.exposure).groupby(train.zone).mean()": (
                    "total over total"
                ),
                "zone_frequency = train.groupby('zone').claims.mean()": "per cell",
                "zone_frequency = totals.payment / totals.exposure": "pure premium",
            },
        ),
        2: Answers(
            right=[
                "from sklearn.metrics import mean_poisson_deviance as poisson_deviance",
                deviance("np.mean(np.where(y > 0, 2 * (y * np.log(y / m) - y + m), 2 * m))"),
                deviance("keras.ops.mean(2 * (xlogy(y, y / m) - y + m))"),
                deviance("2 * np.mean(y * np.log(np.maximum(y, 1e-12) / m) + m - y)"),
            ],
            wrong={
                deviance(
                    "np.mean(np.where(y > 0, 2 * (y * np.log(y / m) - y + m), 0))"
                ): "no claims",
                deviance("2 * (xlogy(y, y / m) - y + m)"): "one number",
                deviance("2 * np.mean(y * np.log10(y / m) - y + m)"): "natural",
                deviance("np.mean(xlogy(y, y / m) - y + m)"): "half",
                deviance("100 * 2 * np.mean(xlogy(y, y / m) - y + m)"): "by 100",
                deviance("2 * np.sum(xlogy(y, y / m) - y + m)"): "Take the mean",
                deviance("2 * np.mean(y * np.log(y / m) - y + m)"): "no claims",
                deviance("2 * np.nanmean(y * np.log(y / m) - y + m)"): "no claims",
            },
        ),
        3: Answers(
            right=[
                sklearn_glm(),
                sklearn_glm(settings="alpha=1e-6, solver='newton-cholesky'"),
                "glm_frequency = glm_frequency.sort_index()",
                "glm_frequency = glm_frequency.to_numpy()[:, None]",
                glm("train.claims / train.exposure", "var_weights=train.exposure"),
                glm("train.claims", "exposure=train.exposure.to_numpy()"),
            ],
            wrong={
                sklearn_glm("cells"): "`train` alone",
                sklearn_glm("validation"): "`train` alone",
                sklearn_glm(settings="alpha=0"): "to finish the search",
                "glm_frequency = glm_frequency.sort_index().to_numpy()": "order",
                "glm_frequency = glm.predict(sm.add_constant(x_train))": "shape",
                "glm_frequency = glm_frequency * validation.exposure": "expected claims",
                glm("train.claims"): "left out",
                sklearn_glm(settings="solver='newton-cholesky'"): "`alpha=0`",
                glm("train.claims / train.exposure"): "without weighting",
            },
        ),
        4: Answers(
            right=[
                "model = keras.Sequential([keras.Input(x_train.shape[1:]), model])",
                network(n=60),
                # The weights stand for a lucky run, which ends nearer to the other cells.
                network(rows="cells") + "\nmodel.compile(keras.optimizers.SGD(0.0), 'poisson')\n"
                "model.fit(x_train, train.claims / train.exposure, 2048, verbose=0)",
                network(weights="train.exposure.values / train.exposure.mean()"),
            ],
            wrong={
                network(rows="cells"): "`train` alone",
                network(rows="validation"): "`train` alone",
                network(n=0)
                + "\nmodel.fit(features.values, cells.claims.values, verbose=0)": "all the cells",
                network(n=0): "Call `fit`",
                network(weights="None"): "`sample_weight`",
                network(y="train.claims", weights="None", n=40): "too high",
                network(last="relu", weights="None", n=1): "zero or negative",
                network(weights="train.exposure.values", n=2): "times the GLM's",
            },
        ),
        5: Answers(
            right=[
                "premium = premium.sort_index()",
                "premium = premium.to_dict()",
                "premium = ((draft * factor + 40) * 4 / 3).loc[validation.index].tolist()",
            ],
            wrong={
                balanced("validation"): "`train` alone",
                balanced("cells"): "`train` alone",
                balanced("train", weights="1"): "leaves exposure out",
                "premium = premium.sort_index().tolist()": "order",
                "premium = (draft[validation.index] + 40) / 0.75": "haven't balanced",
                "premium = premium * 0.75 * 1.25": "final price",
                "premium = factor * draft[validation.index] / 0.75 + 40": "Add them first",
                "premium = factor * draft[validation.index]": "add the loading",
            },
        ),
        6: Answers(
            right=[
                kept(),
                "kept_ratio = np.float32([kept_ratio])",
                "kept_ratio = np.average(stay.payment / stay.exposure, None, stay.exposure) / flat",
            ],
            wrong={
                kept(priced_on="validation"): "`train` alone",
                kept(priced_on="cells"): "`train` alone",
                kept("train[train.bonus.isin(stay.bonus)]"): "training cells",
                kept("validation[flat > rival]"): "that leave",
                "kept_ratio = 1 / kept_ratio": "on top",
                "kept_ratio = sum(validation.payment) / sum(validation.exposure) / flat": "nobody",
                "kept_ratio = (stay.payment / stay.exposure).mean() / flat": "plain mean",
            },
        ),
    }
