"""Lesson 06: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import RepeatedKFold, cross_val_score

import islcv
from islcv.exercises import lesson06
from islcv.simulation import CoinWorld, LinearWorld
from islcv.widgets.lesson06 import LEARNERS, SETS, FoldsExplorer

pytestmark = pytest.mark.parametrize("seed", [1, 2, 3])


def sds(world):
    return [world.estimates(islcv.kfold(k)).std() for k in (2, 5, 10, 40)]


def test_more_folds_steady_least_squares(seed):
    found = sds(LinearWorld(40, 10, seed=seed))
    assert found == sorted(found, reverse=True)
    np.testing.assert_allclose(found, [1.0, 0.47, 0.41, 0.37], rtol=0.15)


def test_more_folds_unsettle_a_learner_that_jumps(seed):
    np.testing.assert_allclose(
        sds(CoinWorld(40, 50, seed=seed)), [0.08, 0.11, 0.14, 0.21], rtol=0.1
    )


def test_five_folds_have_one_splits_mean_and_about_half_its_sd(seed):
    world = LinearWorld(40, 10, seed=seed)
    once, five = world.estimates(islcv.holdout(0.2)), world.estimates(islcv.kfold(5))
    assert once.mean() == pytest.approx(five.mean(), rel=0.04)
    assert 1.6 < once.std() / five.std() < 2.1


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


def test_loocv_gains_least_from_more_rows_when_the_learner_jumps(widget):
    few, many = (widget.set(learner="best of 50 coin-flip rules", n=n).std() for n in (40, 200))
    assert (many / few)[["2", "5", "10"]].max() < 0.5
    assert (many / few)["n"] > 0.6


def test_estimate_rmse_from_bias_and_sd():
    def answer(estimates, truth):
        return np.hypot(estimates.mean() - truth, estimates.std(ddof=1))

    assert lesson06.estimate_rmse.check(answer).status == "correct"


@pytest.mark.parametrize(
    "size", [lambda n, k: n - n / k, lambda n, k: n - n // k, lambda n, k: n * (k - 1) // k]
)
def test_smallest_k_with_exact_or_whole_training_sizes(size):
    def answer(curve, n, slack):
        return min(k for k in range(2, n + 1) if curve(size(n, k)) / curve(n) - 1 <= slack)

    assert lesson06.smallest_k.check(answer).status == "correct"


@pytest.mark.parametrize("seed", range(5))
def test_repeated_cv_with_any_seed(seed):
    def answer(model, data, k, repeats):
        splits = islcv.kfold(k, seed=seed, repeats=repeats)
        return islcv.cross_validate(model, data, splits).error

    assert lesson06.repeated_cv.check(answer).status == "correct"


def test_repeated_cv_with_scikit_learn():
    def answer(model, data, k, repeats):
        splits = RepeatedKFold(n_splits=k, n_repeats=repeats, random_state=42)
        x, scoring = data.drop(columns="y"), "neg_mean_squared_error"
        return -cross_val_score(LinearRegression(), x, data.y, cv=splits, scoring=scoring).mean()

    assert lesson06.repeated_cv.check(answer).status == "correct"
