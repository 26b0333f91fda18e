"""Lesson 03: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.tree import DecisionTreeRegressor

import islcv
from islcv import r, simulation
from islcv.datasets import shipped
from islcv.exercises import lesson03
from islcv.widgets.lesson03 import LeverageExplorer


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("03")


def influence(x, y, degree):
    return sm.OLS(np.asarray(y), np.vander(np.asarray(x) / 100, degree + 1)).fit().get_influence()


def test_the_two_ringed_leverages(auto):
    leverages = influence(auto.horsepower, auto.mpg, 2).hat_matrix_diag
    assert leverages[[44, 115]].round(3).tolist() == [0.005, 0.094]


def test_the_formula_is_usually_too_low_for_a_tree(auto):
    def shortfall(seed):
        cars = auto.sample(40, random_state=seed)
        X, y = cars[["horsepower"]].to_numpy(), cars.mpg.to_numpy()
        tree = DecisionTreeRegressor(max_depth=2, min_samples_leaf=2, random_state=0)
        fitted = tree.fit(X, y).predict(X)
        own_weight = 1 / (fitted == fitted[:, None]).sum(axis=1)
        return -row_scores(tree, X, y).mean() - np.mean(((y - fitted) / (1 - own_weight)) ** 2)

    assert np.mean([shortfall(seed) > 0 for seed in range(10)]) >= 0.8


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
    truth = sm.OLS(widget.cars.mpg.to_numpy(), design).fit().get_influence()
    np.testing.assert_allclose(result.leverages, truth.hat_matrix_diag)
    assert result.residual == pytest.approx(truth.resid[car - 1])
    assert result.miss == pytest.approx(truth.resid_press[car - 1])


def test_what_the_lesson_says_you_should_see(widget):
    edge, crowd, wild = (widget.compute(*setting) for setting in [(1, 2), (5, 2), (1, 6)])
    assert abs(edge.residual) < abs(crowd.residual)
    assert crowd.miss / crowd.residual < 1.1 < 1.4 < edge.miss / edge.residual
    assert np.round([wild.leverages[0], wild.residual, wild.miss], 2).tolist() == [
        0.95,
        -0.33,
        -7.2,
    ]
    assert wild.miss / wild.residual > 20


def test_every_held_out_prediction_is_inside_the_axes(widget):
    low, high = widget.left.get_ylim()
    for degree in range(1, 7):
        cars = widget.cars
        predicted = cars.mpg - influence(cars.horsepower, cars.mpg, degree).resid_press
        assert predicted.between(low, high).all()


def row_scores(model, X, y):
    return cross_val_score(model, X, y, cv=LeaveOneOut(), scoring="neg_mean_squared_error")


def by_the_leverage_of_a_line(x, y):
    h = 1 / len(x) + (x - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    return np.mean(((y - np.polyval(np.polyfit(x, y, 1), x)) / (1 - h)) ** 2)


def by_the_mean_leverage(x, y):
    return np.mean((influence(x, y, 1).resid / (1 - 2 / len(x))) ** 2)


def worst_in_a_loop(model, X, y):
    def error(i):
        return abs(y[i] - model.fit(X.drop(i), y.drop(i)).predict(X.loc[[i]]).item())

    return max(X.index, key=error)


def most_extreme_value(model, X, y):
    table = X.assign(y=y)
    return ((table - table.mean()) / table.std()).abs().max(axis=1).idxmax()


def by_islcv(cars, degree):
    return islcv.cross_validate(f"mpg ~ poly(horsepower, {degree})", cars, islcv.loo()).error


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("line_loocv", by_the_leverage_of_a_line),
        ("line_loocv", lambda x, y: np.mean(influence(x, y, 1).resid_press ** 2)),
        ("worst_row", worst_in_a_loop),
        ("worst_row", lambda model, X, y: X.index[row_scores(model, X, y).argmin()]),
        ("loocv_mse", by_islcv),
        ("loocv_mse", lambda cars, d: lesson03.loocv_mse.start(cars.reset_index(), d)),
    ],
)
def test_honest_answers_pass(name, answer):
    assert getattr(lesson03, name).check(answer).status == "correct"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("line_loocv", by_the_mean_leverage),
        ("line_loocv", lambda x, y: np.mean(influence(x, y, 2).resid_press ** 2)),
        ("line_loocv", lambda x, y: np.sum(influence(x, y, 1).resid_press ** 2)),
        ("worst_row", lambda model, X, y: y.abs().idxmax()),
        ("worst_row", most_extreme_value),
        ("worst_row", lambda model, X, y: lesson03.worst_row.solution(LinearRegression(), X, y)),
        ("worst_row", lambda model, X, y: X.iloc[:, 0].idxmax()),
        ("worst_row", lambda model, X, y: X.index[row_scores(model, X, y).argmax()]),
        ("loocv_mse", lambda cars, d: by_islcv(cars[1:], d)),
        ("loocv_mse", lambda cars, d: by_islcv(cars, 2)),
    ],
)
def test_wrong_answers_fail(name, answer):
    assert getattr(lesson03, name).check(answer).status == "wrong"


def test_the_worst_row_is_the_mistyped_one():
    found = [lesson03.worst_row.solution(*case) for case in lesson03.worst_row.cases()]
    assert found == [104, 108, 106, 102, 101, 105]


def test_line_loocv_gives_rs_number(auto, reference):
    error = lesson03.line_loocv.solution(auto.horsepower.to_numpy(), auto.mpg.to_numpy())
    assert error == pytest.approx(reference["loocv"][0])


def test_the_bug_shows_only_once_the_rows_are_sorted(auto, reference):
    buggy, right = lesson03.loocv_mse.start, reference["loocv"][1]
    assert buggy(auto, 2) == pytest.approx(right)
    assert buggy(auto.sort_values("horsepower"), 2) < right - 0.1
