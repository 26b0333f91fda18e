import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as sk
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import islcv

ALPHAS = [300, 30, 3, 0.03]
RIDGE = make_pipeline(StandardScaler(), Ridge())
DEGREES = islcv.polynomials("mpg", "horsepower", range(1, 7))
MSE = "neg_mean_squared_error"


def folds(k):
    return sk.KFold(k, shuffle=True, random_state=0)


@pytest.fixture
def cars(auto):
    """Equal folds, inner and outer, so that pooled and averaged errors are the same."""
    cars = auto[["mpg", "horsepower", "weight", "displacement", "year"]].sample(100, random_state=1)
    return cars.set_axis(["car"] * 100)


def test_tuning_matches_grid_search(cars):
    x = cars.drop(columns="mpg")
    theirs = sk.GridSearchCV(RIDGE, {"ridge__alpha": ALPHAS}, cv=folds(5), scoring=MSE)
    theirs.fit(x, cars.mpg)
    ours = islcv.tune(islcv.grid(RIDGE, alpha=ALPHAS), cars, islcv.kfold(5), target="mpg")
    assert ours.choice == theirs.best_params_["ridge__alpha"]
    np.testing.assert_allclose(ours.cv.error, -theirs.cv_results_["mean_test_score"])
    np.testing.assert_allclose(ours.predict(x), theirs.predict(x))


def test_the_rule_decides_which_model_is_refitted(auto):
    models = islcv.polynomials("mpg", "horsepower", range(1, 11))
    for rule, degree in {"lowest": 7, "one_se": 2}.items():
        tuned = islcv.tune(models, auto, rule=rule)
        truth = np.polynomial.Polynomial.fit(auto.horsepower, auto.mpg, degree)
        np.testing.assert_allclose(tuned.predict(auto), truth(auto.horsepower.to_numpy()))
        assert repr(tuned).startswith(f"degree {degree}: chosen from 10")


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_nested_formulas_match_a_cross_validated_grid_search(cars, n_jobs):
    pipeline = make_pipeline(StandardScaler(), PolynomialFeatures(), LinearRegression())
    key = "polynomialfeatures__degree"
    search = sk.GridSearchCV(pipeline, {key: list(DEGREES)}, cv=folds(4), scoring=MSE)
    theirs = sk.cross_validate(
        search, cars[["horsepower"]], cars.mpg, cv=folds(5), scoring=MSE, return_estimator=True
    )
    ours = islcv.nested_cv(DEGREES, cars, islcv.kfold(5), inner=islcv.kfold(4), n_jobs=n_jobs)
    np.testing.assert_allclose(ours.fold_errors["tuned"], -theirs["test_score"])
    assert ours.choices.tolist() == [fit.best_params_[key] for fit in theirs["estimator"]]
    inner = [-fit.cv_results_["mean_test_score"] for fit in theirs["estimator"]]
    np.testing.assert_allclose(ours.inner_errors, inner, rtol=1e-6)
    assert "degree chosen" in repr(ours)


def test_nested_stratified_classification_matches_scikit_learn():
    iris = islcv.load("iris")
    target = iris.columns[-1]
    stratified = sk.StratifiedKFold(5, shuffle=True, random_state=0)
    options = {"cv": stratified, "scoring": "neg_log_loss"}
    search = sk.GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [40, 15]}, **options)
    theirs = sk.cross_val_score(search, iris.iloc[:, :4].to_numpy(), iris[target], **options)
    models = islcv.grid(KNeighborsClassifier(), n_neighbors=[40, 15])
    splits = islcv.kfold(5, stratify=target)
    ours = islcv.nested_cv(models, iris, splits, target=target, loss="log_loss")
    np.testing.assert_allclose(ours.fold_errors["tuned"], -theirs)


def test_nested_glms_match_unpenalised_logistic_regression():
    weekly = islcv.load("Weekly").head(200)[["Direction", "Lag1"]]
    theirs = islcv.cross_validate(
        LogisticRegression(C=1e12, tol=1e-10), weekly, target="Direction", loss="log_loss"
    )
    ours = islcv.nested_cv([islcv.glm("Direction ~ Lag1")], weekly, loss="log_loss")
    assert ours.error.item() == pytest.approx(theirs.error.item(), rel=1e-6)


