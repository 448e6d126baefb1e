from sheet_cases import Answers, SheetCases

ZERO = "kernel_initializer='zeros'"
SKIP = f"layers.Dense(1, {ZERO})(x)"
RATE = "layers.Rescaling(base_rate)(exp(a + b))"


def build(
    hidden="", last=ZERO, skip=SKIP, relu="layers.ReLU()", rate=RATE, loss="'poisson'", units=8
):
    return (
        "def build(n):\n"
        "    x, exp = keras.Input((n,)), layers.Activation('exponential')\n"
        f"    h = {relu}(layers.Dense({units}, {hidden})(x))\n"
        f"    a, b = {skip}, layers.Dense(1, {last})(h)\n"
        f"    model = keras.Model(x, {rate})\n"
        f"    model.compile('adam', {loss})\n"
        "    return model"
    )


def gap(error="d.sem()", years="rows.Exposure", factor=200):
    return (
        "def score_gap(rows, a, b):\n"
        f"    a, b = ({factor} * (r * {years} - rows.ClaimNb * np.log(r)) for r in (a, b))\n"
        "    d = a - b\n"
        f"    return [d.mean(), d.mean() - 2 * {error}, d.mean() + 2 * {error}]"
    )


class TestSheet(SheetCases):
    number = "18"
    answers = {
        1: Answers(
            right=[
                "snap = lambda s: CLEAN_PATH[np.digitize(s, CLEAN_PATH) - 1].astype(float)",
                "snap = lambda s: pd.cut(s, [*CLEAN_PATH, 999], right=False, labels=CLEAN_PATH)",
                "snap = lambda scores: [max(CLEAN_PATH[CLEAN_PATH <= s]) for s in scores]",
            ],
            wrong={
                "snap = lambda s, raw=snap: raw(np.unique(s)[::-1])": "shape",
                "snap = lambda s, raw=snap: raw(train.BonusMalus.values)": "shape",
                "snap = lambda s: CLEAN_PATH[np.searchsorted(CLEAN_PATH, s) - 1]": "stays where",
                "snap = lambda s: CLEAN_PATH[abs(s[:, None] - CLEAN_PATH).argmin(1)]": "Move down",
                "snap = lambda s: s": "above 100",
                "snap = lambda s: np.digitize(s, CLEAN_PATH) - 1": "positions",
            },
        ),
        2: Answers(
            right=[
                build(relu="keras.ops.relu"),
                build(relu="", hidden="keras.activations.relu", loss="keras.losses.poisson"),
                build(rate="exp(a + b + np.log(base_rate))"),
                build(
                    skip="layers.Concatenate()([h, x])",
                    rate=f"base_rate * exp(layers.Dense(1, {ZERO})(a))",
                ),
                build(
                    last=f"{ZERO}, bias_initializer=keras.initializers.Constant(np.log(base_rate))",
                    rate="exp(a + b)",
                ),
                build(loss="keras.losses.Poisson()"),
            ],
            wrong={
                build(rate="base_rate + a + b"): "exponential of that sum",
                build(rate="base_rate * exp(a * b)"): "exponential of that sum",
                build(rate="base_rate * exp(a) + b"): "exponential of that sum",
                build(last=f"'relu', {ZERO}"): "no activation",
                build(rate="base_rate * (a + b)"): "exponential",
                build(skip="0", units=7): "no skip",
                build(relu=""): "ReLU",
                build(relu="", hidden="'tanh'"): "ReLU",
                build().replace("(n,)", "(7,)"): "`keras.Input`",
                build(skip="0"): "no skip",
                build(hidden=ZERO): "never learn",
                build(last=""): "different rates",
                build(rate="exp(a + b)"): "exp(0)",
                build(loss="'mse'"): "poisson",
            },
        ),
        3: Answers(
            right=[
                "full_rates = pd.Series(full_rates, validation.index).sort_index()",
                "full_rates, snapped_rates = full_rates[:, None], snapped_rates.tolist()",
                "def look_up(a, b):\n"
                "    sums = a.groupby('BonusMalus')[['ClaimNb', 'Exposure']].sum()\n"
                "    rates = (sums.ClaimNb + 2) / (sums.Exposure + 2 / base_rate)\n"
                "    return b.BonusMalus.map(rates).fillna(base_rate).to_frame()\n"
                "full_rates = look_up(train, validation)\n"
                "snapped_rates = look_up(snapped(train), snapped(validation))",
            ],
            wrong={
                "full_rates = validation_rates(validation, validation)\n"
                "snapped_rates = validation_rates(*[snapped(validation)] * 2)": "`train` alone",
                "full_rates = np.log(full_rates)": "logarithms",
                "full_rates = full_rates * validation.Exposure": "annual rates",
                "full_rates = snapped_rates": "as they are",
                "snapped_rates = full_rates": "Snap both",
                "snapped_rates = validation_rates(train, snapped(validation))": "rows too",
                "snapped_rates = validation_rates(snapped(train), validation)": "`validation` too",
                "full_rates = full_rates[::-1]": "keep the order",
            },
        ),
        4: Answers(
            right=[
                gap().replace("2 * d.sem()", "1.96 * d.values.std() / len(d)**0.5"),
                gap(error="np.random.default_rng(0).choice(d, (300, len(d))).mean(axis=1).std()"),
                gap(),
            ],
            wrong={
                gap().replace("in (a, b)", "in (base_rate, b)"): "`first_rates`",
                gap().replace("a - b", "b - a"): "wrong way round",
                gap(error="d.std() / len(validation)**0.5"): "in `rows`",
                gap().replace("2 * d", "1.645 * d"): "1.96",
                gap(error="np.hypot(a.sem(), b.sem())"): "isn't paired",
                gap(error="d.std()"): "single policies",
                gap(years="1"): "by exposure",
                gap(factor=100): "factor of 2",
            },
        ),
    }
