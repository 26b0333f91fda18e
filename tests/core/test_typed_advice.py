"""Where a refusal of a model, loss or split says what to type, typing it works."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn import model_selection as sk
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LinearRegression, Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB

import islcv
from islcv import bootstrap, cross_validate, kfold, loo

LINE = "mpg ~ weight"
NAMES = {"islcv": islcv, "np": np, "pd": pd, "sm": sm, "kfold": kfold, "loo": loo}


def typed(call, pattern, **names):
    """The value of the code that a call's refusal offers."""
    with pytest.raises(ValueError) as refusal:
        call()
    return eval(re.search(pattern, str(refusal.value))[0], NAMES | names)


@pytest.mark.parametrize(
    "call", [cross_validate, islcv.fit, islcv.tune, islcv.nested_cv, islcv.glm]
)
@pytest.mark.parametrize("keyword", ["weights", "sample_weight", "offset", "groups"])
def test_a_borrowed_keyword_is_explained(auto, call, keyword):
    with pytest.raises(ValueError, match=f"{keyword}= is not supported"):
        call(LINE, auto, **{keyword: auto.year})


def test_weights_go_through_scikit_learn(auto):
    x, y, weights = auto[["weight"]], auto.mpg, auto.year**4
    names = {"cross_validate": sk.cross_validate, "model": LinearRegression(), "X": x, "y": y}
    found = typed(
        lambda: cross_validate(LINE, auto, weights=weights),
        r"cross_validate\(.*\)",
        **names,
        weights=weights,
    )
    train, test = next(kfold().split(auto))
    model = LinearRegression().fit(x.iloc[train], y[train], weights[train])
    assert found["test_score"][0] == pytest.approx(model.score(x.iloc[test], y[test]))


@pytest.mark.parametrize("splits", [kfold(stratify="y"), islcv.holdout(stratify="y")])
def test_bands_stratify_without_becoming_a_predictor(splits):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), columns=["x", "y"])
    pairs = typed(lambda: cross_validate("y ~ .", data, splits), r"list\(.*\)", data=data)
    assert {(data.y[test] > data.y.median()).sum() for _, test in pairs} == {10}
    assert_allclose(*cross_validate(["y ~ .", "y ~ x"], data, pairs).error)


