"""The downloaded tables against figures published for them, and the split of the French data."""

import numpy as np
import pandas as pd
import pytest
import rdata
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_poisson_deviance, root_mean_squared_error
from sklearn.model_selection import KFold, cross_val_score, train_test_split

from tabcourse.data import case_tables, downloads, remote
from tabcourse.data.french_split import published_split, r_sample
from tabcourse.data.rda import read_rda
from tabcourse.errors import CourseError


def loaded(name):
    if not downloads.available(name):
        pytest.skip(f"{name} is not on this computer: run `tabcourse fetch`")
    return downloads.load(name)


@pytest.fixture(scope="module")
def policies():
    return loaded("french_policies")


@pytest.fixture(scope="module")
def claims():
    return loaded("french_claims")


@pytest.fixture(scope="module")
def joined(policies, claims):
    amounts = claims.groupby("IDpol")["ClaimAmount"].sum()
    return policies.assign(amount=policies["IDpol"].map(amounts).fillna(0))


@pytest.fixture(scope="module")
def claimants(joined):
    return joined.query("amount > 0").eval("target = amount / Exposure")


def unusual(claimants):
    return [
        np.abs(stats.zscore(np.log10(claimants["target"]))) > 3,
        claimants["VehAge"] > 30,
        claimants["DrivAge"] > 90,
        claimants["BonusMalus"] > 150,
    ]


def test_energy():
    homes = loaded("energy")
    assert len(homes) == 5686
    assert homes.notna().all(axis=None)
    assert homes["region"].nunique() == 9
    assert homes["bill"].mean() == pytest.approx(1882.34, abs=0.005)
    slope, intercept = np.polyfit(homes["age"], homes["bill"], 1)
    assert (round(intercept, 2), round(slope, 3)) == (1617.83, 5.058)


@pytest.mark.parametrize("floor_areas", [[900, 700], [700], [700, 901]])
def test_energy_extracts_that_do_not_line_up_are_refused(floor_areas):
    with pytest.raises(CourseError, match="same order"):
        case_tables.join_energy(
            pd.DataFrame({"TOTSQFT_EN": [700.0, 900.0]}), pd.DataFrame({"square_feet": floor_areas})
        )


def test_swedish_63_and_its_straight_line():
    table = loaded("swedish_63")
    assert len(table) == 63
    assert table.mean().tolist() == pytest.approx([22.904762, 98.187302])
    x, y = table[["claims"]].to_numpy(), table["payment"]
    scores = cross_val_score(
        LinearRegression(), x, y, cv=KFold(10), scoring="neg_mean_absolute_error"
    )
    assert round(-scores.mean(), 3) == 30.697
    assert LinearRegression().fit(x, y).predict([[13]]).round(1) == 64.4


def test_french_totals(policies, claims):
    assert (policies.shape, claims.shape) == ((678_013, 12), (26_639, 2))
    assert policies["ClaimNb"].sum() == 36_102
    assert round(policies["Exposure"].sum(), 3) == 358_499.445
    assert round(claims["ClaimAmount"].sum(), 2) == 60_697_930.68


def test_french_joins(joined, claims, claimants):
    assert claims["IDpol"].nunique() == 24_950
    assert len(claimants) == 24_944
    assert len(joined.query("ClaimNb > 0 and amount == 0")) == 9_116
    _, test = train_test_split(joined["amount"] > 0, test_size=0.2, random_state=37)
    assert (len(test), test.sum()) == (135_603, 4_904)


def test_french_outlier_counts(claimants):
    assert [rule.sum() for rule in unusual(claimants)] == [299, 20, 14, 40]


@pytest.mark.parametrize(
    ("factor", "raw", "on_logs"),
    [
        ("Area", 0.562, 2.86e-8),
        ("VehBrand", 0.640, 3.65e-60),
        ("VehGas", 0.220, 0.857),
        ("Region", 0.974, 6.56e-36),
    ],
)
def test_french_anova(claimants, factor, raw, on_logs):
    groups = [group for _, group in claimants.groupby(factor, observed=True)["target"]]
    assert stats.f_oneway(*groups).pvalue == pytest.approx(raw, abs=0.0005)
    assert stats.f_oneway(*map(np.log10, groups)).pvalue == pytest.approx(on_logs, rel=0.002, abs=0)


