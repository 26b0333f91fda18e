"""Lesson 04: its claims over many seeds, its widget and its exercises."""

from math import comb

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict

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
    assert f"empty in {1 - all_filled:.0%} of the deals" in lesson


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
    widget.controls["k"].value = 4
    assert widget.controls["fold"].max == widget.result.number == 4
    assert "Fold 4 holds out 98 cars" in widget.caption.value


def test_more_folds_give_wilder_bars_and_a_steadier_error(widget):
    few, many = ([widget.compute(k, 1, seed) for seed in range(20)] for k in (2, 20))
    assert np.std([r.fold_errors for r in many]) > 2 * np.std([r.fold_errors for r in few])
    assert np.std([r.error for r in many]) < np.std([r.error for r in few]) / 2


def test_pooled_rmse_row_by_row():
    def answer(rmses, sizes):
        return np.mean(np.repeat(rmses, sizes) ** 2) ** 0.5

    assert lesson04.pooled_rmse.check(answer).status == "correct"


def test_make_folds_dealt_like_cards():
    def answer(n, k, seed):
        rows = np.random.default_rng(seed).permutation(n).tolist()
        return [rows[start::k] for start in range(k)]

    assert lesson04.make_folds.check(answer).status == "correct"


def test_make_folds_spots_cards_that_were_not_shuffled():
    feedback = lesson04.make_folds.check(lambda n, k, seed: [range(j, n, k) for j in range(k)])
    assert "Shuffle the row numbers first" in feedback.message


def test_make_folds_spots_labels_drawn_with_replacement():
    def answer(n, k, seed):
        labels = np.random.default_rng(seed).integers(k, size=n)
        return [np.flatnonzero(labels == label) for label in range(k)]

    assert "differ in size" in lesson04.make_folds.check(answer).message


def test_kfold_mse_is_cross_validates():
    def answer(cars, degree, k, seed):
        model = f"mpg ~ poly(horsepower, {degree})"
        return islcv.cross_validate(model, cars, islcv.kfold(k, seed=seed)).error

    assert lesson04.kfold_mse.check(answer).status == "correct"


def test_the_bug_really_is_jumpy(auto):
    exercise = lesson04.kfold_mse
    buggy, mended = (
        np.std([version(auto, 2, 5, seed) for seed in range(20)])
        for version in (exercise.start, exercise.solution)
    )
    assert buggy > 4 * mended