@pytest.mark.parametrize("splits", [islcv.kfold(4, groups="year"), islcv.rolling(3, time="year")])
def test_the_inner_splits_keep_the_outer_groups_and_time_order(auto, splits):
    nested = islcv.nested_cv(DEGREES, auto, splits)
    for split, (train, _) in enumerate(nested.splits):
        inner = islcv.cross_validate(DEGREES, auto.iloc[train], splits)
        np.testing.assert_allclose(nested.inner_errors.loc[split], inner.error)


def test_held_out_responses_affect_neither_their_choice_nor_their_predictions(auto):
    before = islcv.nested_cv(DEGREES, auto, islcv.kfold(5))
    _, test = before.splits[0]
    auto.loc[auto.index[test], "mpg"] = np.random.default_rng(0).normal(0, 500, len(test))
    after = islcv.nested_cv(DEGREES, auto, islcv.kfold(5))
    pd.testing.assert_series_equal(before.inner_errors.loc[0], after.inner_errors.loc[0])
    first, second = (cv.predictions.query("fold == 0").predicted for cv in (before, after))
    np.testing.assert_array_equal(first, second)
    assert not before.choices.equals(after.choices)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "best"}, "'lowest' or 'one_se'"),
        ({"inner": [([0], [1])]}, r"inner=islcv.kfold\(5\)"),
        ({"splits": [(range(50), range(50, 99))]}, r"inner=islcv.kfold\(5\)"),
        ({"inner": islcv.kfold(95)}, "outer split: k=95 is more folds than the 90 rows"),
    ],
)
def test_bad_requests_are_refused(cars, options, message):
    with pytest.raises(ValueError, match=message):
        islcv.nested_cv(DEGREES, cars, **options)


def test_the_one_se_rule_tunes_alike_on_a_grid_that_runs_backwards(cars):
    forwards, backwards = (
        islcv.nested_cv(islcv.grid(RIDGE, alpha=alphas), cars, target="mpg", rule="one_se")
        for alphas in (ALPHAS, ALPHAS[::-1])
    )
    assert forwards.choices.tolist() == backwards.choices.tolist()


def test_the_winners_settings_keep_their_types_and_make_its_model(cars):
    models = islcv.grid(
        DecisionTreeRegressor(),
        max_depth=[None],
        min_samples_leaf=np.array([90, 5]),
        splitter=["best"],
    )
    tuned = islcv.tune(models, cars, islcv.kfold(3), target="mpg")
    assert tuned.settings == {"max_depth": None, "min_samples_leaf": 5, "splitter": "best"}
    assert type(tuned.settings["min_samples_leaf"]) is int
    assert tuned.settings.items() <= tuned.model.estimator.get_params().items()


def test_tab_completion_offers_only_what_is_for_users(cars):
    def offered(result):
        return {name for name in dir(result) if not name.startswith("_")}

    assert offered(islcv.tune(DEGREES, cars)) == {
        *("choice", "settings", "model", "cv", "rule", "predict", "probabilities")
    }
    plain = offered(islcv.cross_validate(DEGREES, cars))
    assert offered(islcv.nested_cv(DEGREES, cars)) == plain | {"choices", "inner_errors"}
    curve = islcv.learning_curve(DEGREES[1], cars)
    assert offered(curve) == {"error", "se", "training_error", "loss_name", "plot"}


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        (islcv.kfold(3, groups="origin"), islcv.kfold(2, groups="origin")),
        (islcv.holdout(294), islcv.holdout(0.75)),
        (islcv.rolling(time="year"), islcv.rolling(2, time="year")),
    ],
)
def test_the_default_inner_splitter_shrinks_to_fit_the_training_set(auto, outer, inner):
    models = islcv.polynomials("mpg", "weight", [1, 2])
    train, _ = next(outer.split(auto))
    expected = islcv.cross_validate(models, auto.iloc[train], inner).error
    np.testing.assert_allclose(islcv.nested_cv(models, auto, outer).inner_errors.loc[0], expected)
