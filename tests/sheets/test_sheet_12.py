from sheet_cases import Answers, SheetCases


def by_hand(body, test=">="):
    return (
        "from sklearn.metrics import precision_score as P, recall_score as R\n"
        f"def precision_and_recall(a, p, t):\n f = p {test} t\n return {body}"
    )


def network(hidden="'relu'", last="'sigmoid'", loss="'binary_crossentropy'", fit="epochs=1"):
    return (
        "keras.utils.set_random_seed(1)\n"
        "model = keras.Sequential(\n"
        f" [keras.Input((2,)), layers.Dense(24, {hidden}), layers.Dense(1, {last})])\n"
        f"model.compile(keras.optimizers.Adam(0.03), {loss})\n"
        + (f"model.fit(x_train, y_train, batch_size=1024, verbose=0, {fit})" if fit else "")
    )


LOGITS = "keras.losses.BinaryCrossentropy(from_logits=True)"


def on(rows, fit="epochs=20"):
    return network(fit=fit).replace("x_train, y_train", rows)


VALIDATION = "x_validation, y_validation"
WATCH = f"epochs=20, validation_data=({VALIDATION}), validation_batch_size=10_000"
STACKED = "np.r_[x_train, x_validation], np.r_[y_train, y_validation]"
OWN_LOSS = "lambda a, z: keras.ops.binary_crossentropy(a, z, from_logits=True)"


class TestSheet(SheetCases):
    number = "12"
    answers = {
        1: Answers(
            right=[
                "start_bias = np.log([y_train.sum() / (y_train == 0).sum()])",
                "lazy_accuracy, start_bias = np.float32([1 - y_validation.mean(), start_bias])",
                "start_bias = keras.ops.log(np.float32(base_rate / (1 - base_rate)))",
            ],
            wrong={
                "lazy_accuracy = y_validation.mean()": "gets wrong",
                "start_bias = base_rate": "give a logit",
                "start_bias = np.log(base_rate)": "log of the odds",
                "start_bias = -start_bias": "upside down",
                "lazy_accuracy = 1 - base_rate": "Use `y_validation`",
                "lazy_accuracy = 1 - y.mean()": "Use `y_validation`",
                "start_bias = logit(y_validation.mean())": "Use `base_rate`",
                "start_bias = logit(y.mean())": "Use `base_rate`",
            },
        ),
        2: Answers(
            right=[
                by_hand("np.array([P(a, f, zero_division=0), R(a, f)])"),
                by_hand("pd.Series({'precision': P(a, f, zero_division=0), 'recall': R(a, f)})"),
                by_hand("[a @ f / (f.sum() + 1e-9), a @ f / a.sum()]"),
            ],
            wrong={
                by_hand("R(a, f), P(a, f)"): "swapped",
                by_hand("P(a, f), R(a, f)", test=">"): "`>=`",
                by_hand("a[f].sum() / f.sum(), R(a, f)"): "divide by zero",
                by_hand("P(a, f), R(a, f)").replace("f = p >= t", "f = p >= 0.5"): "`threshold`",
                by_hand("P(y_validation, f), R(y_validation, f)"): "raised",
                by_hand("100 * P(a, f), 100 * R(a, f)"): "percentages",
            },
        ),
        3: Answers(
            right=[
                network(fit="epochs=10"),
                "model = keras.Sequential([keras.Input((2,)), model, "
                "layers.Activation('sigmoid')])",
                network(hidden="None", fit="epochs=20").replace(
                    "layers.Dense(1", "layers.LeakyReLU(), layers.Dense(1"
                ),
                network(last="None", loss=OWN_LOSS, fit="epochs=10"),
                network(fit=WATCH),
                network(fit="epochs=15, validation_split=0.1"),
                on(STACKED, "epochs=10, validation_split=0.3"),
            ],
            wrong={
                network(loss=LOGITS, fit=""): "Remove one",
                network(last="'softmax'", fit=""): "always 1",
                network(fit=""): "Call `fit`",
                network(last="None"): "doesn't suit",
                network(hidden="None"): "is a logistic regression",
                network(fit="epochs=3, class_weight={0: 1, 1: 10}"): "class weights",
                on(VALIDATION): "on the validation rows",
                on(VALIDATION, "epochs=1"): "on `x_train` alone",
                on(VALIDATION, WATCH): "on the validation rows",
                on(VALIDATION)
                + f"\nmodel.evaluate({VALIDATION}, verbose=0)": "on the validation rows",
                on("scaler.transform(x), y"): "on all the rows",
                on("scaler.transform(x), y", WATCH): "on all the rows",
                on("scaler.transform(x), y", "validation_split=0.3"): "a split of all the rows",
                on(STACKED, "validation_split=0.1"): "a split of all the rows",
                on(VALIDATION, "validation_split=0.2"): "a split of the validation rows",
                on("scaler.inverse_transform(x_train), y_train", "epochs=5"): "`x_train` as it is",
            },
        ),
        4: Answers(
            right=[
                "auc = roc_auc_score(y_validation, logit(scores))",
                "auc = roc_auc_score(y_validation, corrected)",
                "from scipy.stats import mannwhitneyu\n"
                "ones, zeros = scores[y_validation == 1], scores[y_validation == 0]\n"
                "auc = mannwhitneyu(ones, zeros)[0] / len(ones) / len(zeros)",
            ],
            wrong={
                "auc = roc_auc_score(y_validation, scores > 0.5)": "flags",
                "auc = 1 - auc": "wrong way round",
                "average_precision = auc": "other metric",
                "auc = roc_auc_score(y_train, her_model.predict_proba(x_train)[:, 1])": "`scores`",
                "auc = roc_auc_score(y_validation, "
                "logistic.decision_function(x_validation))": "`scores`",
            },
        ),
        5: Answers(
            right=[
                "w = (y_train == 0).sum() / (y_train[keep] == 0).sum()\n"
                "corrected = list(scores / (scores + w * (1 - scores)))",
                "corrected = expit(logit(scores) + start_bias - logit(y_train[keep].mean()))",
                "corrected = pd.DataFrame(scores / (6 - 5 * scores))",
            ],
            wrong={
                "corrected = scores / 6": "the odds",
                "corrected = expit(logit(scores) + np.log(6))": "other way",
                "corrected = expit(logit(scores) + start_bias)": "one in six",
                "corrected = logit(corrected)": "sigmoid",
                "corrected = scores * base_rate / scores.mean()": "shift",
                "corrected = expit(logit(scores) - np.log(5))": "shift",
            },
        ),
        6: Answers(
            right=[
                "score_threshold = 6 * 5 / (6 * 5 + 20)\n"
                "total_cost = np.where(corrected >= 0.2, 5 * (1 - y_validation), 20 * y_validation)"
                ".sum()",
                "odds = 0.25 * (y_train == 0).sum() / (y_train[keep] == 0).sum()\n"
                "score_threshold = odds / (1 + odds)",
                "total_cost = np.float32([total_cost])",
            ],
            wrong={
                "score_threshold = 0.2": "inflated",
                "score_threshold = expit(logit(0.2) - np.log(6))": "must go up",
                "total_cost /= len(scores)": "per man",
                "score_threshold = 0.8": "swapped",
                "total_cost = np.where(scores >= 0.2, 5 * (1 - y_validation), "
                "20 * y_validation).sum()": "Apply it",
            },
        ),
    }
