"""Lesson 04: its claims over many seeds, its widget and its exercises."""

from functools import partial
from math import comb

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score

import islcv
from islcv.datasets import shipped
from islcv.exercises import lesson04
from islcv.plots.cars import POWERS
from islcv.widgets.lesson04 import FoldExplorer


@pytest.fixture(scope="module")
def lesson():
    return (shipped("notebooks") / "04-k-fold.ipynb").read_text(encoding="utf-8")


def errors(auto, splits):
    models = islcv.polynomials("mpg", "horsepower", [2, 3])
    return islcv.cross_validate(models, auto, splits).repeat_errors


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("04")


def test_on_average_ten_folds_prefer_degree_7_to_degree_6(auto):
    models = islcv.polynomials("mpg", "horsepower", [6, 7])
    assert islcv.cross_validate(models, auto, islcv.kfold(10, seed=77, repeats=200)).best == 7


def test_a_table_sorted_by_its_response_overstates_the_error(auto):
    for seed in range(10):
        cars = auto.sample(100, random_state=seed).sort_values("mpg")
        X, y = cars[["horsepower"]].to_numpy(), cars.mpg.to_numpy()
        plain, shuffled = (
            np.mean((y - cross_val_predict(LinearRegression(), X, y, cv=cv)) ** 2)
            for cv in (5, KFold(5, shuffle=True, random_state=seed))
        )
        assert plain > 1.2 * shuffled


def test_other_cars_move_the_error_far_more_than_other_shuffles(auto):
    squares = (auto.mpg - Polynomial.fit(auto.horsepower, auto.mpg, 2)(auto.horsepower)) ** 2
    means = np.random.default_rng(0).choice(squares, (4000, len(auto))).mean(axis=1)
    assert np.quantile(means, [0.05, 0.95]).round().tolist() == [16, 22]


def test_ten_folds_are_far_steadier_than_one_split(auto):
    halves = errors(auto, islcv.holdout(0.5, seed=77, repeats=500))
    tenfold = errors(auto, islcv.kfold(10, seed=77, repeats=500))
    assert 15 < halves[2].std() / tenfold[2].std() < 25


def test_shared_folds_steady_a_comparison(auto):
    one, other = (errors(auto, islcv.kfold(10, seed=seed, repeats=500)) for seed in (77, 78))
    assert (other[3] - one[2]).std() > 2 * (one[3] - one[2]).std()


def test_the_parabola_wins_every_fold_in_about_half_of_all_shuffles(auto):
    models = islcv.polynomials("mpg", "horsepower", [1, 2])
    folds = islcv.cross_validate(models, auto, islcv.kfold(10, seed=77, repeats=500)).fold_errors
    sweeps = (folds[2] < folds[1]).to_numpy().reshape(500, 10).all(axis=1)
    assert 0.4 < sweeps.mean() < 0.6


def test_the_chance_of_an_empty_fold_is_the_exact_one(lesson):
    all_filled = sum((-1) ** j * comb(10, j) * (1 - j / 10) ** 30 for j in range(11))
    assert f"empty in {1 - all_filled:.0%} of the draws" in lesson


def test_the_printed_digits_are_rs_and_islps(lesson, reference):
    for degree, error in enumerate(reference["tenfold_seed7"], start=1):
        assert f"degree {degree:2}: {error:.10f}" in lesson
    for error in reference["islp_tenfold_state0_mean_of_folds"]:
        assert f"averaged {error:.8f}" in lesson


@pytest.fixture(scope="module")
def widget():
    return FoldExplorer()


@pytest.mark.parametrize(("k", "fold"), [(2, 1), (2, 2), (20, 1), (20, 20)])
def test_the_folds_and_their_errors_are_scikit_learns(widget, auto, k, fold):
    result = widget.set(k=k, fold=fold, seed=3)
    folds = list(KFold(k, shuffle=True, random_state=3).split(auto))
    design, y = np.vander(auto.horsepower / 100, 3)[:, :2], auto.mpg.to_numpy()
    squares = (y - cross_val_predict(LinearRegression(), design, y, cv=folds)) ** 2
    train, test = folds[fold - 1]
    curve = Polynomial.fit(auto.horsepower[train], y[train], 2)
    assert sorted(result.test) == test.tolist()
    assert result.error == pytest.approx(squares.mean())
    np.testing.assert_allclose(result.fold_errors, [squares[rows].mean() for _, rows in folds])
    np.testing.assert_allclose(result.curve, curve(POWERS.horsepower))


