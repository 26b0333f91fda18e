"""Lesson 11: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import islcv
from islcv.exercises import lesson11
from islcv.widgets.lesson11 import LadderExplorer, average_error, studies

FORMULA = "y ~ ."


def study(seed, interval, splits):
    """An interval, and the true error of the fit, for 100 rows and 20 predictors."""
    values = np.random.default_rng([11, seed]).normal(size=(100, 21))
    data = pd.DataFrame(values, columns=["y", *(f"x{j}" for j in range(20))])
    coefficients = np.linalg.lstsq(data.assign(y=1), data.y)[0]
    return *interval(FORMULA, data, splits, level=0.9), 1 + coefficients @ coefficients


def coverage(count, interval, splits):
    runs = [study(seed, interval, splits) for seed in range(count)]
    runs = pd.DataFrame(runs, columns=["estimate", "low", "high", "truth"])
    return runs.assign(missed=~runs.truth.between(runs.low, runs.high))


@pytest.fixture(scope="module")
def naive():
    return coverage(600, islcv.naive_interval, islcv.kfold(10))


def test_cv_does_not_track_this_fits_error(naive):
    assert abs(naive.estimate.corr(naive.truth)) < 0.1


def test_a_naive_90_percent_interval_misses_about_21_percent(naive):
    assert naive.missed.mean() == pytest.approx(0.21, abs=0.04)


def test_the_nested_one_misses_about_10_percent_or_less(naive):
    nested = coverage(200, islcv.nested_interval, islcv.kfold(10, repeats=20))
    assert nested.missed.mean() <= 0.12
    assert 1.2 < (nested.high - nested.low).mean() / (naive.high - naive.low).mean() < 1.6


def test_the_correction_stops_false_alarms():
    def p_values(seed):
        u, v, noise = np.random.default_rng([12, seed]).normal(size=(3, 100))
        rows = pd.DataFrame({"u": u, "v": v, "y": u + v + noise})
        cv = islcv.cross_validate({0: "y ~ u", 1: "y ~ v"}, rows, islcv.kfold(10, repeats=10))
        return stats.ttest_rel(*cv.fold_errors.to_numpy().T).pvalue, islcv.compare(cv, 0, 1).p

    plain, corrected = np.mean(np.array([p_values(seed) for seed in range(300)]) < 0.05, axis=0)
    assert plain > 0.45
    assert corrected < 0.08


@pytest.fixture(scope="module")
def widget():
    return LadderExplorer()


@pytest.mark.parametrize(("p", "level"), [(2, 0.5), (20, 0.99)])
def test_a_rung_is_the_packages_interval_less_the_error_on_new_rows(widget, p, level):
    def rows(rng, n):
        x = rng.normal(size=(n, p))
        return pd.DataFrame(x).add_prefix("x").assign(y=1 + x.sum(axis=1) + rng.normal(size=n))

    rng = np.random.default_rng(7)
    data, new = rows(rng, 100), rows(rng, 200_000)
    truth = np.mean((new.y - islcv.fit("y ~ .", data).predict(new)) ** 2)
    result = widget.set(p=p, level=level, target="this fit")
    naive = islcv.naive_interval("y ~ .", data, level=level)
    nested = islcv.nested_interval("y ~ .", data, islcv.kfold(10, repeats=10), level=level)
    np.testing.assert_allclose(result["naive"][:, 7] + truth, naive[1:], atol=0.01)
    np.testing.assert_allclose(result["nested"][:, 7] + truth, nested[1:], atol=0.01)


@pytest.mark.parametrize("p", [2, 20])
def test_the_average_fit_has_the_mean_of_the_true_errors(p):
    truth = studies(100, p).truth
    assert average_error(p) == pytest.approx(truth.mean(), abs=3 * truth.sem())


def test_the_readout_counts_the_misses(widget):
    widget.set(p=20, level=0.9, target="average fit")
    runs = studies(100, 20)
    misses = np.sum(abs(runs.naive - average_error(20)) > 1.644854 * runs.naive_se)
    assert f"Naive: {misses} miss" in widget.caption.value


@pytest.mark.parametrize("distribution", [stats.norm, stats.t(399)])
def test_interval_with_normal_or_t_quantiles(distribution):
    def answer(losses, level):
        return losses.mean() + stats.sem(losses) * np.array(distribution.interval(level))

    assert lesson11.interval.check(answer).status == "correct"


def test_corrected_t_from_scipys_paired_test():
    def answer(first, second, k):
        return stats.ttest_rel(first, second).statistic / np.sqrt(1 + len(first) / (k - 1))

    assert lesson11.corrected_t.check(answer).status == "correct"


@pytest.mark.parametrize(
    "answer",
    [lambda losses: stats.sem(losses.mean(axis=0)), lambda losses: stats.sem(losses, 1).mean()],
)
def test_standard_error_averaging_first_or_last(answer):
    assert lesson11.standard_error.check(answer).status == "correct"
