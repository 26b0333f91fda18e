"""Lesson 06: its claims over many seeds, its widget and its exercises."""

from functools import partial
from math import isclose

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import RepeatedKFold, cross_val_score
from sklearn.tree import DecisionTreeRegressor

import islcv
from islcv.exercises import lesson06
from islcv.simulation import CoinWorld, LinearWorld, tree_estimates
from islcv.widgets.lesson06 import LEARNERS, SETS, FoldsExplorer

seeds = pytest.mark.parametrize("seed", [1, 2, 3])


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("06")


def sds(world):
    return [world.estimates(islcv.kfold(k)).std() for k in (2, 5, 10, 40)]


@seeds
def test_more_folds_steady_least_squares(seed):
    found = sds(LinearWorld(40, 10, seed=seed))
    assert found == sorted(found, reverse=True)
    np.testing.assert_allclose(found, [1.0, 0.47, 0.41, 0.37], rtol=0.15)


@seeds
def test_more_folds_unsettle_a_learner_that_picks_a_winner(seed):
    np.testing.assert_allclose(
        sds(CoinWorld(40, 50, seed=seed)), [0.08, 0.11, 0.14, 0.21], rtol=0.1
    )


@seeds
def test_correlation_multiplies_loocvs_variance_for_the_rules_alone(seed):
    def added(world):
        errors = world.fold_errors(islcv.loo())
        return errors.mean(axis=1).var() / (errors.var().mean() / 40) - 1

    assert 0.1 < added(LinearWorld(40, 10, seed=seed)) < 0.6
    assert 5.3 < added(CoinWorld(40, 50, seed=seed)) < 6.5


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("depth", [None, 2])
def test_loocv_is_far_from_doubling_the_sd_of_a_tree_with_real_signal(seed, depth):
    world = LinearWorld(40, 10, sets=80, seed=seed)
    five, loo = (tree_estimates(world, islcv.kfold(k), depth).std() for k in (5, 40))
    assert 0.8 < loo / five < 1.35


@pytest.mark.parametrize("depth", [None, 2])
def test_the_quick_tree_estimates_are_scikit_learns(depth):
    world, folds = LinearWorld(40, 10, sets=3), islcv.kfold(5)
    tree = DecisionTreeRegressor(max_depth=depth, random_state=0)
    errors = [
        islcv.cross_validate(tree, world.data_set(number), folds, target="y").error.item()
        for number in range(3)
    ]
    np.testing.assert_allclose(tree_estimates(world, folds, depth), errors)


@seeds
def test_five_folds_have_one_splits_mean_and_about_half_its_sd(seed):
    world = LinearWorld(40, 10, seed=seed)
    once, five = world.estimates(islcv.holdout(0.2)), world.estimates(islcv.kfold(5))
    assert once.mean() == pytest.approx(five.mean(), rel=0.04)
    assert 1.6 < once.std() / five.std() < 2.1


@seeds
def test_repeats_reach_a_floor_and_leave_the_bias(seed):
    world = LinearWorld(40, 10, sets=500, seed=seed)
    once = world.estimates(islcv.kfold(5))
    for splits in (islcv.kfold(5, repeats=20), islcv.holdout(0.2, repeats=100)):
        repeated = world.estimates(splits)
        assert 0.8 < repeated.std() / once.std() < 0.97
        assert repeated.mean() == pytest.approx(once.mean(), rel=0.02)


@pytest.fixture(scope="module")
def widget():
    return FoldsExplorer()


@pytest.mark.parametrize("n", [40, 200])
def test_the_estimates_are_those_of_refitting(widget, n):
    result = widget.set(learner="least squares, 10 predictors", n=n)
    world = LinearWorld(n, 10, sets=SETS)
    errors = [
        islcv.cross_validate(
            "y ~ .", world.data_set(7), islcv.kfold(k), shortcut=False
        ).error.item()
        for k in (2, 5, 10, n)
    ]
    np.testing.assert_allclose(result.loc[7] * world.true_error(n), errors)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("n", [40, 200])
def test_loocv_is_nearly_unbiased_and_everything_fits_the_axes(widget, learner, n):
    result = widget.set(learner=learner, n=n)
    assert result["n"].mean() == pytest.approx(1, abs=0.04)
    low, high = widget.right.get_ylim()
    assert (result.mean() - 1).between(low, high).all()
    assert result.std().between(low, high).all()


def test_more_rows_or_fewer_predictors_make_k_matter_less(widget):
    def bias(learner, n):
        result = widget.set(learner=f"least squares, {learner} predictors", n=n)
        return result["5"].mean() - result["n"].mean()

    assert bias(10, 40) > 0.08
    assert bias(10, 200) < 0.02
    assert bias(2, 40) < 0.03


