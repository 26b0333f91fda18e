import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.datasets import make_moons
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, RepeatedKFold, cross_val_predict
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import islcv
from islcv import compare, kfold, naive_interval, nested_interval
from islcv.core import limits

QUADRATIC = "mpg ~ poly(horsepower, 2)"


def table(n, p, seed):
    values = np.random.default_rng(seed).normal(size=(n, p + 1))
    return pd.DataFrame(values, columns=["y", *(f"x{j}" for j in range(p))])


def nested_by_definition(data, k, repeats, seed, level):
    """The authors' recipe, with a fit for every inner and outer split."""
    y, x = data.y.to_numpy(), data.assign(y=1).to_numpy()
    n, everything = len(y), np.arange(len(y))

    def losses(train, test):
        return (y[test] - x[test] @ np.linalg.lstsq(x[train], y[train])[0]) ** 2

    splits = list(RepeatedKFold(n_splits=k, n_repeats=repeats, random_state=seed).split(y))
    inners, outers = [], []
    for number, (train, test) in enumerate(splits):
        start = number - number % k
        others = [splits[j][1] for j in range(start, start + k) if j != number]
        inners.append(np.concatenate([losses(np.setdiff1d(train, o), o) for o in others]))
        outers.append(losses(np.setdiff1d(everything, test), test))
    a = [(i.mean() - o.mean()) ** 2 for i, o in zip(inners, outers, strict=True)]
    b = [o.var(ddof=1) / len(o) for o in outers]
    inner, s = np.concatenate(inners).mean(), np.concatenate(inners).std()
    inflation = np.sqrt(max(0, np.mean(a) - np.mean(b))) / (s / np.sqrt(n * (k - 1) / k))
    centre = inner - (inner - np.concatenate(outers).mean()) * (1 + ((k - 2) / k) ** 1.5)
    margin = stats.norm.ppf((1 + level) / 2) * np.clip(inflation, 1, np.sqrt(k)) * s / np.sqrt(n)
    return np.maximum([centre, centre - margin, centre + margin], 0)


def test_the_naive_interval_is_the_normal_one_on_scikit_learns_losses(auto):
    folds = KFold(10, shuffle=True, random_state=0)
    predicted = cross_val_predict(LinearRegression(), auto[["weight"]], auto.mpg, cv=folds)
    losses = (auto.mpg - predicted) ** 2
    expected = losses.mean(), *stats.norm.interval(0.9, losses.mean(), stats.sem(losses))
    assert_allclose(naive_interval("mpg ~ weight", auto, level=0.9), expected)


def test_repeats_do_not_narrow_the_naive_interval(auto):
    once, often = (naive_interval(QUADRATIC, auto, kfold(repeats=r)) for r in (1, 30))
    assert often.high - often.low == pytest.approx(once.high - once.low, rel=0.02)


def test_a_holdout_has_only_its_own_rows_to_go_on(auto):
    cv = islcv.cross_validate(QUADRATIC, auto, islcv.holdout(0.2))
    interval = naive_interval(QUADRATIC, auto, islcv.holdout(0.2))
    assert interval.high - interval.estimate == pytest.approx(1.959964 * cv.se.item())


@given(
    st.integers(30, 60), st.integers(1, 5), st.integers(3, 7), st.integers(1, 3), st.integers(0, 99)
)
def test_the_nested_interval_follows_its_definition(n, p, k, repeats, seed):
    data = table(n, p, seed)
    found = nested_interval("y ~ .", data, kfold(k, repeats=repeats, seed=seed), level=0.8)
    assert_allclose(found, nested_by_definition(data, k, repeats, seed, 0.8), rtol=1e-8)


def test_an_estimator_is_fitted_once_for_each_fold_and_each_pair(monkeypatch):
    fits, fit = [], LinearRegression.fit
    monkeypatch.setattr(LinearRegression, "fit", lambda *given: fits.append(1) or fit(*given))
    data, splits = table(43, 3, seed=1), kfold(4, repeats=2)
    found = nested_interval(LinearRegression(), data, splits, target="y")
    assert len(fits) == 2 * (4 + 6)
    assert_allclose(found, nested_interval("y ~ .", data, splits))


def test_working_in_blocks_changes_nothing(auto, monkeypatch):
    whole = nested_interval(QUADRATIC, auto, kfold(5, repeats=7))
    monkeypatch.setattr(limits, "BLOCK", 2 * 4 * len(auto))
    assert_allclose(nested_interval(QUADRATIC, auto, kfold(5, repeats=7)), whole)


