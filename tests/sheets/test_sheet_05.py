from keras_cases import variant
from sheet_cases import Answers, SheetCases

SLOPE = "w * y.std() / x.std()"


def recover(slope=SLOPE, intercept=f"y.mean() + b * y.std() - {SLOPE} * x.mean()"):
    return f"recover = lambda w, b, x, y: np.array([{slope}, {intercept}])"


def interval(half_width):
    return f"four_years = [4 * ols_slope + s * {half_width} * ols.bse.education for s in (-1, 1)]"


def network(rows="train", loss="'mse'", target="y"):
    return f"""
import tensorflow as tf
x, y = {rows}[['education']].to_numpy(float), {rows}.wage.to_numpy()
keras.utils.set_random_seed(1)
n = layers.Normalization(mean=x.mean(), variance=x.var())
mean_model = keras.Sequential([keras.Input((1,)), n, layers.Dense(1)])
rate = keras.optimizers.schedules.CosineDecay(np.std({target}) / 10, 150)
mean_model.compile(keras.optimizers.Adam(rate), {loss}, steps_per_execution=150)
mean_model.fit(tf.data.Dataset.from_tensors((x, {target})).repeat(150), shuffle=False, verbose=0)
"""


def wrapped(shift=0):
    return network(target="(y - y.mean()) / y.std()") + (
        f"dollars = layers.Rescaling(y.std(), y.mean() + {shift})\n"
        "mean_model = keras.Sequential([keras.Input((1,)), mean_model, dollars])"
    )


def ratio(fitted="train", scored="validation"):
    return (
        f"line = smf.quantreg('wage ~ education', {fitted}).fit()\n"
        f"total_ratio = line.predict({scored}).sum() / {scored}.wage.sum()"
    )


class TestSheet(SheetCases):
    number = "05"
    answers = {
        1: Answers(
            right=[
                "ols_slope, ols_intercept = np.polyfit(x_train[:, 0], y_train, 1)",
                "from sklearn.linear_model import LinearRegression\n"
                "line = LinearRegression().fit(x_train, y_train)\n"
                "ols_slope, ols_intercept = line.coef_, line.intercept_",
                "from scipy.stats import linregress\n"
                "ols_slope, ols_intercept, *_ = linregress(train.education, train.wage)",
            ],
            wrong={
                "ols_slope, ols_intercept = ols.params": "swapped",
                "ols_intercept, ols_slope = smf.ols('wage ~ education', wages).fit().params": "all",
                "ols_slope, ols_intercept = "
                "np.polyfit(learning.education, learning.wage, 1)": "`train`",
                "ols_slope, ols_intercept = "
                "np.polyfit(train.wage, train.education, 1)": "on the left",
            },
        ),
        2: Answers(
            right=[
                interval("4 * 2"),
                "four_years = tuple(four_years)",
                "four_years = dict(zip(['low', 'high'], four_years))",
                "four_years = ols.t_test('4 * education').conf_int()",
                "four_years = 4 * ols.model.fit(cov_type='HC3').conf_int().loc['education']",
            ],
            wrong={
                "four_years = four_years / 4": "one year",
                interval("4"): "68%",
                interval("1.96"): "uncertainty by four",
                "four_years = 4 * ols.conf_int(0.1).loc['education']": "95%",
                "four_years = 4 * ols.conf_int(0.01).loc['education']": "95%",
                "four_years = four_years + ols_intercept": "intercept",
                "four_years = "
                "4 * smf.ols('wage ~ education', wages).fit().conf_int().iloc[1]": "on `train`",
            },
        ),
        3: Answers(
            right=[
                variant("mean_model", "loss=keras.losses.mean_squared_error"),
                network(),
                wrapped(),
                network(loss="lambda a, p: keras.losses.mean_squared_error(a, p) / 2"),
            ],
            wrong={
                variant(
                    "mean_model", "lambda p: [p[0] - 20, p[1] - 60], loss='mae'"
                ): "squared error",
                variant("mean_model", "lambda p: [p[0], p[1] / 2]"): "ran out of steps",
                variant("mean_model", "lambda p: [p[0] + 4, p[1]]"): "decay to zero",
                network(rows="validation"): "no other rows",
                network(rows="wages"): "no other rows",
                network(target="y / y.std()"): "in dollars",
                wrapped(shift=10): "standard errors from OLS",
                "mean_model = keras.Sequential([keras.Input((1,)), layers.Dense(1)])\n"
                "mean_model.set_weights([np.array([[ols_slope]]), np.array([ols_intercept])])": (
                    "hasn't been trained"
                ),
            },
        ),
        4: Answers(
            right=[
                recover(),
                "recover = lambda w, b, x, y: np.polyfit("
                "x, (w * (x - x.mean()) / x.std(ddof=1) + b) * y.std(ddof=1) + y.mean(), 1)",
                recover().replace("np.array", "pd.Series"),
            ],
            wrong={
                recover(slope="w / x.std()"): "z-scores of the target",
                recover(intercept="b * y.std() + y.mean()"): "at the mean of x",
                recover().replace("y.", "y_train."): "arguments `x` and `y`",
                recover().replace("x.", "x_train."): "arguments `x` and `y`",
                recover(intercept=f"y.mean() - {SLOPE} * x.mean()"): "leaves out `b`",
            },
        ),
        5: Answers(
            right=[
                "a, b = median_fit.params\n"
                "total_ratio = (a + b * validation.education.mean()) / validation.wage.mean()",
                ratio(),
                "from scipy.optimize import linprog\nx = np.c_[np.ones(len(x_train)), x_train]\n"
                "a, b = -linprog(-y_train, A_eq=x.T, b_eq=[0, 0], bounds=(-1, 1)).eqlin.marginals\n"
                "total_ratio = (a + b * validation.education).sum() / validation.wage.sum()",
            ],
            wrong={
                "total_ratio = ols.predict(validation).sum() / validation.wage.sum()": "is OLS",
                "total_ratio = 1 / total_ratio": "upside down",
                ratio(fitted="learning"): "`train` alone",
                ratio(fitted="wages"): "`train` alone",
                ratio(fitted="validation"): "`train` alone",
                ratio(scored="train"): "ratio for `train`",
                ratio(scored="test"): "for `validation`",
                "total_ratio *= 100": "percentage",
            },
        ),
    }
