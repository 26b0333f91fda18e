"""Lesson 01: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.polynomial import Polynomial
from sklearn.metrics import mean_squared_error, root_mean_squared_error

import islcv
from islcv import simulation
from islcv.exercises import lesson01
from islcv.widgets.lesson01 import DegreeExplorer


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


def predict(train, test, degree):
    return np.polyval(np.polyfit(train.horsepower, train.mpg, degree), test.horsepower)


def test_typical_miss_with_scikit_learn():
    def answer(train, test, degree):
        return root_mean_squared_error(test.mpg, predict(train, test, degree))

    assert lesson01.typical_miss.check(answer).status == "correct"


def test_best_degree_with_argmin():
    def answer(train, validation, degrees):
        errors = [
            mean_squared_error(validation.mpg, predict(train, validation, d)) for d in degrees
        ]
        return degrees[np.argmin(errors)]

    assert lesson01.best_degree.check(answer).status == "correct"


def test_future_mse_with_statsmodels():
    def answer(cars, year, degree):
        formula = "mpg ~ " + " + ".join(f"I((horsepower / 100) ** {d + 1})" for d in range(degree))
        model = smf.ols(formula, cars.query("year < @year")).fit()
        future = cars.query("year >= @year")
        return mean_squared_error(future.mpg, model.predict(future))

    assert lesson01.future_mse.check(answer).status == "correct"


def test_the_bug_really_is_too_rosy():
    exercise, case = lesson01.future_mse, (islcv.load("Auto"), 80, 2)
    assert exercise.start(*case) < exercise.solution(*case)
