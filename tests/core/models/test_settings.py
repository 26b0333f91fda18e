"""The quick ways to copy and compare estimators agree with scikit-learn's own."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import islcv
from islcv.core.models.settings import differences, same, varied

SCALED = make_pipeline(SimpleImputer(), StandardScaler(), Ridge())
COLUMNS = make_pipeline(make_column_transformer((StandardScaler(), ["weight"])), Ridge())


class Doubling(Ridge):
    def set_params(self, **settings):
        return super().set_params(**{name: 2 * value for name, value in settings.items()})


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        (Ridge(), {"alpha": 3, "solver": "svd"}),
        (SCALED, {"ridge__alpha": 3, "standardscaler__with_std": False}),
        (SCALED, {"ridge__alpha": 3, "ridge": Lasso()}),
        (SCALED, {"standardscaler": "passthrough"}),
        (COLUMNS, {"columntransformer__standardscaler__with_mean": False}),
        (TransformedTargetRegressor(SCALED, func=np.log), {"regressor__ridge__alpha": 3}),
        (Doubling(), {"alpha": 3}),
    ],
)
def test_varied_is_clone_and_set_params(model, changes):
    before = repr(model)
    assert repr(varied(model, changes)) == repr(
        clone(model).set_params(**clone(changes, safe=False))
    )
    assert repr(model) == before


def test_differences_are_found_or_admitted():
    assert differences(SCALED, clone(SCALED)) == {}
    assert differences(COLUMNS, clone(COLUMNS).set_params(ridge__alpha=2)) == {"ridge__alpha": 2}
    other_column = make_pipeline(make_column_transformer((StandardScaler(), ["year"])), Ridge())
    assert differences(COLUMNS, other_column) is None
    assert differences(SCALED, clone(SCALED).set_params(ridge=Lasso())) is None
    assert differences(SCALED, clone(SCALED).set_output(transform="pandas")) is None
    assert not same(FunctionTransformer(lambda x: x), FunctionTransformer(lambda x: -x))


def test_a_grid_is_read_when_it_is_used(auto):
    cars, models = auto[["mpg", "weight"]], islcv.grid(SCALED, alpha=[1, 2, 3, 4, 5])
    models[2].set_params(ridge__fit_intercept=False)
    models[3].set_params(ridge=Lasso())
    cv = islcv.cross_validate(models, cars, target="mpg")
    alone = [islcv.cross_validate(model, cars, target="mpg") for model in models.values()]
    models[5].set_params(ridge__alpha=1e9)
    np.testing.assert_allclose(cv.error, [one.error.item() for one in alone])
    np.testing.assert_allclose(cv.training_error, [one.training_error.item() for one in alone])
