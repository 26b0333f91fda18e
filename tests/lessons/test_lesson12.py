"""Lesson 12: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import islcv
from islcv.exercises import lesson12
from islcv.widgets.lesson12 import ResampleExplorer, resampled_alphas


def test_one_data_sets_resamples_show_the_spread_over_all_data_sets():
    rng = np.random.default_rng(12)
    worlds = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1.25]], (3000, 100))
    alphas = [np.polyfit(y - x, y, 1)[0] for x, y in worlds.swapaxes(1, 2)]
    boots = [resampled_alphas(world, 500, seed) for seed, world in enumerate(worlds[:300])]
    low, high = np.quantile(boots, [0.025, 0.975], axis=1)
    assert np.std(boots, axis=1).mean() == pytest.approx(np.std(alphas), rel=0.06)
    assert np.mean((low < 0.6) & (high > 0.6)) == pytest.approx(0.94, abs=0.03)


def test_naive_flatters_out_of_bag_is_gloomy_and_632_plus_is_between():
    def errors(seed):
        values = np.random.default_rng([12, seed]).normal(size=(50, 11))
        data = pd.DataFrame(values[:, 1:]).add_prefix("x").assign(y=values.sum(axis=1))
        return islcv.bootstrap_error("y ~ .", data, 25, seed=seed)

    mean = pd.concat(errors(seed) for seed in range(80)).mean()
    truth = (1 + 1 / 50) * (50 - 2) / (50 - 10 - 2)
    assert mean["naive"] < 0.9 * truth
    assert mean["out-of-bag"] > 1.15 * truth
    assert mean[".632+"] == pytest.approx(truth, rel=0.1)


@pytest.fixture(scope="module")
def widget():
    return ResampleExplorer()


def alpha(returns):
    (xx, xy), (_, yy) = np.cov(returns.X, returns.Y)
    return (yy - xy) / (xx + yy - 2 * xy)


@pytest.mark.parametrize(("repeats", "n"), [(10, 25), (200, 100)])
def test_it_is_the_packages_bootstrap(widget, repeats, n):
    result = widget.set(repeats=repeats, n=n, seed=3)
    expected = islcv.bootstrap(alpha, islcv.load("Portfolio")[:n], repeats, seed=3).replicates
    np.testing.assert_allclose(result.alphas, expected)
    np.testing.assert_allclose(result.running_se, expected.expanding().std()[1:])


def test_resamples_steady_the_se_and_only_rows_shrink_it(widget):
    few, many, small = (
        np.array([widget.compute(repeats, n, seed).running_se[-1] for seed in range(40)])
        for repeats, n in [(50, 100), (2000, 100), (2000, 25)]
    )
    assert few.mean() == pytest.approx(many.mean(), rel=0.05)
    assert few.std() == pytest.approx(0.01, abs=0.003)
    assert many.std() < 0.002
    assert small.mean() > 1.5 * many.mean()


@pytest.mark.parametrize("seed", range(1, 9))
def test_median_se_with_scipy(seed):
    def answer(incomes):
        options = {"n_resamples": 1000, "method": "percentile", "random_state": seed}
        return stats.bootstrap([incomes], np.median, **options).standard_error

    assert lesson12.median_se.check(answer).status == "correct"


def test_out_of_bag_error_with_pandas():
    def answer(losses, counts):
        return pd.DataFrame(losses).where(counts == 0).mean().mean()

    assert lesson12.out_of_bag_error.check(answer).status == "correct"


def test_correlation_se_with_our_bootstrap():
    def answer(x, y):
        pairs = pd.DataFrame({"x": x, "y": y})
        return islcv.bootstrap(lambda rows: rows.corr().iloc[0, 1], pairs, 500, seed=5).se

    assert lesson12.correlation_se.check(answer).status == "correct"


def test_the_bug_really_gives_one_over_root_n():
    for x, y in lesson12.correlation_se.cases():
        assert lesson12.correlation_se.start(x, y) == pytest.approx(len(x) ** -0.5, rel=0.1)
