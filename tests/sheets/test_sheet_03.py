from sheet_cases import Answers, SheetCases


def layer(arguments="", rows="train[columns]"):
    return (
        f"normalizer = layers.Normalization({arguments})\nnormalizer.adapt({rows}.to_numpy(float))"
    )


def min_max(rows):
    return (
        "from sklearn.preprocessing import MinMaxScaler\n"
        f"validation_scaled = MinMaxScaler().fit({rows}[columns]).transform(validation[columns])"
    )


def wages(inputs):
    return (
        "g = graduates[columns].values\n"
        f"graduate_wages = inherited.predict({inputs}) * y.std() + y.mean()"
    )


class TestSheet(SheetCases):
    number = "03"
    answers = {
        1: Answers(
            right=[
                "from scipy.stats import zscore\nexperience_z = zscore(experience.values)",
                "from sklearn.preprocessing import StandardScaler\n"
                "experience_z = StandardScaler().fit_transform(train[['experience']])",
                "experience_z = experience_z.sort_index()",
            ],
            wrong={
                "experience_z = experience - experience.mean() / experience.std()": "brackets",
                "experience_z = (experience - experience.mean()) / experience.var()": "variance",
                "experience_z = "
                "(experience - wages.experience.mean()) / wages.experience.std()": "in `train`",
                "experience_z = "
                "(experience - learning.experience.mean()) / experience.std()": "in `train`",
                "experience_z = -experience_z": "flipped",
                "experience_z = np.sort(experience_z)": "in order",
            },
        ),
        2: Answers(
            right=[
                min_max("pilot"),
                "p = pilot[columns].values\n"
                "validation_scaled = (validation[columns].values - p.min(0)) / np.ptp(p, axis=0)",
                "validation_scaled = validation_scaled.astype('float32').sort_index()",
                "validation_scaled = validation_scaled[columns[::-1]]",
            ],
            wrong={
                min_max("validation"): "should come from `pilot`",
                "validation_scaled = validation_scaled.clip(0, 1)": "clip",
                min_max("train"): "rows are `pilot`",
                min_max("wages"): "in `pilot`",
                min_max("pd.concat([pilot, validation])"): "`pilot`",
                "validation_scaled = validation_scaled[columns[::-1]].values": "opposite order",
            },
        ),
        3: Answers(
            right=[
                "normalizer = layers.Normalization(mean=x.mean(0), variance=x.var(0))\n"
                "normalizer.build((None, 2))",
                "normalizer = layers.Normalization(mean=x.mean(0), variance=x.var(0))",
                layer("axis=1"),
                "normalizer = layers.Normalization()\nnormalizer.adapt(x[::-1].astype(int))",
            ],
            wrong={
                layer("axis=None"): "axis=None",
                "normalizer = layers.Normalization().adapt(x)": "returns nothing",
                layer(rows="wages[columns]"): "no validation or test rows",
                layer(rows="train[columns[::-1]]"): "opposite order",
                "normalizer = layers.Normalization()": "never adapted",
                "normalizer = layers.Normalization()\nnormalizer(x)": "never adapted",
                layer(rows="learning[columns]"): "no validation or test rows",
                layer(rows="pilot[columns]"): "all of `train[columns]`",
                layer("invert=True"): "invert",
                layer(rows="train[[*columns, 'wage']]"): "3 mean(s)",
                "normalizer = "
                "layers.Normalization(mean=x.mean(0), variance=x.std(0))": "statistics",
            },
        ),
        4: Answers(
            right=[
                "denormalize = lambda z, m, v: pd.DataFrame(m + v**0.5 * z)",
                "denormalize = lambda z, m, v: z * np.sqrt(v.numpy()) + m.numpy()",
                "denormalize = lambda z, m, v: z * np.sqrt(v[0]) + m[0]",
                "denormalize = "
                "lambda z, m, v: np.c_[*(z[:, i] * v[i] ** 0.5 + m[i] for i in (0, 1))]",
                "denormalize = "
                "lambda z, m, v: layers.Normalization(mean=m, variance=v, invert=True)(z)",
            ],
            wrong={
                "denormalize = lambda z, m, v: z * v + m": "square root",
                "denormalize = lambda z, m, v: (z + m) * v**0.5": "order is reversed",
                "denormalize = lambda z, m, v: z * x.std(0) + x.mean(0)": "three arguments",
                "denormalize = lambda z, m, v: z * v**0.5 + normalizer.mean": "three arguments",
                "denormalize = lambda z, m, v: z * v**0.5": "its mean",
            },
        ),
        5: Answers(
            right=[
                wages("(g - train[columns].mean().values) / train[columns].std().values"),
                wages("normalizer(g).numpy()"),
                "graduate_wages = pd.Series(graduate_wages, graduates.index).sort_index()",
            ],
            wrong={
                wages("g"): "raw years",
                wages("(g - g.mean(0)) / g.std(0)"): "their own statistics",
                "graduate_wages = inherited.predict(graduates_z)": "back to dollars",
                wages(
                    "(g - wages[columns].values.mean(0)) / wages[columns].values.std(0)"
                ): "of `x`",
                wages(
                    "(g - learning[columns].values.mean(0)) / learning[columns].values.std(0)"
                ): "of `x`",
                "graduate_wages = graduate_wages - y.mean()": "Add it back",
                "graduate_wages = inherited.predict(graduates_z) * graduates.wage.std() + "
                "graduates.wage.mean()": "of `y`",
            },
        ),
        6: Answers(
            right=[
                "epochs_needed = int(52 * y.mean() * 1000 * 32 / len(y)) + 1",
                "epochs_needed = 52 * y.mean() / 0.001 / (len(y) // 32)",
                "epochs_needed = np.ceil(epochs_needed)",
            ],
            wrong={
                "epochs_needed = 52 * y.mean() / 0.001": "number of steps",
                "epochs_needed /= 52": "weekly",
                "epochs_needed *= len(train) / len(wages)": "through `train`",
                "epochs_needed *= np.median(y) / y.mean()": "median",
                "epochs_needed /= 32": "each batch",
            },
        ),
    }
