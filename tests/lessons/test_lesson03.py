"""Lesson 03: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pytest
import statsmodels.api as sm

import islcv
from islcv import r, simulation
from islcv.datasets import shipped
from islcv.exercises import lesson03
from islcv.widgets.lesson03 import LeverageExplorer


def test_the_deltas_part_as_more_rows_are_left_out(auto):
    def gap(k):
        draws = [r.cv_glm(auto, "mpg ~ horsepower", k, rng=r.set_seed(s)) for s in range(500, 530)]
        return np.mean([raw - adjusted for raw, adjusted in draws])

    assert gap(2) > 5 * gap(10) > 100 * gap(392) > 0


def test_the_deltas_agree_far_better_with_each_other_than_with_test_error():
    def distances(seed):
        rows = simulation.draw("curved", 2100, seed=seed)
        raw, adjusted = r.cv_glm(rows[:100], "y ~ poly(x, 3)")
        test = simulation.polynomial_errors(rows[:100], rows[100:], [3]).test.item()
        return abs(raw - adjusted), abs(raw - test)

    between, from_test = np.mean([distances(seed) for seed in range(5000, 5100)], axis=0)
    assert from_test > 200 * between


def test_the_printed_digits_are_rs(reference):
    lesson = (shipped("notebooks") / "03-leave-one-out.ipynb").read_text(encoding="utf-8")
    for degree, error in enumerate(reference["loocv"], start=1):
        assert f"degree {degree:2}: {error:.10f}" in lesson
    assert f"{reference['loocv'][0]:.10f}  {reference['loocv_adjusted'][0]:.10f}" in lesson


@pytest.fixture(scope="module")
def widget():
    return LeverageExplorer()


@pytest.mark.parametrize("car", [1, 15, 30])
@pytest.mark.parametrize("degree", [1, 6])
def test_leverage_residual_and_miss_are_statsmodels(widget, car, degree):
    result = widget.set(car=car, degree=degree)
    design = np.vander(widget.cars.horsepower / 100 - 1.3, degree + 1)
    influence = sm.OLS(widget.cars.mpg.to_numpy(), design).fit().get_influence()
    np.testing.assert_allclose(result.leverages, influence.hat_matrix_diag)
    assert result.residual == pytest.approx(influence.resid[car - 1])
    assert result.miss == pytest.approx(influence.resid_press[car - 1])


def test_what_the_lesson_says_you_should_see(widget):
    edge, crowd, wild = (widget.compute(*setting) for setting in [(1, 2), (5, 2), (1, 6)])
    assert abs(edge.residual) < abs(crowd.residual)
    assert crowd.miss / crowd.residual < 1.1 < 1.4 < edge.miss / edge.residual
    assert wild.leverages[0] > 0.9
    assert wild.miss / wild.residual > 10


def press_residuals(x, y, degree):
    design = np.vander(np.asarray(x) / 100, degree + 1)
    return sm.OLS(np.asarray(y), design).fit().get_influence().resid_press


def test_loocv_mae_with_statsmodels():
    def answer(cars, degree):
        return abs(press_residuals(cars.horsepower, cars.mpg, degree)).mean()

    assert lesson03.loocv_mae.check(answer).status == "correct"


def test_line_loocv_with_statsmodels():
    def answer(x, y):
        return np.mean(press_residuals(x, y, 1) ** 2)

    assert lesson03.line_loocv.check(answer).status == "correct"


def test_line_loocv_gives_rs_number(auto, reference):
    error = lesson03.line_loocv.solution(auto.horsepower.to_numpy(), auto.mpg.to_numpy())
    assert error == pytest.approx(reference["loocv"][0])


def test_loocv_mse_by_position():
    def answer(cars, degree):
        model = f"mpg ~ poly(horsepower, {degree})"
        return islcv.cross_validate(model, cars, islcv.loo()).error

    assert lesson03.loocv_mse.check(answer).status == "correct"


def test_the_bug_shows_only_once_the_rows_are_sorted(auto, reference):
    buggy, right = lesson03.loocv_mse.start, reference["loocv"][1]
    assert buggy(auto, 2) == pytest.approx(right)
    assert buggy(auto.sort_values("horsepower"), 2) < right - 0.1
