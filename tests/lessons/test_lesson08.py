"""Lesson 08: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import islcv
from islcv.exercises import lesson08
from islcv.simulation import LinearWorld
from islcv.widgets.lesson08 import Contests, OptimismExplorer


@pytest.mark.parametrize("seed", range(1, 6))
def test_training_error_takes_the_end_of_each_dial_and_cv_prefers_a_middling_ridge(seed):
    cars = islcv.load("Auto").drop(columns=["name", "origin"])
    knn = make_pipeline(StandardScaler(), KNeighborsRegressor())
    ridge = make_pipeline(StandardScaler(), PolynomialFeatures(3), Ridge())
    grids = islcv.grid(knn, n_neighbors=[100, 5, 1]), islcv.grid(ridge, alpha=[1000, 10, 0.001])
    folds = islcv.kfold(5, seed=seed)
    knns, ridges = (islcv.cross_validate(grid, cars, folds, target="mpg") for grid in grids)
    assert (knns.training_error.idxmin(), ridges.training_error.idxmin()) == (1, 0.001)
    assert (knns.best, ridges.best) == (5, 10)
    assert ridges.error.min() < knns.error.min()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_winners_score_is_impossibly_good_and_nested_cv_errs_on_the_safe_side(seed):
    world = Contests(50, seed=seed)
    score, nested, true = world.scores(50).mean()
    assert score < 0.97 < 1.12 < true < nested < true + 0.08
    winner_is_worst = world.cv[:, :50].argmin(axis=1) == world.true[:, :50].argmax(axis=1)
    assert 0.4 < winner_is_worst.mean() < 0.65


def test_the_best_folds_fit_scores_far_too_well_and_loses_to_the_refit():
    world, folds = LinearWorld(100, 10, sets=1000, seed=1), islcv.kfold(5)
    scores = world.fold_errors(folds)
    training = [train for train, _ in folds.split(world.data_set(0))]

    def true_error(rows):
        slopes = np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0]  # every true slope is 1
        return 1 + np.sum((slopes - 1) ** 2)

    def kept_and_refit(number, best):
        rows = world.data_set(number).to_numpy()
        return true_error(rows[training[best]]), true_error(rows)

    runs = [kept_and_refit(*pair) for pair in scores.idxmin(axis=1).items()]
    true = pd.DataFrame(runs, columns=["kept", "refit"])
    assert scores.min(axis=1).mean() == pytest.approx(0.76, abs=0.03)
    np.testing.assert_allclose(true.mean(), [1.13, 1.11], atol=0.01)
    assert 0.65 < np.mean(true.refit < true.kept) < 0.8


@pytest.mark.parametrize("useful", [False, True])
def test_the_sums_over_folds_give_what_refitting_gives(useful):
    world = Contests(30, useful, sets=2)
    data, lines = world.data_set(1), {j: f"y ~ x{j + 1}" for j in range(10)}
    folds = np.split(np.arange(30), 5)
    splits = [(np.delete(np.arange(30), fold), fold) for fold in folds]
    inner = KFold(4)
    tuned = islcv.tune(lines, data, splits)
    nested = islcv.nested_cv(lines, data, splits, inner=inner)

    rng, rho = np.random.default_rng(0), world.rho[1, tuned.choice]
    y, other = rng.normal(size=(2, 400_000))
    slope, intercept = np.polyfit(data.iloc[:, tuned.choice], data.y, 1)
    true = np.mean((y - intercept - slope * (rho * y + np.sqrt(1 - rho**2) * other)) ** 2)

    scores = world.scores(10).iloc[1]
    np.testing.assert_allclose(world.cv[1, :10], tuned.cv.error)
    np.testing.assert_allclose(scores.iloc[:2], [tuned.cv.error.min(), nested.error.item()])
    assert scores["true"] == pytest.approx(true, rel=0.01)


def test_optimism_grows_with_candidates_and_shrinks_with_rows_and_nesting_removes_it():
    widget = OptimismExplorer()
    for useful in (False, True):
        few, many = (widget.set(n=n, useful=useful, count=200).means for n in (30, 100))
        optimism = [means["true"] - means["winner's CV"] for means in (few, many)]
        assert abs(optimism[0][1]) < 0.05
        assert optimism[0].is_monotonic_increasing
        assert optimism[0][200] > 2 * optimism[1][200] > 0.2
        for means in (few, many):
            assert (means["nested CV"] - means["true"]).between(-0.02, 0.12).all()
            assert (means["true"][200] < means["true"][1]) == useful


def test_final_error_by_tuning_on_one_split():
    def answer(models, train, validation, test):
        rest = pd.concat([train, validation])
        split = np.split(np.arange(len(rest)), [len(train)])
        return np.mean((test.y - islcv.tune(models, rest, [split]).predict(test)) ** 2)

    assert lesson08.final_error.check(answer).status == "correct"


def test_one_se_with_a_loop():
    def answer(error, se):
        limit = error.min() + se.iloc[error.argmin()]
        return next(label for label, value in error.items() if value < limit)

    assert lesson08.one_se.check(answer).status == "correct"


def test_nested_error_with_nested_cv():
    def answer(models, data):
        return islcv.nested_cv(models, data, islcv.kfold(5)).error

    assert lesson08.nested_error.check(answer).status == "correct"


def test_the_bug_really_is_optimistic():
    exercise = lesson08.nested_error
    assert all(exercise.start(*case) < exercise.solution(*case) for case in exercise.cases())