def test_loocv_gains_least_from_more_rows_for_the_best_of_50_rules(widget):
    few, many = (widget.set(learner="best of 50 coin-flip rules", n=n).std() for n in (40, 200))
    assert (many / few)[["2", "5", "10"]].max() < 0.5
    assert (many / few)["n"] > 0.6


def summarising(summary):
    def answer(model, x, y, splits, k):
        errors = [
            np.mean((model.fit(x[a], y[a]).predict(x[b]) - y[b]) ** 2) for a, b in splits.split(x)
        ]
        return summary(pd.Series(errors), k)

    return answer


@pytest.mark.parametrize(
    ("summary", "right"),
    [
        (lambda errors, k: errors.groupby(errors.index // k).mean().std(), True),
        (lambda errors, k: np.std([errors[i : i + k].mean() for i in errors.index[::k]]), True),
        (lambda errors, k: errors.groupby(errors.index % k).mean().std(), False),
        (lambda errors, k: errors.to_numpy().reshape(k, -1).mean(axis=0).std(), False),
        (lambda errors, k: errors.groupby(errors.index // k).mean().var(), False),
        (lambda errors, k: errors.groupby(errors.index // k).mean().sem(), False),
        (lambda errors, k: errors.sem(), False),
    ],
)
def test_shuffle_sd(summary, right):
    assert (lesson06.shuffle_sd.check(summarising(summary)).status == "correct") == right


def test_a_wrong_reshape_is_not_taken_for_another_mistake():
    answer = summarising(lambda errors, k: errors.to_numpy().reshape(k, -1).mean(axis=0).std())
    assert "reshape" in str(lesson06.shuffle_sd.check(answer))


@pytest.mark.parametrize(
    "size", [lambda n, k: n - n / k, lambda n, k: n - n // k, lambda n, k: n * (k - 1) // k]
)
def test_smallest_k_with_exact_or_whole_training_sizes(size):
    def answer(curve, n, slack):
        return min(k for k in range(2, n + 1) if curve(size(n, k)) / curve(n) - 1 <= slack)

    assert lesson06.smallest_k.check(answer).status == "correct"


@pytest.mark.parametrize(
    "too_high",
    [
        lambda curve, n, k: curve(n * (k - 1) / k) - curve(n),
        lambda curve, n, k: curve(n / k) / curve(n) - 1,
        lambda curve, n, k: curve(n - k) / curve(n) - 1,
        lambda curve, n, k: curve(n * k / (k + 1)) / curve(n) - 1,
    ],
)
def test_smallest_k_with_the_wrong_bias(too_high):
    def answer(curve, n, slack):
        return next((k for k in range(2, n) if too_high(curve, n, k) <= slack), n)

    assert lesson06.smallest_k.check(answer).status == "wrong"


def shuffled(model, data, k, repeats, seed):
    return islcv.cross_validate(model, data, islcv.kfold(k, seed=seed, repeats=repeats)).error


def test_repeated_cv_passes_with_any_seed_and_never_with_one_shuffle():
    exercise = lesson06.repeated_cv
    model, data, k, repeats = next(exercise.cases())
    expected = exercise.solution(model, data, k, repeats)
    splits = islcv.kfold(k, seed=1, repeats=20 * repeats)
    errors = islcv.cross_validate(model, data, splits).repeat_errors.to_numpy()
    honest = errors.reshape(20, repeats).mean(axis=1)
    assert all(isclose(mean, expected, rel_tol=exercise.tolerance) for mean in honest)
    assert len(np.unique(errors.round(6))) == 3, "every possible shuffle was tried"
    assert not any(isclose(one, expected, rel_tol=exercise.tolerance) for one in errors.ravel())


def test_repeated_cv_with_another_seed():
    assert lesson06.repeated_cv.check(partial(shuffled, seed=123)).status == "correct"


def test_repeated_cv_with_one_seed_for_every_repeat():
    def answer(model, data, k, repeats):
        return shuffled(model, data, k, 1, seed=123)

    assert lesson06.repeated_cv.check(answer).status != "correct"


def test_repeated_cv_with_scikit_learn():
    def answer(model, data, k, repeats):
        splits = RepeatedKFold(n_splits=k, n_repeats=repeats, random_state=42)
        x, y = data.drop(columns="y").to_numpy(), data.y.to_numpy()
        scoring = "neg_mean_squared_error"
        return -cross_val_score(LinearRegression(), x, y, cv=splits, scoring=scoring).mean()

    assert lesson06.repeated_cv.check(answer).status == "correct"
