import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import ParameterGrid
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

import islcv
from islcv.core.models.order import disorder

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
        (SCALED, {"alpha": [1, 2, 1]}, "alpha 1 twice"),
        (SCALED, {"alpha": [1], "ridge__alpha": [2]}, "one setting"),
        (SCALED, {"alpha": range(200), "tol": range(200)}, "limit is 10,000"),
        (Pipeline([("a", StandardScaler()), ("b", StandardScaler())]), {"copy": [1]}, "a__copy"),
    ],
)
def test_bad_grids_are_refused(estimator, settings, message):
    with pytest.raises(ValueError, match=message):
        islcv.grid(estimator, **settings)


@pytest.mark.parametrize(
    "models",
    [
        islcv.grid(SCALED, alpha=[100, 1, 0.01]),
        islcv.grid(LogisticRegression(), C=[0.1, 10]),
        islcv.grid(TREE, max_depth=[1, 3, None], min_samples_leaf=[20, 1]),
        {k: KNeighborsRegressor(k) for k in (20, 5, 1)},
    ],
)
def test_only_the_order_from_simple_to_flexible_is_accepted(models):
    assert disorder(models, "model") == ""
    assert "simplest must come first" in disorder(dict(reversed(models.items())), "model")


@pytest.mark.parametrize(
    "ridges",
    [islcv.grid(Ridge(), alpha=[0.1, 1, 1e7]), {alpha: Ridge(alpha) for alpha in (0.1, 1, 1e7)}],
    ids=["grid", "by hand"],
)
def test_candidates_in_the_wrong_order_name_no_simplest_model(auto, ridges):
    cv = islcv.cross_validate(ridges, auto[["mpg", "weight", "year"]], target="mpg")
    assert "simplest" not in repr(cv)
    with pytest.raises(ValueError, match="simplest must come first"):
        _ = cv.best_one_se


def test_a_dictionary_of_settings_is_shown_the_keyword_form():
    with pytest.raises(ValueError, match=r"grid\(Ridge\(\), alpha="):
        islcv.grid(Ridge(), {"alpha": [1, 2]})
