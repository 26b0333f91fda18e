"""Lesson 05: its claims over many seeds, its widget and its exercises."""

import statistics

import numpy as np
import pandas as pd
import pytest
from numpy.polynomial import Polynomial
from sklearn.metrics import mean_squared_error

import islcv
from islcv import simulation
from islcv.exercises import lesson05
from islcv.widgets.lesson05 import GRID, BiasVarianceExplorer


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_best_degree_follows_the_truth(seed):
    studies = (simulation.bias_variance(t, 30, range(1, 13), seed=seed) for t in simulation.TRUTHS)
    assert [study.errors.test.idxmin() for study in studies] == [1, 3, 7]


@pytest.mark.parametrize("truth", simulation.TRUTHS)
def test_cv_chooses_better_than_it_assesses(truth):
    models, fresh = islcv.polynomials("y", "x", range(1, 13)), simulation.draw(truth, 2000, seed=7)
    missed, lost = [], []
    for seed in range(200, 250):
        rows = simulation.draw(truth, 100, seed=seed)
        cv = islcv.cross_validate(models, rows)
        test = simulation.polynomial_errors(rows, fresh, models).test
        missed.append(abs(cv.error[cv.best] / test[cv.best] - 1))
        lost.append(test[cv.best] / test.min() - 1)
    assert np.mean(lost) < 0.07 < np.mean(missed)


def test_the_fold_sd_falls_where_the_variance_rises():
    study = simulation.bias_variance("curved", 30, [2, 3], sets=60, seed=1)
    models = islcv.polynomials("y", "x", [2, 3])
    results = (islcv.cross_validate(models, pd.DataFrame({"x": study.x, "y": y})) for y in study.y)
    sd = sum(cv.fold_errors.std() for cv in results)
    assert sd[3] < 0.6 * sd[2]
    assert study.errors.variance[3] > study.errors.variance[2]


@pytest.fixture(scope="module")
def widget():
    return BiasVarianceExplorer()


@pytest.mark.parametrize("truth", simulation.TRUTHS)
@pytest.mark.parametrize(("degree", "n", "noise"), [(1, 20, 1.5), (12, 300, 0.25)])
def test_the_fan_and_its_parts_follow_theory(widget, truth, degree, n, noise):
    result = widget.set(degree=degree, n=n, noise=noise, truth=truth)
    x = np.linspace(0, 1, n)
    f = simulation.true_curve(truth, x)
    mean_fit = Polynomial.fit(x, f, degree)
    parts = [np.mean((mean_fit(x) - f) ** 2), noise**2 * (degree + 1) / n, noise**2]
    np.testing.assert_allclose(result.fits.mean(axis=0), mean_fit(GRID), atol=0.1 * noise)
    np.testing.assert_allclose(
        result.errors.loc[degree], [*parts, sum(parts)], rtol=0.15, atol=1e-3 * noise**2
    )


@pytest.mark.parametrize(
    ("truth", "n", "noise", "best"),
    [
        ("curved", 30, 1.0, 3),
        ("curved", 30, 0.5, 5),
        ("curved", 30, 0.25, 5),
        ("nearly straight", 30, 1.0, 1),
        ("nearly straight", 300, 1.0, 2),
        ("nearly straight", 30, 0.25, 2),
    ],
)
def test_the_best_degrees_are_those_that_the_lesson_promises(widget, truth, n, noise, best):
    widget.set(truth=truth, n=n, noise=noise)
    assert f"Best degree: {best}<" in widget.caption.value


def test_forecast_as_a_saving():
    def answer(bias2, variance, noise, times):
        return bias2 + variance + noise - variance * (1 - 1 / times)

    assert lesson05.forecast.check(answer).status == "correct"


def test_the_forecast_comes_true():
    few, many = (simulation.bias_variance("wiggly", n, [5], noise=2).errors for n in (60, 240))
    forecast = lesson05.forecast.solution(*few.loc[5, ["bias²", "variance", "noise"]], times=4)
    assert forecast == pytest.approx(many.test[5], rel=0.02)


def test_squared_bias_with_scikit_learn():
    def answer(fits, truth):
        return mean_squared_error(truth, pd.DataFrame(fits).mean())

    assert lesson05.squared_bias.check(answer).status == "correct"


def test_fit_variance_with_the_sample_variance():
    def answer(fits):
        return statistics.mean(statistics.variance(column) for column in fits.T.tolist())

    assert lesson05.fit_variance.check(answer).status == "correct"


def test_the_bug_really_does_not_shrink():
    study = simulation.bias_variance("curved", 3000, [3], sets=50)
    fits = study.fits(3, study.x)
    assert lesson05.fit_variance.start(fits) > 1
    assert lesson05.fit_variance.solution(fits) < 0.01
