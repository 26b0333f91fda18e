import itertools

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

import islcv

SCALED = make_pipeline(StandardScaler(), Ridge())
TREE = DecisionTreeRegressor()


def test_one_setting_labels_the_models_by_its_values_in_the_order_given():
    models = islcv.grid(SCALED, alpha=np.array([3.0, 100.0, 0.5]))
    assert list(models) == [model[-1].alpha for model in models.values()] == [3, 100, 0.5]
    assert models.axis == "alpha"
    assert SCALED[-1].alpha == 1


def test_several_settings_make_scikit_learns_combinations():
    settings = {"max_depth": [2, None], "min_samples_leaf": [20, 5, 1]}
    found = [
        {k: m.get_params()[k] for k in settings} for m in islcv.grid(TREE, **settings).values()
    ]
    assert found == list(ParameterGrid(settings))


def test_a_step_given_as_a_value_is_copied_before_its_settings_change():
    step = Ridge()
    models = islcv.grid(SCALED, ridge=[step], alpha=[10, 5])
    assert [model[-1].alpha for model in models.values()] == [10, 5]
    assert step.alpha == 1


@pytest.mark.parametrize(
    ("estimator", "settings", "message"),
    [
        ("mpg ~ weight", {"degree": [1]}, "polynomials"),
        (Ridge, {"alpha": [1]}, r"such as Ridge\(\)"),
        (SCALED, {}, "Name a setting"),
        (SCALED, {"alhpa": [1]}, "Did you mean 'alpha'"),
        (SCALED, {"alpha": 1}, "not a list"),
        (SCALED, {"alpha": []}, "not a list"),
        (SCALED, {"solver": "svd"}, "not a list"),
        (SCALED, {"alpha": range(10**9)}, "limit is 10,000"),
        (SCALED, {"alpha": itertools.count()}, "limit is 10,000"),
        (SCALED, {"alpha": [1], "ridge__alpha": [2]}, "one setting"),
        (SCALED, {"alpha": range(200), "tol": range(200)}, "limit is 10,000"),
        (Pipeline([("a", StandardScaler()), ("b", StandardScaler())]), {"copy": [1]}, "a__copy"),
    ],
)
def test_bad_grids_are_refused(estimator, settings, message):
    with pytest.raises(ValueError, match=message):
        islcv.grid(estimator, **settings)


def test_a_pruning_path_with_repeated_values_is_a_grid(auto):
    cars = auto[["mpg", "weight", "year"]].head(60)
    path = TREE.cost_complexity_pruning_path(cars[["weight", "year"]], cars.mpg)
    models = islcv.grid(TREE, ccp_alpha=path.ccp_alphas)
    assert list(models) == np.unique(path.ccp_alphas).tolist() != path.ccp_alphas.tolist()
    tuned = islcv.tune(models, cars, islcv.kfold(3), target="mpg", rule="one_se")
    assert tuned.settings["ccp_alpha"] >= tuned.cv.best


def test_only_values_that_mean_the_same_are_merged():
    models = islcv.grid(TREE, max_features=[1, 1.0, 1, None, None])
    assert list(models) == ["1", "1.0", "None"]
    assert [type(model.max_features) for model in models.values()] == [int, float, type(None)]
    assert len(islcv.grid(SCALED, ridge=[Ridge(), Ridge(), Ridge(2)])) == 2


def test_the_models_of_a_grid_share_nothing():
    first, second = islcv.grid(SCALED, alpha=[1, 2]).values()
    first.set_params(standardscaler__with_mean=False).steps.pop()
    assert second[0].with_mean
    assert len(second) == 2


def test_a_dictionary_of_settings_is_shown_the_keyword_form():
    with pytest.raises(ValueError, match=r"grid\(Ridge\(\), alpha="):
        islcv.grid(Ridge(), {"alpha": [1, 2]})


def test_a_grid_joined_with_a_baseline_keeps_its_settings(auto):
    ridges, baseline = islcv.grid(Ridge(), alpha=[1e12, 1]), {"mean": "mpg ~ 1"}
    for models in (ridges | baseline, baseline | ridges):
        assert islcv.tune(models, auto[["mpg", "weight"]], target="mpg").settings == {"alpha": 1}
