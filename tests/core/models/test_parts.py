import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import SelectKBest, mutual_info_regression
from sklearn.linear_model import LassoCV, Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline, make_pipeline

import islcv


@pytest.mark.parametrize(
    "model",
    [
        LassoCV(alphas=[30, 10, 3, 1, 0.3, 0.1, 0.01], cv=KFold(3, shuffle=True)),
        GridSearchCV(Pipeline([("m", Ridge())]), [{"m": [RandomForestRegressor(2)]}], cv=2),
        make_pipeline(SelectKBest(mutual_info_regression, k=2), Ridge()),
    ],
    ids=["a shuffle inside", "a forest in a grid", "a noisy score"],
)
def test_randomness_anywhere_inside_is_seeded_and_the_users_model_is_not(auto, model):
    cars, before = auto.drop(columns="name")[::6], repr(model)
    first, second = (islcv.cross_validate(model, cars, 4, target="mpg") for _ in range(2))
    assert first.predictions.equals(second.predictions)
    assert repr(model) == before
