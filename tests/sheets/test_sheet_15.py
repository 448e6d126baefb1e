from sheet_cases import Answers, SheetCases

UNFAIR = "['electricity_kwh', 'bill', 'survey_weight']"
WEIGHTED = "(homes.electricity_kwh * homes.survey_weight).groupby(homes.region)"


def encoder(dropped=UNFAIR, text="OneHotEncoder(drop='first', handle_unknown='ignore')"):
    return (
        "from sklearn.compose import make_column_transformer\n"
        "from sklearn.preprocessing import *\n"
        f"fair = train.drop(columns={dropped})\n"
        "encode = make_column_transformer(\n"
        f"    ({text}, list(fair.select_dtypes(exclude='number'))),\n"
        "    (StandardScaler(), list(fair.select_dtypes('number'))),\n"
        ").fit(train).transform"
    )


def rebuilt(layers):
    return f"kwh_model = keras.Sequential([keras.Input(x_train.shape[1:]), {layers}])"


def changed(result):
    return f"encode = lambda rows, raw=encode: {result}"


def trained(rows="train", adapted="train", hidden="layers.Dense(32, 'relu')"):
    return (
        "def build(n):\n    normalizer = layers.Normalization()\n"
        f"    normalizer.adapt(encode({adapted}))\n"
        "    back = layers.Rescaling(float(y_train.std()), offset=float(y_train.mean()))\n"
        f"    stack = normalizer, {hidden}, layers.Dense(1), back\n"
        "    model = keras.Sequential([keras.Input((n,)), *stack])\n"
        f"    rate = keras.optimizers.schedules.CosineDecay(0.01, 20 * len({rows}) // 128)\n"
        "    model.compile(keras.optimizers.Adam(rate, weight_decay=1.0), 'mse')\n"
        "    return model\n"
        "from tabcourse.models import NetworkRegressor\n"
        "network = NetworkRegressor(build, epochs=20, batch_size=128, random_state=1)\n"
        f"kwh_model = network.fit(encode({rows}), {rows}.electricity_kwh).model_"
    )


class TestSheet(SheetCases):
    number = "15"
    answers = {
        1: Answers(
            right=[
                "national_kwh = int(national_kwh)",
                "national_kwh = homes.eval('electricity_kwh * survey_weight').agg(['sum'])",
                "national_kwh = np.dot(homes.survey_weight, homes.electricity_kwh)",
            ],
            wrong={
                "national_kwh = train.electricity_kwh @ train.survey_weight": "all of `homes`",
                "national_kwh = homes.bill @ homes.survey_weight": "dollars",
                "national_kwh /= 1e9": "in kWh",
                "national_kwh = homes.electricity_kwh.sum()": "in the file",
                "national_kwh /= homes.survey_weight.sum()": "mean of one home",
                "national_kwh = homes.electricity_kwh.mean() * homes.survey_weight.sum()": "alike",
            },
        ),
        2: Answers(
            right=[
                "region_kwh = region_kwh.sort_values()",
                "region_kwh = region_kwh.to_frame()",
                "region_kwh = {name: np.average(g.electricity_kwh, weights=g.survey_weight)"
                " for name, g in homes.groupby('region', sort=False)}",
            ],
            wrong={
                "region_kwh = learning.groupby('region')[['electricity_kwh', 'survey_weight']]"
                ".apply("
                "lambda g: np.average(g.electricity_kwh, weights=g.survey_weight))": "all of",
                "region_kwh = homes.groupby('region').electricity_kwh.mean()": "Use the weights",
                f"region_kwh = {WEIGHTED}.sum()": "totals",
                f"region_kwh = {WEIGHTED.replace('electricity_kwh', 'bill')}.sum()"
                " / homes.groupby('region').survey_weight.sum()": "dollars",
                f"region_kwh = {WEIGHTED}.mean()": "number of rows",
            },
        ),
        3: Answers(
            right=[
                changed("pd.DataFrame(raw(rows), rows.index)"),
                changed("raw(rows).tolist()"),
                changed("keras.ops.convert_to_tensor(raw(rows))"),
                encoder(text="OneHotEncoder(min_frequency=100)"),
                encoder(),
            ],
            wrong={
                changed("raw(homes.loc[rows.index])"): "a new home",
                changed("raw(train)"): "Encode the `rows`",
                changed("raw(rows.sort_index())"): "in their order",
                "codes = {level: i for i, level in enumerate(train.setting.unique())}\n"
                + changed(
                    "np.c_[raw(rows.drop(columns='setting')), rows.setting.map(codes)]"
                ): "`setting`",
                encoder(dropped="['electricity_kwh', 'survey_weight']"): "`bill`",
                encoder(dropped="['electricity_kwh', 'bill']"): "`survey_weight`",
                encoder(dropped=UNFAIR + " + ['region']"): "`region` is a fair",
                encoder(text="OrdinalEncoder()"): "not codes",
                f"encode = lambda rows: pd.get_dummies(rows.drop(columns={UNFAIR}))": "One home",
                "encode = lambda rows, raw=encode: raw(rows) - raw(rows).mean(0)": "comes with",
            },
        ),
        4: Answers(
            right=[
                trained(hidden="layers.Dense(32), layers.LeakyReLU(0.1)"),
                changed("raw(rows).astype(object)"),
                changed("raw(rows).tolist()"),
                rebuilt("kwh_model, layers.Rescaling(1.01), layers.Flatten()"),
            ],
            wrong={
                trained("learning"): "`train` alone",
                trained("homes"): "`train` alone",
                trained("validation"): "`train` alone",
                trained("test"): "`train` alone",
                trained(adapted="homes"): "Adapt it on",
                trained(hidden="layers.Dense(32)"): "activation",
                rebuilt("*kwh_model.layers[:-1]"): "not scaled back",
                trained().replace(".electricity_kwh", ".bill"): "target is `electricity_kwh`",
                rebuilt("layers.Dense(1)"): "hidden layer",
                rebuilt("kwh_model, layers.Rescaling(0.1, offset=10_000)"): "train for longer",
                "kwh_model = history": "`fit` returns a history",
            },
        ),
    }
