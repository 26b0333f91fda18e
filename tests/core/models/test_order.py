"""The one-standard-error rule takes the simplest model that qualifies, however they are listed."""

import numpy as np
import pytest
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

import islcv

FOLDS = islcv.kfold(4)


@pytest.fixture
def cars(auto):
    return auto[["mpg", "horsepower", "weight"]]


def good_enough(cv):
    return cv.error.index[cv.error <= cv.error.min() + cv.se[cv.best]].tolist()


@pytest.mark.parametrize("kind", [str, lambda text: islcv.glm(text, "gaussian")])
def test_formulas_are_compared_by_their_number_of_coefficients(cars, kind):
    models = {"big": "mpg ~ poly(horsepower, 7)", "small": "mpg ~ bs(horsepower, df=4)"}
    cv = islcv.cross_validate({label: kind(text) for label, text in models.items()}, cars)
    assert (good_enough(cv), cv.best_one_se) == (["big", "small"], "small")
    assert "order given" not in repr(cv)


@pytest.mark.parametrize(
    ("models", "simplest"),
    [
        (islcv.grid(make_pipeline(StandardScaler(), Ridge()), alpha=np.logspace(-2, 4, 9)), max),
        ({k: KNeighborsRegressor(k) for k in (1, 10, 30, 60, 250)}, max),
        (islcv.grid(DecisionTreeRegressor(), max_leaf_nodes=[2, 4, 6, 8, 50]), min),
    ],
)
def test_known_settings_give_one_answer_in_any_order(cars, models, simplest):
    for seed in range(3):
        labels = np.random.default_rng(seed).permutation(list(models)).tolist()
        cv = islcv.cross_validate({k: models[k] for k in labels}, cars, FOLDS, target="mpg")
        assert len(good_enough(cv)) > 1
        assert cv.best_one_se == simplest(good_enough(cv))
        assert "order given" not in repr(cv)


def test_of_two_settings_the_choice_is_beaten_on_both_by_no_other(cars):
    models = islcv.grid(DecisionTreeRegressor(), max_depth=[9, 3, 2], min_samples_leaf=[1, 20, 60])
    tuned = islcv.tune(models, cars, FOLDS, target="mpg", rule="one_se")
    depth, leaf = tuned.settings.values()
    for label in set(good_enough(tuned.cv)) - {tuned.choice}:
        assert models[label].max_depth > depth or models[label].min_samples_leaf < leaf


@pytest.mark.parametrize(
    "models",
    [
        islcv.grid(BaggingRegressor(Ridge()), n_estimators=[4, 2]),
        {"ridge": Ridge(), "formula": "mpg ~ horsepower + weight"},
    ],
)
def test_where_simplicity_is_unknown_the_result_says_which_order_it_used(cars, models):
    tuned = islcv.tune(models, cars, FOLDS, target="mpg", rule="one_se")
    assert tuned.choice == next(iter(models))
    assert "in the order given" in repr(tuned)
    assert "in the order given" in repr(tuned.cv)
    assert "simplest" not in repr(tuned.cv)
