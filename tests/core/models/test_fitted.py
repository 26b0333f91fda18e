import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import islcv

GLMS = {
    "binomial": "heavy ~ poly(horsepower, 2) + year",
    "poisson": "cylinders ~ weight + region",
    "negative_binomial": "cylinders ~ weight + region",
    "gamma": "mpg ~ weight + region",
    "gaussian": "mpg ~ weight + region",
}


@pytest.fixture
def cars(auto):
    regions = auto.origin.map({1: "America", 2: "Europe", 3: "Japan"})
    return auto.assign(region=regions, heavy=auto.weight > 3000)


def bare(name):
    return name.replace(" ", "").replace('"', "'").replace("1e+05", "100000.0")


def assert_same_table(model, expected):
    assert list(map(bare, model.coefficients.index)) == list(map(bare, expected["names"]))
    for found, name in ((model.coefficients, "coefficients"), (model.standard_errors, "errors")):
        assert_allclose(found, np.array(expected[name], dtype=float), rtol=1e-6)


def test_least_squares_has_the_names_coefficients_and_errors_of_r(cars, reference):
    for formula, expected in reference["summaries"].items():
        assert_same_table(islcv.fit(formula, cars), expected)


@pytest.mark.parametrize("family", GLMS)
def test_a_glm_has_the_coefficients_and_errors_of_r(cars, reference, family):
    model = islcv.fit(islcv.glm(GLMS[family], family), cars)
    assert_same_table(model, reference["glm_summaries"][family])


def test_other_contrasts_are_not_passed_off_as_a_baseline(cars):
    model = islcv.fit("mpg ~ ordered(region)", cars)
    assert "other contrasts" in repr(model)
    with pytest.raises(ValueError, match=r"relevel\(column, ref='level'\)"):
        model.coefficients  # noqa: B018
    slopes = islcv.fit("mpg ~ relevel(region, ref='Japan')", cars).coefficients
    assert slopes["(Intercept)"] == pytest.approx(cars.mpg[cars.region == "Japan"].mean())


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("output", ["default", "pandas"])
def test_the_estimator_knows_its_columns_and_predicts_by_itself(auto, output):
    x, scaler = auto[["weight", "year"]], StandardScaler().set_output(transform=output)
    model = islcv.fit(make_pipeline(scaler, Ridge()), x.assign(y=auto.mpg), target="y")
    assert model.estimator.feature_names_in_.tolist() == ["weight", "year"]
    assert_allclose(model.estimator.predict(x), model.predict(auto))
    with pytest.raises(AttributeError, match=r"\.estimator\[-1\]\.coef_"):
        model.coefficients  # noqa: B018
    assert model.estimator[-1].coef_.shape == (2,)


def test_a_fit_prints_what_it_is(cars):
    assert " ".join(repr(islcv.fit("mpg ~ horsepower", cars)).split()) == (
        "mpg ~ horsepower Least squares, fitted to 392 rows coefficient SE term "
        "(Intercept) 39.936 0.71750 horsepower -0.15784 0.0064455"
    )
    model = islcv.fit(LogisticRegression(), cars[["heavy", "year"]], target="heavy")
    assert repr(model).splitlines() == [
        "LogisticRegression(random_state=0)",
        "Predicts heavy from 'year'; fitted to 392 rows; the positive class is True",
    ]


def offered(result):
    return " ".join(name for name in dir(result) if not name.startswith("_"))


def test_completion_offers_only_what_is_for_users(auto):
    line, few = "mpg ~ weight", auto[["mpg", "weight"]]
    assert offered(islcv.fit(line, auto)) == "coefficients predict standard_errors"
    assert not hasattr(islcv.fit(line, auto), "weights")
    assert offered(islcv.fit(Ridge(), few, target="mpg")) == "estimator predict"
    tuned = islcv.tune([line], auto)
    assert offered(tuned) == "choice cv model predict probabilities rule settings"
    assert offered(tuned.cv) == (
        "best best_one_se error errors fold_errors loss_name plot positive_class predictions "
        "repeat_errors se splits training_error"
    )
    assert offered(tuned.cv.splits) == "folds repeats sizes"
    resampled = islcv.bootstrap(lambda rows: rows.mpg.mean(), auto, 2)
    assert offered(resampled) == "bias estimate interval plot replicates se"


def test_a_fit_survives_pickling_and_edits_to_the_table(auto):
    model, new = islcv.fit("mpg ~ horsepower", auto), pd.DataFrame({"horsepower": [100]})
    auto.loc[:, "mpg"] = 0.0
    again = pickle.loads(pickle.dumps(model))
    assert again.coefficients.horsepower == pytest.approx(-0.157845, rel=1e-5)
    assert again.predict(new) == model.predict(new)