@pytest.mark.parametrize("interval", [naive_interval, nested_interval])
class TestBothIntervals:
    def test_rmse_is_the_root_of_mse(self, interval, auto):
        assert_allclose(interval(QUADRATIC, auto, loss="rmse"), np.sqrt(interval(QUADRATIC, auto)))

    def test_an_error_rate_stays_between_0_and_1(self, interval):
        data = table(12, 1, seed=0).assign(y=["a", "b"] * 6)
        splits = kfold(3, repeats=2, stratify="y")
        found = interval(DecisionTreeClassifier(), data, splits, target="y", level=0.999999)
        assert (found.low, found.high) == (0, 1)

    def test_no_mistakes_is_not_certainty(self, interval):
        data = pd.DataFrame({"x": [0, 1] * 15, "y": ["a", "b"] * 15})
        with pytest.raises(ValueError, match="3/n"):
            interval(DecisionTreeClassifier(), data, kfold(3), target="y")

    @pytest.mark.parametrize(
        ("options", "message"),
        [
            ({"level": 95}, "level=0.95"),
            ({"loss": lambda y, guess: np.median(abs(y - guess))}, "a loss for each row"),
            ({"splits": kfold(5, groups="year")}, "independent rows"),
            ({"splits": islcv.rolling(time="year")}, "independent rows"),
        ],
    )
    def test_refusals(self, interval, auto, options, message):
        with pytest.raises(ValueError, match=message):
            interval(QUADRATIC, auto, **options)


@pytest.mark.parametrize("splits", [kfold(2), islcv.loo(), islcv.holdout(repeats=9)])
def test_nesting_needs_folds(auto, splits):
    with pytest.raises(ValueError, match="three or more folds"):
        nested_interval(QUADRATIC, auto, splits)


def test_the_corrected_t_of_scikit_learns_example(reference):
    x, y = make_moons(100, noise=0.352, random_state=1)
    models = {kernel: SVC(kernel=kernel) for kernel in ("rbf", "linear")}
    data, splits = pd.DataFrame(x).assign(y=y), kfold(10, repeats=10, stratify="y")
    cv = islcv.cross_validate(models, data, splits, target="y", loss="1-auc")
    found, published = compare(cv, "linear", "rbf"), reference["corrected_t_test_moons"]
    assert found.t == pytest.approx(published["t"], abs=5e-4)
    assert found.p / 2 == pytest.approx(published["p_one_sided"], abs=5e-4)
    plain = stats.ttest_rel(cv.fold_errors.linear, cv.fold_errors.rbf)
    assert plain.statistic == pytest.approx(published["uncorrected_t"], abs=5e-4)


@pytest.fixture
def cv(auto):
    models = {1: "mpg ~ horsepower", 2: QUADRATIC, "raw": "mpg ~ horsepower + I(horsepower**2)"}
    return islcv.cross_validate(models, auto, islcv.holdout(98, repeats=15))


def test_a_comparison_is_a_paired_t_test_with_more_variance(cv):
    found, plain = compare(cv, 1, 2), stats.ttest_rel(cv.fold_errors[1], cv.fold_errors[2])
    assert found.t == pytest.approx(plain.statistic / np.sqrt(1 + 15 * 98 / 294))
    assert compare(cv, 1, 2, level=1 - found.p).low == pytest.approx(0, abs=1e-8)
    assert_allclose(compare(cv, 2, 1), [-found[0], -found.high, -found.low, -found.t, found.p])


def test_two_spellings_of_one_model_do_not_differ(cv):
    assert compare(cv, 2, "raw") == (0, 0, 0, 0, 1)


def test_comparisons_that_cannot_be_made(cv, auto):
    models = islcv.polynomials("mpg", "horsepower", [1, 2])
    for result, second, message in [
        (cv, 3, "Choose from 1, 2, 'raw'"),
        (cv.fold_errors, 2, "the result of cross_validate"),
        (islcv.cross_validate(models, auto, islcv.holdout()), 2, "One split"),
        (islcv.cross_validate(models, auto, islcv.loo(), loss="rmse"), 2, "single row"),
    ]:
        with pytest.raises(ValueError, match=message):
            compare(result, 1, second)
