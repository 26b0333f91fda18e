import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import model_selection as sk
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.compose import (
    TransformedTargetRegressor,
    make_column_selector,
    make_column_transformer,
)
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor, StackingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

import islcv


@pytest.mark.parametrize(
    ("model", "loss", "scoring"),
    [
        (Ridge(3), "mse", "neg_mean_squared_error"),
        (RandomForestRegressor(5, random_state=1), "rmse", "neg_root_mean_squared_error"),
        (
            make_pipeline(make_column_transformer((OneHotEncoder(), ["origin"])), Ridge()),
            "mae",
            "neg_mean_absolute_error",
        ),
    ],
)
@pytest.mark.parametrize("splits", [islcv.kfold(4), sk.ShuffleSplit(3, random_state=0)])
def test_regressors_give_scikit_learns_fold_scores(auto, model, loss, scoring, splits):
    data = auto.drop(columns="name")
    ours = islcv.cross_validate(model, data, splits, target="mpg", loss=loss)
    theirs = sk.cross_val_score(
        model, data.drop(columns="mpg"), data.mpg, cv=splits, scoring=scoring
    )
    assert_allclose(ours.fold_errors.squeeze(), -theirs)


@pytest.mark.parametrize(
    ("model", "loss", "scoring", "first_row"),
    [
        (SVC(class_weight={"virginica": 3}), None, "accuracy", 0),
        (GaussianNB(), "log_loss", "neg_log_loss", 0),
        (RandomForestClassifier(5, random_state=0), "log_loss", "neg_log_loss", 50),
        (SVC(), "1-auc", "roc_auc", 50),
        (RandomForestClassifier(3, random_state=0), "1-auc", "roc_auc", 50),
        (GaussianNB(), "mse", "neg_brier_score", 50),
    ],
)
def test_classifiers_give_scikit_learns_fold_scores(model, loss, scoring, first_row):
    iris, splits = (
        islcv.load("iris")[first_row:],
        sk.StratifiedKFold(4, shuffle=True, random_state=0),
    )
    ours = islcv.cross_validate(model, iris, splits, target="species", loss=loss)
    y = iris.species == "virginica" if first_row else iris.species
    theirs = sk.cross_val_score(model, iris.iloc[:, :4], y, cv=splits, scoring=scoring)
    assert_allclose(ours.fold_errors.squeeze(), (0 if "neg" in scoring else 1) - theirs, atol=1e-12)


def test_a_pipeline_may_impute_but_a_bare_estimator_may_not(auto):
    data = auto[["mpg", "weight"]].astype("Float64")
    data.loc[:4, "weight"] = pd.NA
    imputing = make_pipeline(SimpleImputer(), Ridge())
    assert islcv.cross_validate(imputing, data, target="mpg").error.item() < 21
    with pytest.raises(ValueError, match="'weight' is missing or infinite in 5 rows"):
        islcv.cross_validate(Ridge(), data, target="mpg")


def test_the_users_data_and_estimator_are_untouched(auto):
    data = auto[["mpg", "acceleration"]].copy()
    model = make_pipeline(StandardScaler(copy=False), RandomForestRegressor(2))
    before = pickle.dumps(model)
    islcv.cross_validate({"forest": model, "line": "mpg ~ scale(acceleration)"}, data, target="mpg")
    islcv.fit(model, data, target="mpg")
    assert pickle.dumps(model) == before
    pd.testing.assert_frame_equal(data, auto[["mpg", "acceleration"]])


def test_linear_regression_that_loses_rank_to_rounding_is_refused(auto):
    data = auto[["mpg", "horsepower"]]
    with pytest.raises(ValueError, match="of 10 independent columns"):
        islcv.cross_validate(
            make_pipeline(PolynomialFeatures(10), LinearRegression()), data, target="mpg"
        )
    scaled = make_pipeline(StandardScaler(), PolynomialFeatures(10), LinearRegression())
    expected = islcv.cross_validate("mpg ~ poly(horsepower, 10)", data).error.item()
    assert islcv.cross_validate(scaled, data, target="mpg").error.item() == pytest.approx(expected)


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_a_class_with_fewer_rows_than_folds_works_or_is_refused_first():
    iris, splits = islcv.load("iris"), islcv.kfold(10, stratify="species")
    for loss in ("error_rate", "log_loss"):
        cv = islcv.cross_validate(
            LogisticRegression(max_iter=999), iris[:103], splits, target="species", loss=loss
        )
        assert 0 < cv.error.item() < 0.2
    with pytest.raises(ValueError, match="no species of 'virginica'"):
        islcv.cross_validate(GaussianNB(), iris[:101], splits, target="species", loss="log_loss")
    with pytest.raises(ValueError, match="no species of 'versicolor'"):
        islcv.cross_validate(GaussianNB(), iris[:51], splits, target="species")


