"""Formulas as people type them."""

import numpy as np
import pytest

import islcv

QUADRATIC, TENTH = 19.248213124489677, 19.4909322993294


def powers(template, name, degree):
    return " + ".join([name, *(template.format(x=name, k=k) for k in range(2, degree + 1))])


@pytest.mark.parametrize(
    "template", ["I({x}**{k})", "I({x}^{k})", "np.power({x}, {k})", "{{{x}**{k}}}"]
)
def test_raw_powers_of_integers_keep_their_digits(auto, loocv, template):
    assert loocv(f"mpg ~ {powers(template, 'horsepower', 10)}", auto) == pytest.approx(
        TENTH, rel=1e-10
    )


def test_raw_powers_of_a_narrow_column_keep_their_digits(auto, loocv):
    auto["year"] += 1900
    raw = loocv(f"mpg ~ weight + {powers('I({x}**{k})', 'year', 8)}", auto)
    assert raw == pytest.approx(loocv("mpg ~ weight + poly(year, 8)", auto), rel=1e-10)


@pytest.mark.parametrize(
    "right",
    [
        "horsepower + I(horsepower^2)",
        "horsepower + I(horsepower * horsepower)",
        "poly(horsepower, 2, raw=TRUE)",
        "poly(horsepower, degree = 2, raw = T)",
        "poly(horsepower, 2, raw=True)",
        "poly(scale(horsepower), 2)",
        "horsepower + I(horsepower.astype(float)**2)",
        "poly(horsepower, 2) + weight * year - weight * year",
        "scale(horsepower) + I(center(horsepower)**2)",
        "poly(horsepower + 1e9, 2)",
        "I(horsepower + 1e9) + I((horsepower + 1e9)**2)",
        "horsepower + poly(horsepower, 2) + I(2 * horsepower - 1)",
        "poly(Q('horsepower'), 2)",
    ],
)
def test_spellings_of_the_quadratic(auto, loocv, right):
    assert loocv(f"mpg ~ {right}", auto) == pytest.approx(QUADRATIC, rel=1e-10)


@pytest.mark.parametrize(
    "name", ["engine power", "puissance é", "class", "hp (SAE)", "a.b", "x^2", 0]
)
def test_any_column_name_will_do(auto, name):
    data = auto[["mpg", "horsepower"]].set_axis(["miles/gallon", name], axis=1)
    cv = islcv.cross_validate(islcv.polynomials("miles/gallon", name, [2]), data, islcv.loo())
    assert cv.error.item() == pytest.approx(QUADRATIC)
    dot = islcv.cross_validate(f"`miles/gallon` ~ . + I(`{name}`^2)", data, islcv.loo())
    assert dot.error.item() == pytest.approx(QUADRATIC)


@pytest.mark.parametrize("name", ["Horse.Power", "puissance_é"])
def test_dots_and_accents_need_no_quotes(auto, loocv, name):
    data = auto.rename(columns={"horsepower": name})
    assert loocv(f"mpg ~ {name} + I({name}^2)", data) == pytest.approx(QUADRATIC)


@pytest.mark.parametrize(
    "median", ["horsepower.median()", "np.median(horsepower)", "median(horsepower)"]
)
def test_a_summary_is_learned_from_the_training_rows(auto, median):
    splits = list(islcv.kfold(4).split(auto))
    expected = []
    for train, test in ((auto.iloc[a], auto.iloc[b]) for a, b in splits):
        cut = train.horsepower.median()
        means = train.groupby(train.horsepower > cut).mpg.mean()
        expected.append(np.mean((test.mpg - (test.horsepower > cut).map(means)) ** 2))
    cv = islcv.cross_validate(f"mpg ~ I(horsepower > {median})", auto, splits)
    np.testing.assert_allclose(cv.fold_errors.squeeze(), expected)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("mpg ~ horsepower + horsepower**2", r"I\(horsepower\*\*2\).*poly"),
        ("mpg ~ horsepower + (horsepower)^3", r"I\(horsepower\*\*3\).*poly"),
        ("mpg ~ log(weight)**2", "would vanish"),
        ("mpg ~ weight * weight", "would vanish"),
        ("mpg ~ weight:weight", "would vanish"),
        ("mpg ~ weight * year * weight", "would vanish"),
        ("mpg ~ 1 / weight", r"inside I\(\)"),
        ("mpg ~ displacement - weight", "weight is not there to remove"),
        ("mpg ~ I(year > 75 & origin)", "Join conditions"),
        ("mpg ~ poly(name, 2)", "not one column of numbers"),
        ("mpg ~ poly(bs(weight, df=4), 2)", "not one column of numbers"),
        ("mpg ~ I(weight + 1e18)", "subtract a typical value"),
        ("mpg ~ weight / 1000", r"inside I\(\)"),
        ("mpg ~ 2:weight", r"I\(|not a column"),
        ("mpg ~ engine size", "backticks"),
        ("mpg ~ weight | year", "cannot be read"),
        ("mpg ~ poly(horsepower, 2", "cannot be read"),
        ("mpg = weight", "not a formula"),
        ("~ weight", "not a formula"),
        ("mpg ~ 0", "nothing to fit"),
        ("mpg + year ~ weight", "one response"),
        ("scale(mpg) ~ weight", "depends on which rows train"),
        ("mpg ~ weight + log(mpg)", "also among the predictors"),
        ("mpg ~ horsepwer", "Did you mean 'horsepower'"),
        ("MPG ~ weight", "Did you mean 'mpg'"),
        ("mpg ~ . - nmae", "Did you mean 'name'"),
        ("mpg ~ poly(horsepower, d)", "f-string"),
        ("mpg ~ poly(horsepower, weight, 2)", "one column"),
        ("mpg ~ poly(horsepower, 0)", "whole degree"),
        ("mpg ~ poly(origin, 3)", "4 distinct values of origin"),
        ("mpg ~ poly(horsepower, 93)", "94 distinct values"),
        ("mpg ~ log(name)", "cannot be computed"),
        ("mpg ~ np.log(weight, year)", "takes 1 argument"),
        ("mpg ~ log(origin - 1)", r"log\(origin - 1\) is undefined or infinite in 245 rows"),
        ("mpg ~ I(weight.rank())", "pipeline"),
        ("mpg ~ lag(weight)", "pipeline"),
        ("mpg ~ np.cumsum(weight)", "pipeline"),
        ("mpg ~ I(weight[0])", "more than a formula can hold"),
        ("mpg ~ I(weight**200)", "overflows"),
        ("name ~ weight", "islcv.glm"),
    ],
)
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_refusals_name_the_cause(auto, formula, message):
    with pytest.raises(ValueError, match=message):
        islcv.cross_validate(formula, auto, islcv.loo())
