"""Lesson 05: its claims over many seeds, its widget and its exercises."""

import statistics
from copy import deepcopy
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.polynomial import Polynomial
from scipy.optimize import brentq
from sklearn.base import clone

import islcv
from islcv import simulation
from islcv.exercises import lesson05
from islcv.plots.lesson05 import CURVES_SHOWN
from islcv.simulation.curves import legendre
from islcv.widgets.lesson05 import GRID, BiasVarianceExplorer


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("05")


def parts_at_random_x(degree, seed):
    rng = np.random.default_rng(seed)
    x = rng.random((1000, 30))
    y = simulation.true_curve("curved", x) + rng.standard_normal(x.shape)
    design = legendre(x, degree)
    coefficients = np.linalg.solve(design.mT @ design, design.mT @ y[..., None])[..., 0]
    fits = coefficients @ legendre(GRID, degree).T
    bias = fits.mean(axis=0) - simulation.true_curve("curved", GRID)
    return {"bias²": np.mean(bias**2), "variance": fits.var(axis=0).mean()}


@pytest.mark.parametrize("seed", range(1, 21))
def test_random_x_gives_a_u_and_fixed_x_a_gentle_slope(seed):
    parts = pd.DataFrame({degree: parts_at_random_x(degree, seed) for degree in range(1, 8)})
    excess = parts.sum()
    assert excess.idxmin() == 3
    assert excess[7] > excess[2] > excess[1] > 1 > excess[3]
    assert parts.loc["bias²", 6] < 0.05
    assert parts.loc["variance", 3] < parts.loc["variance", 2]
    assert (parts.loc["variance"] > (parts.columns + 1) / 30).all()
    planned = simulation.bias_variance("curved", 30, [1, 3, 12], seed=seed).errors.test
    assert planned[3] < planned[12] < planned[1]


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
    assert np.median(missed) > 0.05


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


@pytest.mark.parametrize(("truth", "noise"), list(product(simulation.TRUTHS, [0.25, 1.5])))
@pytest.mark.parametrize("n", [20, 300])
def test_the_widget_shows_or_marks_everything(widget, truth, noise, n):
    result = widget.set(degree=12, n=n, noise=noise, truth=truth)
    low, high = widget.left.get_ylim()
    assert low < result.fits[:CURVES_SHOWN].min() < result.fits[:CURVES_SHOWN].max() < high
    low, high = widget.right.get_ylim()
    assert result.errors.max(axis=None) < high
    marked = [len(line.get_xdata()) for line in widget.right.lines if line.get_marker() == "v"]
    assert sum(marked) == (result.errors < low).sum().sum()


def test_the_forecast_comes_true():
    few, many = (simulation.bias_variance("wiggly", n, [5], noise=2).errors for n in (60, 240))
    forecast = lesson05.forecast.solution(*few.loc[5, ["bias²", "variance", "noise"]], times=4)
    assert forecast == pytest.approx(many.test[5], rel=0.02)


def test_the_degrees_do_tie_at_the_break_even_point():
    bias2 = simulation.bias_variance("curved", 200, [3, 5], noise=0).errors["bias²"]
    n = round(lesson05.break_even.solution(bias2, 4.0, 3, 5))
    few, many = (
        simulation.bias_variance("curved", rows, [3, 5], noise=2).errors.test
        for rows in (n // 2, n * 2)
    )
    assert (few.idxmin(), many.idxmin()) == (3, 5)


def by_root_finding(bias2, noise, simple, flexible):
    def mse(degree, n):
        return bias2[degree] + noise * (degree + 1) / n + noise

    return brentq(lambda n: mse(simple, n) - mse(flexible, n), 1, 1e6)


def variance_with(copy, variance):
    def answer(model, samples, new):
        fitted = [copy(model).fit(rows[["x"]], rows.y) for rows in samples]
        return variance(np.array([fit.predict(new) for fit in fitted]))

    return answer


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("forecast", lambda b, v, noise, times: b + v + noise - v * (1 - 1 / times)),
        ("forecast", lambda b, v, noise, times: pd.Series([b, v / times, noise]).sum()),
        ("break_even", by_root_finding),
        ("break_even", lambda b, noise, low, high: -noise / b.diff().loc[low + 1 : high].mean()),
        ("model_variance", variance_with(clone, lambda p: p.var(axis=0).mean())),
        ("model_variance", variance_with(deepcopy, lambda p: pd.DataFrame(p).var().mean())),
        (
            "model_variance",
            variance_with(clone, lambda p: np.mean([*map(statistics.variance, p.T)])),
        ),
    ],
)
def test_honest_answers_pass(name, answer):
    assert getattr(lesson05, name).check(answer).status == "correct"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("forecast", lambda b, v, noise, times: b + v / times),
        ("forecast", lambda b, v, noise, times: b + v / times**2 + noise),
        ("break_even", lambda b, noise, low, high: (b[low] - b[high]) / noise / (high - low)),
        ("break_even", lambda b, noise, low, high: (high - low) / (b[low] - b[high])),
        ("break_even", lambda *case: round(by_root_finding(*case))),
        ("model_variance", variance_with(lambda model: model, lambda p: p.var(axis=0).mean())),
        ("model_variance", variance_with(lambda model: model, np.var)),
        ("model_variance", variance_with(clone, np.var)),
        ("model_variance", variance_with(clone, lambda p: p.mean(axis=1).var())),
        ("model_variance", variance_with(clone, lambda p: p.var(axis=0).sum())),
    ],
)
def test_wrong_answers_do_not(name, answer):
    assert getattr(lesson05, name).check(answer).status in ("wrong", "not attempted")