def test_french_mean_baseline(claimants):
    kept = claimants["target"][~np.any(unusual(claimants), axis=0)]
    train, test = train_test_split(kept, test_size=0.2, random_state=37)
    assert round(root_mean_squared_error(test, np.full(len(test), train.mean())), 2) == 9_983.06


def test_published_split(policies, claims):
    learning, test = published_split(policies, claims)
    assert (len(learning), len(test)) == (610_206, 67_801)
    assert (test["IDpol"].sum(), test["ClaimNb"].sum()) == (177_201_571_065, 2_645)
    assert not learning["IDpol"].isin(test["IDpol"]).any()
    rate = learning["ClaimNb"].sum() / learning["Exposure"].sum()
    scores = [
        100 * mean_poisson_deviance(rows["ClaimNb"], rate * rows["Exposure"])
        for rows in (learning, test)
    ]
    assert np.round(scores, 3).tolist() == [25.213, 25.445]


def test_r_sample_draws_each_row_once_and_refuses_too_many():
    assert sorted(r_sample(1000, 1000, seed=1)) == list(range(1000))
    assert r_sample(1000, 10, seed=1).tolist() == r_sample(1000, 1000, seed=1)[:10].tolist()
    with pytest.raises(ValueError, match="between 0 and n"):
        r_sample(3, 4, seed=1)


def test_text_and_factors_come_back_from_an_rda_file(tmp_path):
    table = pd.DataFrame(
        {
            "town": pd.array(["Évry", "", None, "Lyon"], dtype="string"),
            "fuel": pd.Categorical(["gas", None, "oil", "gas"], ["oil", "gas"]),
            "size": [1.5, 2.0, np.nan, 4.0],
        },
        index=pd.Index(list("abcd"), dtype=object),
    )
    for compression in ("xz", "bzip2"):
        rdata.write_rda(tmp_path / "table.rda", {"table": table}, compression=compression)
        result = read_rda(tmp_path / "table.rda")
        assert result["town"].fillna("missing").tolist() == ["Évry", "", "missing", "Lyon"]
        pd.testing.assert_frame_equal(
            result[["fuel", "size"]], table[["fuel", "size"]].reset_index(drop=True)
        )


def test_whole_numbers_and_truth_values_keep_their_gaps(tmp_path):
    table = pd.DataFrame({"rooms": [3, None, -1], "rented": [True, False, None]})
    table = table.astype({"rooms": "Int32", "rented": "boolean"})
    table.index = pd.Index(list("abc"), dtype=object)
    for version in (2, 3):
        rdata.write_rda(tmp_path / "t.rda", {"t": table}, compression="xz", format_version=version)
        pd.testing.assert_frame_equal(read_rda(tmp_path / "t.rda"), table.reset_index(drop=True))


def test_an_rda_file_with_other_objects_is_refused(tmp_path):
    rdata.write_rda(tmp_path / "roots.rda", {"roots": np.array([1j, -1j])}, compression="xz")
    with pytest.raises(CourseError, match="more than a plain table"):
        read_rda(tmp_path / "roots.rda")


def test_the_claims_are_read_as_rdata_reads_them(claims):
    (file,) = map(remote.find, downloads.FILES["french_claims"])
    (expected,) = rdata.read_rda(file, default_encoding="utf-8").values()
    np.testing.assert_array_equal(claims.to_numpy(float), expected.to_numpy(float))


def test_the_parsed_copy_equals_the_parsed_file():
    loaded("energy")
    paths = [remote.find(file) for file in downloads.FILES["energy"]]
    pd.testing.assert_frame_equal(downloads.load("energy"), case_tables.energy(*paths))
