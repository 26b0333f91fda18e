"""Lab 5.3 and the applied exercises of An Introduction to Statistical Learning, against R."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import islcv
from islcv import r


def validation_set(n, seed):
    train = r.set_seed(seed).sample(n, n // 2)
    return [(train, np.delete(np.arange(n), train))]


def assert_same_bootstrap(result, expected, rtol=1e-8):
    for name in ("estimate", "bias", "se"):
        assert_allclose(getattr(result, name), expected[name], rtol=rtol, err_msg=name)


def assert_same_summary(model, expected):
    assert_allclose(model.coefficients, expected["coefficients"], rtol=1e-7)
    assert_allclose(model.standard_errors, expected["errors"], rtol=1e-7)


@pytest.mark.parametrize("seed", [1, 2])
def test_lab_validation_sets(auto, reference, seed):
    models = islcv.polynomials("mpg", "horsepower", [1, 2, 3])
    cv = islcv.cross_validate(models, auto, validation_set(392, seed))
    assert_allclose(cv.error, reference[f"validation_seed{seed}"])


def test_lab_leave_one_out_and_ten_folds(auto, reference):
    models, stream = islcv.polynomials("mpg", "horsepower", range(1, 11)), r.set_seed(17)
    assert_allclose(islcv.cross_validate(models, auto, islcv.loo()).error, reference["loocv"])
    ten_fold = [r.cv_glm(auto, model, 10, rng=stream).raw for model in models.values()]
    assert_allclose(ten_fold, reference["tenfold_seed17"])


def test_lab_bootstrap_of_a_portfolio(reference):
    def alpha(rows):
        between = rows.X.cov(rows.Y)
        return (rows.Y.var() - between) / (rows.X.var() + rows.Y.var() - 2 * between)

    result = r.boot(islcv.load("Portfolio"), alpha, 200, rng=r.set_seed(7))
    assert_same_bootstrap(result, reference["lab_bootstrap_alpha"])


@pytest.mark.parametrize(
    ("shape", "formula"),
    [("line", "mpg ~ horsepower"), ("parabola", "mpg ~ horsepower + I(horsepower^2)")],
)
def test_lab_bootstrap_of_coefficients(auto, reference, shape, formula):
    result = r.boot(
        auto, lambda rows: islcv.fit(formula, rows).coefficients, 200, rng=r.set_seed(1)
    )
    assert_same_bootstrap(result, reference[f"lab_bootstrap_{shape}"])
    assert_same_summary(islcv.fit(formula, auto), reference["summaries"][formula])


def test_exercise_5_validation_sets_with_and_without_student(reference):
    formulas = "default ~ income + balance", "default ~ income + balance + student"
    models, default = list(map(islcv.glm, formulas)), islcv.load("Default")
    found = [
        islcv.cross_validate(models, default, validation_set(10_000, s)).error for s in (1, 2, 3)
    ]
    assert_allclose(np.transpose(found), reference["exercise5"])


def test_exercise_6_standard_errors_by_formula_and_by_bootstrap(reference):
    model, default = islcv.glm("default ~ income + balance"), islcv.load("Default")
    assert_same_summary(islcv.fit(model, default), reference["exercise6_summary"])
    result = r.boot(
        default, lambda rows: islcv.fit(model, rows).coefficients, 10, rng=r.set_seed(1)
    )
    assert_same_bootstrap(result, reference["exercise6_bootstrap"], rtol=1e-5)


def test_exercise_7_leave_one_out_for_logistic_regression(reference):
    model, weekly = islcv.glm("Direction ~ Lag1 + Lag2"), islcv.load("Weekly")
    assert_same_summary(islcv.fit(model, weekly), reference["exercise7_summary"])
    without_first, expected = islcv.fit(model, weekly[1:]), reference["exercise7_first_week"]
    assert without_first.probabilities(weekly[:1]).Up.item() == pytest.approx(expected)
    cv = islcv.cross_validate(model, weekly, islcv.loo(), loss=["error_rate", "log_loss"])
    assert cv.error.item() == pytest.approx(reference["weekly_loocv"][0])
    first = cv.predictions.iloc[0]
    assert (first.actual, first.label, first.probability) == ("Down", "Up", pytest.approx(expected))


def test_exercise_8_simulated_data(reference):
    stream = r.set_seed(1)
    x = stream.rnorm(100)
    data = pd.DataFrame({"x": x, "y": x - 2 * x**2 + stream.rnorm(100)})
    cv = islcv.cross_validate(islcv.polynomials("y", "x", range(1, 5)), data, islcv.loo())
    assert_allclose(cv.error, reference["simulated_loocv"])
    assert_same_summary(islcv.fit("y ~ poly(x, 4)", data), reference["exercise8_summary"])


def test_exercise_9_mean_median_and_tenth_percentile(reference):
    def summaries(rows):
        return [rows.medv.mean(), rows.medv.median(), rows.medv.quantile(0.1)]

    boston = pd.DataFrame({"medv": reference["boston_medv"]})
    result = r.boot(boston, summaries, 500, rng=r.set_seed(1))
    assert_same_bootstrap(result, reference["exercise9"])