@pytest.mark.parametrize("groups", [None, "pair"])
def test_stratifying_brings_a_rare_class_into_every_training_set(groups):
    data = pd.DataFrame({"x": np.sin(np.arange(40)), "pair": np.arange(40) // 2, "y": 0})
    unlucky = kfold(2, groups=groups)
    data.loc[next(unlucky.split(data))[1][[0, -1]], "y"] = 1
    splits = typed(lambda: cross_validate(GaussianNB(), data, unlucky, target="y"), r"kfold\(.*?\)")
    cv = cross_validate(GaussianNB(), data, splits, target="y")
    assert all(data.y[train].any() for train, _ in cv.splits)


def test_a_class_with_one_row_is_not_told_to_stratify():
    data = pd.DataFrame({"x": np.arange(20), "y": np.arange(20) == 3})
    with pytest.raises(ValueError, match="only one row: merge it") as refusal:
        cross_validate(GaussianNB(), data, target="y")
    assert "stratify" not in str(refusal.value)


def test_too_few_groups_for_the_folds(auto):
    splits = typed(lambda: cross_validate(LINE, auto, kfold(groups="origin")), r"loo\(.*?\)")
    assert cross_validate(LINE, auto, splits).splits.sizes.tolist() == [245, 68, 79]


def test_a_splitter_of_scikit_learn_is_told_its_groups(auto):
    data, splitter = auto.rename(columns={"origin": "column"}), sk.LeaveOneGroupOut()
    names = {"splitter": splitter, "data": data}
    pairs = typed(lambda: cross_validate(LINE, data, splitter), r"splitter\.split\(.*?\)", **names)
    expected = cross_validate(LINE, data, loo(groups="column")).error
    assert cross_validate(LINE, data, pairs).error.equals(expected)


def test_a_number_of_rows_becomes_a_range():
    rows = typed(lambda: kfold(2).split(6), r"range\(\d+\)")
    assert [len(test) for _, test in kfold(2).split(rows)] == [3, 3]


def test_dates_as_text_are_converted_and_then_in_order():
    days = pd.date_range("2020-01-25", periods=12)
    data = pd.DataFrame({"day": days.strftime("%d.%m.%Y")})
    with pytest.raises(ValueError, match=r"pd.to_datetime\(data\['day'\], format=...\)"):
        islcv.rolling(2, time="day").split(data)
    data["day"] = pd.to_datetime(data["day"], format="%d.%m.%Y")
    assert next(islcv.rolling(2, time="day").split(data))[1].tolist() == [4, 5, 6, 7]


def test_a_class_or_a_mapping_becomes_a_model(auto):
    cars, models = auto[["mpg", "weight"]], {"line": LINE}
    ridge = typed(lambda: islcv.fit(Ridge, cars, target="mpg"), r"Ridge\(\)", Ridge=Ridge)
    line = typed(lambda: islcv.fit(models, cars), r"models\[.*?\]", models=models)
    found = [islcv.fit(model, cars, target="mpg").predict(cars) for model in (ridge, line)]
    assert_allclose(*found, rtol=1e-6)


def test_a_column_of_text_is_dropped(auto):
    data = auto[["mpg", "weight", "name"]]
    call = lambda: cross_validate(LinearRegression(), data, target="mpg")  # noqa: E731
    mended = typed(call, r"data\.drop\(.*?\)", data=data)
    assert_allclose(*cross_validate([LinearRegression(), LINE], mended, target="mpg").error)


def test_a_model_without_probabilities_is_wrapped():
    iris, options = islcv.load("iris"), {"target": "species", "loss": "log_loss"}
    with pytest.raises(ValueError, match="Wrap it in scikit-learn's CalibratedClassifierCV"):
        cross_validate(RidgeClassifier(), iris, 3, **options)
    cv = cross_validate(CalibratedClassifierCV(RidgeClassifier()), iris, 3, **options)
    assert cv.error.item() < np.log(3)


def test_a_link_that_keeps_the_means_possible(auto):
    formula, cars = "economical ~ weight", auto.assign(economical=auto.mpg > 25)
    with pytest.warns(match="link function"):
        family = sm.families.Binomial(sm.families.links.Identity(), check_link=False)
        sm.GLM(cars.economical * 1, cars.weight, family)
    mended = typed(lambda: islcv.fit(islcv.glm(formula, family), cars), r"sm\.families\.B.*\)\)")
    expected = islcv.fit(islcv.glm(formula), cars).coefficients
    assert_allclose(islcv.fit(islcv.glm(formula, mended), cars).coefficients, expected)


@pytest.mark.parametrize(
    ("loss", "pattern", "expected"),
    [
        (metrics.r2_score, r"lambda.*?guess\)", lambda y, g: 1 - metrics.r2_score(y, g)),
        (lambda y, guess: y - guess, r"lambda.*\)", metrics.mean_absolute_error),
    ],
)
def test_a_loss_is_written_again(auto, loss, pattern, expected):
    mended = typed(lambda: cross_validate(LINE, auto, loss=loss), pattern, score=loss)
    assert_allclose(*cross_validate(LINE, auto, loss=[mended, expected]).errors.iloc[0])


def test_splits_that_give_a_standard_error_and_a_comparison(auto):
    models, call = islcv.polynomials("mpg", "weight", [1, 2]), cross_validate
    once = call(models, auto, islcv.holdout(), loss=metrics.mean_squared_error)
    assert call(models, auto, typed(lambda: once.best_one_se, r"kfold\(\)")).best_one_se == 1
    repeated = typed(lambda: islcv.compare(once, 1, 2), r"kfold\(.*?\)")
    assert islcv.compare(call(models, auto, repeated), 1, 2).difference > 0
    folds = typed(lambda: islcv.nested_interval(LINE, auto, loo()), r"kfold\(.*?\)", k=5)
    _, low, high = islcv.nested_interval(LINE, auto, folds)
    assert low < call(LINE, auto, loo()).error.item() < high


def test_the_bootstrap_is_given_a_function(auto):
    data = auto.rename(columns={"mpg": "x"})
    names = {"bootstrap": bootstrap, "data": data}
    result = typed(lambda: bootstrap(data, np.mean), r"bootstrap\(.*?data\)", **names)
    assert result.se == pytest.approx(data.x.sem(), rel=0.1)