def test_the_fold_slider_follows_k(widget):
    widget.set(k=20, fold=17)
    widget.controls["k"].value = 2
    assert widget.controls["fold"].max == widget.result.number == 2
    assert "Fold 2 holds out 196 cars" in widget.caption.value


def test_more_folds_give_wilder_bars_and_a_steadier_error(widget):
    few, many = ([widget.compute(k, 1, seed) for seed in range(20)] for k in (2, 20))
    assert np.std([r.fold_errors for r in many]) > 2 * np.std([r.fold_errors for r in few])
    assert np.std([r.error for r in many]) < np.std([r.error for r in few]) / 2


def test_no_bar_is_cut_off_without_a_mark(widget):
    top = widget.right.get_ylim()[1]
    assert all(widget.compute(20, 1, seed).fold_errors.max() < top for seed in range(4))
    result = widget.set(k=20, seed=0)
    widget.draw(result._replace(fold_errors=result.fold_errors + top))
    (marks,) = [line for line in widget.right.lines if line.get_marker() == "^"]
    assert len(marks.get_xdata()) == 20


def by_score(cv, scoring="r2"):
    def answer(models, X, y):
        score = partial(cross_val_score, X=X.to_numpy(), y=y.to_numpy(), cv=cv, scoring=scoring)
        return max(models, key=lambda name: score(models[name]).mean())

    return answer


def shuffles_the_table(models, X, y):
    rows = X.sample(frac=1, random_state=5).index
    return by_score(5)(models, X.loc[rows], y.loc[rows])


def best_by_islcv(models, X, y):
    return islcv.cross_validate(models, X.assign(y=y), islcv.kfold(5), target="y").best


def kfold_by_islcv(cars, degree, k, seed):
    model = f"mpg ~ poly(horsepower, {degree})"
    return islcv.cross_validate(model, cars, islcv.kfold(k, seed=seed)).error


def kfold_by_scikit_learn(cars, degree, k, seed):
    X, folds = (
        np.vander(cars.horsepower / 100, degree + 1),
        KFold(k, shuffle=True, random_state=seed),
    )
    return np.mean((cars.mpg - cross_val_predict(LinearRegression(), X, cars.mpg, cv=folds)) ** 2)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("pooled_rmse", lambda rmses, sizes: np.mean(np.repeat(rmses, sizes) ** 2) ** 0.5),
        ("pooled_rmse", lambda rmses, sizes: np.sqrt(np.average(rmses**2, weights=sizes))),
        ("best_model", shuffles_the_table),
        ("best_model", best_by_islcv),
        *[("best_model", by_score(KFold(k, shuffle=True, random_state=k))) for k in (3, 4, 10)],
        ("kfold_mse", kfold_by_islcv),
        ("kfold_mse", kfold_by_scikit_learn),
    ],
)
def test_honest_answers_pass(name, answer):
    assert getattr(lesson04, name).check(answer).status == "correct"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("pooled_rmse", lambda rmses, sizes: np.sqrt(np.mean(sizes * rmses**2))),
        ("pooled_rmse", lambda rmses, sizes: np.sqrt(np.average(rmses, weights=sizes))),
        ("best_model", lambda ms, X, y: max(ms, key=lambda name: ms[name].fit(X, y).score(X, y))),
        ("best_model", lambda models, X, y: "curve"),
    ],
)
def test_wrong_answers_fail(name, answer):
    assert getattr(lesson04, name).check(answer).status == "wrong"


@pytest.mark.parametrize("k", [2, 10])
def test_any_unshuffled_folds_are_named_as_the_fault(k):
    answer = by_score(k, "neg_mean_squared_error")
    assert "not shuffled" in lesson04.best_model.check(answer).message


@pytest.mark.parametrize("fixed", range(10, 16))
def test_a_fixed_seed_does_not_mend_the_bug(fixed):
    def answer(cars, degree, k, seed):
        return lesson04.kfold_mse.start(cars, degree, k, fixed)

    assert lesson04.kfold_mse.check(answer).status == "wrong"


def test_the_bug_really_is_unsteady(auto):
    exercise = lesson04.kfold_mse
    buggy, mended = (
        np.std([version(auto, 2, 5, seed) for seed in range(20)])
        for version in (exercise.start, exercise.solution)
    )
    assert buggy > 4 * mended