def test_a_fit_predicts_new_rows_by_column_name():
    iris = islcv.load("iris")
    fitted = islcv.fit(GaussianNB(), iris, target="species")
    new = iris.iloc[[0, 149], [3, 1, 2, 0]]
    assert fitted.predict(new).tolist() == ["setosa", "virginica"]
    assert fitted.probabilities(new).idxmax(axis=1).tolist() == ["setosa", "virginica"]
    with pytest.raises(ValueError, match="no column 'petal_width'"):
        fitted.predict(new.drop(columns="petal_width"))


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (Ridge(), {}, "target="),
        (Ridge, {"target": "mpg"}, r"Ridge\(\)"),
        (StandardScaler(), {"target": "mpg"}, "not a model"),
        (Ridge(), {"target": "mpg"}, "column 'name' holds"),
        (Ridge(), {"target": "name"}, "classifier"),
        (GaussianNB(), {"target": "mpg"}, "regressor"),
        (SVC(), {"target": "origin", "loss": "log_loss"}, "needs probabilities"),
        ("mpg ~ weight", {"target": "year"}, "names its own response"),
    ],
)
def test_refusals_name_the_cause(auto, model, options, message):
    with pytest.raises(ValueError, match=message):
        islcv.cross_validate(model, auto, **options)


def test_a_loss_function_sees_the_labels_themselves():
    def missed_virginica(actual, predicted):
        return np.mean((actual == "virginica") & (predicted != "virginica"))

    cv = islcv.cross_validate(
        GaussianNB(), islcv.load("iris"), target="species", loss=missed_virginica
    )
    assert cv.error.item() == missed_virginica(cv.predictions.actual, cv.predictions.predicted) > 0


@pytest.mark.parametrize(
    "wrap",
    [
        TransformedTargetRegressor,
        lambda model: make_pipeline("passthrough", model),
        lambda model: sk.GridSearchCV(model, {"polynomialfeatures__degree": [10]}),
    ],
)
def test_lost_rank_is_refused_inside_a_wrapper(auto, wrap):
    model = wrap(make_pipeline(PolynomialFeatures(10), LinearRegression()))
    with pytest.raises(ValueError, match="not least squares"):
        islcv.cross_validate(model, auto[["mpg", "horsepower"]], target="mpg")


def test_a_clusterer_is_not_a_model(auto):
    with pytest.raises(ValueError, match="does not learn to predict"):
        islcv.cross_validate(KMeans(2), auto[["mpg", "weight"]], target="mpg")


class Median(BaseEstimator):
    def fit(self, x, y):
        self.median_ = y.median()
        return self

    def predict(self, x):
        return np.full(len(x), self.median_)


def by_type(text):
    steps = [(OneHotEncoder(), text), (StandardScaler(), "number"), ("passthrough", bool)]
    columns = [(step, make_column_selector(dtype_include=kind)) for step, kind in steps]
    return make_pipeline(make_column_transformer(*columns), Ridge())


@pytest.mark.parametrize(
    "model",
    [
        by_type("string"),
        Median(),
        make_pipeline(by_type("string")[0], StackingRegressor([("ridge", Ridge())])),
    ],
    ids=["selected by type", "a student's own", "stacking"],
)
def test_estimators_see_what_scikit_learn_would_show_them(auto, model):
    region = auto.origin.map({1: "USA", 2: "Europe", 3: "Japan"}).astype("string")
    x, folds = auto[["weight"]].assign(region=region, late=auto.year > 75), sk.KFold(3)
    theirs = sk.cross_val_score(model, x, auto.mpg, cv=folds, scoring="neg_mean_squared_error")
    for table in (x, x.convert_dtypes()):
        ours = islcv.cross_validate(model, table.assign(mpg=auto.mpg), folds, target="mpg")
        assert_allclose(ours.fold_errors.squeeze(), -theirs)


def test_a_sparse_fit_is_refused_only_if_it_is_not_least_squares(auto):
    def model(*numbers):
        labels = OneHotEncoder(), ["year", "origin"]
        columns = make_column_transformer(labels, (make_pipeline(*numbers), ["weight"]))
        return make_pipeline(columns, LinearRegression())

    with pytest.raises(ValueError, match="stopped early"):
        islcv.cross_validate(model(PolynomialFeatures(2, include_bias=False)), auto, target="mpg")
    scaled = model(StandardScaler(), PolynomialFeatures(2, include_bias=False))
    wrapped = TransformedTargetRegressor(scaled, transformer=StandardScaler())
    models = [scaled, wrapped, "mpg ~ C(year) + C(origin) + poly(weight, 2)"]
    errors = islcv.cross_validate(models, auto, target="mpg").error
    assert_allclose(errors, errors.iloc[-1], rtol=1e-4)
