"""Lesson 01: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.polynomial import Polynomial
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import islcv
from islcv import simulation
from islcv.exercises import lesson01
from islcv.widgets.lesson01 import DegreeExplorer


def predict(train, test, degree):
    return Polynomial.fit(train.horsepower, train.mpg, degree)(test.horsepower)


def mse(train, test, degree):
    return np.mean((test.mpg - predict(train, test, degree)) ** 2)


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("01")


def test_degree_10_loses_mostly_outside_the_training_range(auto):
    def extra_error(seed):
        train = auto[["horsepower", "mpg"]].sample(30, random_state=seed)
        test = auto.drop(train.index)
        inside = test.horsepower.between(train.horsepower.min(), train.horsepower.max())
        line, tenth = ((test.mpg - predict(train, test, d)) ** 2 for d in (1, 10))
        return (tenth - line)[inside].sum(), (tenth - line)[~inside].sum()

    inside, outside = extra_error(10)
    assert outside > 5 * inside > 0
    inside, outside = np.transpose([extra_error(seed) for seed in range(5000, 5100)])
    assert np.mean(outside > inside) > 0.8
    assert np.mean(inside > 0) > 0.8


def test_training_error_is_usually_the_lower_one():
    def higher(seed):
        rows = simulation.draw("curved", 50, seed=seed)
        training, test = simulation.polynomial_errors(rows[:30], rows[30:], [3]).loc[3]
        return training > test

    assert 0.2 < np.mean([higher(seed) for seed in range(5000, 5500)]) < 0.35


def test_the_rows_that_chose_a_degree_flatter_it():
    # Both sets have ten rows: the median MSE of few rows is low even when nothing is chosen.
    def errors(seed):
        rows, degrees = simulation.draw("curved", 50, seed=seed), range(1, 13)
        chose = simulation.polynomial_errors(rows[:30], rows[30:40], degrees).test
        other = simulation.polynomial_errors(rows[:30], rows[40:], degrees).test
        return chose.min(), other[chose.idxmin()]

    chose, other = np.median([errors(seed) for seed in range(5000, 5500)], axis=0)
    assert 1.2 < other / chose < 1.45


@pytest.fixture(scope="module")
def widget():
    return DegreeExplorer()


@pytest.mark.parametrize("degree", [1, 12])
@pytest.mark.parametrize("n", [20, 300])
def test_the_fit_and_its_errors_are_numpys(widget, degree, n):
    result = widget.set(degree=degree, n=n, seed=6)
    curve = Polynomial.fit(result.train.x, result.train.y, degree)
    errors = [np.mean((rows.y - curve(rows.x)) ** 2) for rows in (result.train, widget.test)]
    assert len(result.train) == n
    np.testing.assert_allclose(result.curve[degree], curve(result.curve.index), atol=1e-6)
    np.testing.assert_allclose(result.errors.loc[degree], errors, rtol=1e-6)


def test_more_rows_flatten_the_right_side_of_the_u(widget):
    def rise(n):
        errors = [widget.set(n=n, seed=seed).errors.test for seed in range(11)]
        return np.median([test[12] - test[3] for test in errors])

    assert rise(30) > 0.5
    assert rise(300) < 0.1


def test_test_errors_above_the_axes_are_marked(widget):
    errors = widget.set(n=20, seed=8).errors.test
    (marks,) = [line for line in widget.right.lines if line.get_marker() == "^"]
    assert list(marks.get_xdata()) == list(errors.index[errors > 5])


def test_a_fit_that_leaves_the_axes_is_marked(widget):
    curve = widget.set(degree=12, n=20, seed=8).curve[12]
    marks = [line for line in widget.left.lines if line.get_marker() in ("^", "v")]
    assert curve.abs().max() > 11
    assert curve.abs().idxmax() in np.concatenate([line.get_xdata() for line in marks])


def argmin_of_a_list(train, validation, degrees):
    errors = [mean_squared_error(validation.mpg, predict(train, validation, d)) for d in degrees]
    return degrees[np.argmin(errors)]


def with_a_dummy(train, test, degree):
    baseline = DummyRegressor().fit(train, train.mpg).predict(test)
    return mse(train, test, degree) / mean_squared_error(test.mpg, baseline)


def with_no_scaler(train, test, degree):
    model = make_pipeline(PolynomialFeatures(degree), LinearRegression())
    predicted = model.fit(train[["horsepower"]], train.mpg).predict(test[["horsepower"]])
    return mean_squared_error(test.mpg, predicted) / mse(train, test, 0)


def with_statsmodels(cars, year, degree):
    formula = "mpg ~ " + " + ".join(f"I((horsepower / 100) ** {d + 1})" for d in range(degree))
    model = smf.ols(formula, cars.query("year < @year")).fit()
    future = cars.query("year >= @year")
    return mean_squared_error(future.mpg, model.predict(future))


def with_islcv(cars, year, degree):
    split = np.flatnonzero(cars.year < year), np.flatnonzero(cars.year >= year)
    return islcv.cross_validate(f"mpg ~ poly(horsepower, {degree})", cars, [split]).error


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("best_degree", argmin_of_a_list),
        ("best_degree", lambda a, b, degrees: min(degrees, key=lambda d: mse(a, b, d) ** 0.5)),
        ("best_degree", lambda a, b, ds: pd.Series({d: mse(a, b, d) for d in ds}).idxmin()),
        ("baseline_ratio", with_a_dummy),
        ("baseline_ratio", with_no_scaler),
        ("baseline_ratio", lambda a, b, d: mse(a, b, d) / b.mpg.sub(a.mpg.mean()).pow(2).mean()),
        ("future_mse", with_statsmodels),
        ("future_mse", with_islcv),
    ],
)
def test_honest_answers_pass(name, answer):
    assert getattr(lesson01, name).check(answer).status == "correct"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("best_degree", lambda a, b, ds: min(ds, key=lambda d: mse(pd.concat([a, b]), b, d))),
        ("best_degree", lambda a, b, ds: min(ds, key=lambda d: abs(mse(a, b, d) - mse(a, a, d)))),
        ("best_degree", lambda a, b, ds: min(ds, key=lambda d: mse(a, b, d) + mse(a, a, d))),
        ("baseline_ratio", lambda a, b, d: 1 - r2_score(b.mpg, predict(a, b, d))),
        ("baseline_ratio", lambda a, b, d: with_a_dummy(a, b, d) ** 0.5),
        ("baseline_ratio", lambda a, b, d: with_a_dummy(a, b, 2)),
        ("future_mse", lambda c, year, d: mse(c[c.year < year], c[c.year > year], d)),
        ("future_mse", lambda c, year, d: mse(c[c.year < year], c, d)),
    ],
)
def test_wrong_answers_fail(name, answer):
    assert getattr(lesson01, name).check(answer).status == "wrong"


@pytest.mark.parametrize("seed", range(10))
def test_a_random_split_never_passes_for_the_future(seed):
    def answer(cars, year, degree):
        test = cars.sample((cars.year >= year).sum(), random_state=seed)
        return mse(cars.drop(test.index), test, degree)

    assert lesson01.future_mse.check(answer).status == "wrong"


@pytest.mark.parametrize("seed", range(5))
def test_half_of_the_validation_rows_never_pass_for_all(seed):
    def answer(train, validation, degrees):
        return argmin_of_a_list(train, validation.sample(frac=0.5, random_state=seed), degrees)

    assert lesson01.best_degree.check(answer).status == "wrong"


def test_the_bug_really_gives_too_low_an_error(auto):
    exercise = lesson01.future_mse
    for year in range(73, 83):
        assert exercise.start(auto, year, 2) < exercise.solution(auto, year, 2)
