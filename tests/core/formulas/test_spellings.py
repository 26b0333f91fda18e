"""Names and functions as people write them, each against a plain spelling of the same model."""

import numpy as np
import pandas as pd
import pytest

import islcv


@pytest.fixture
def cars(auto):
    region = auto.origin.map({1: "USA", 2: "Europe", 3: "Japan"})
    return auto[["mpg", "weight", "year", "origin"]].assign(region=region).iloc[::4]


@pytest.mark.parametrize("name", ["Infant.Mortality", "größe", "class", "yield", "µg", "pi"])
@pytest.mark.parametrize(
    "formula",
    [
        "mpg ~ . - {}",
        "{} ~ year",
        "mpg ~ log({})",
        "mpg ~ I({0} > {0}.median())",
        "mpg ~ (year + {0})**2 - year:{0}",
    ],
)
def test_an_awkward_name_needs_no_quotes(cars, loocv, name, formula):
    renamed = cars.rename(columns={"weight": name})
    expected = loocv(formula.format("weight"), cars)
    assert loocv(formula.format(name), renamed) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("spelling", "plain"),
    [
        ("ordered(origin)", "region"),
        ("factor(origin, ordered=TRUE)", "region"),
        ("relevel(factor(origin), ref='2')", "region"),
        ("as.numeric(origin)", "origin"),
        ("log(weight, 10)", "np.log(weight)"),
        ("I(log(weight, base=2) + year)", "I(log2(weight) + year)"),
        ("sin(pi * year / 6)", "sin(np.pi * year / 6)"),
        ("ns(weight)", "weight"),
        ("bs(weight, degree=1, knots=3000)", "weight + pmax(weight - 3000, 0)"),
        ("ns(origin, df=2)", "origin"),  # Its median is its least value, so no knot lies inside.
        ("bs(weight, knots=c(3500, 2500))", "bs(weight, knots=[2500, 3500])"),
        ("I(origin.isin([2, 3])):weight", "I(origin > 1):weight"),
        ("I((origin > 1) & (year > 0)):weight", "I(origin > 1):weight"),
        ("0 + region + poly(year, 6, raw=TRUE)", "region + poly(year, 6)"),
        ("0 + C(origin) + I(year + 1e9) + I((year + 1e9)**2)", "region + poly(year, 2)"),
        ("I(region == 'USA')", "I(origin == 1)"),
        ("I(region.isin(['Japan', 'Europe']))", "I(origin > 1)"),
    ],
)
def test_spellings_agree(cars, loocv, spelling, plain):
    assert loocv(f"mpg ~ {spelling}", cars) == pytest.approx(loocv(f"mpg ~ {plain}", cars))


def test_the_response_may_be_written_as_a_factor(cars, loocv):
    data = cars.assign(late=(cars.year > 76) * 1)
    assert loocv(islcv.glm("factor(late) ~ mpg"), data) == loocv(islcv.glm("late ~ mpg"), data)
    with pytest.raises(ValueError, match="holds labels"):
        loocv("factor(late) ~ mpg", data)


@pytest.mark.parametrize(
    ("right", "message"),
    [
        ("poly(weight, year, degree=2)", "needs one column"),
        ("I(region == 'usa')", "No row has region equal to 'usa'.*'USA'"),
        ("I(region.isin(['USA', 'Mars']))", "'Mars'"),
        ("ifelse(region != 'Jpan', weight, 0)", "'Jpan'"),
        ("I(region > 'Europe')", "ordered by their letters"),
        ("I(region == 1)", "No row has region equal to 1"),
        ("I(region == TRUE)", "No row has region equal to True"),
        (". - c(weight, year)", "not there to remove"),
        ("scale(year):poly(year, 2)", "crosses year with itself"),
        ("weight %in% region", "cannot use %in%"),
    ],
)
def test_what_would_fit_another_model_is_refused(cars, right, message):
    with pytest.raises(ValueError, match=message):
        islcv.cross_validate(f"mpg ~ {right}", cars)


@pytest.mark.parametrize("right", ["weight * year", "weight * year * region"])
@pytest.mark.parametrize("shift", [1e6, 1e9, 1e11])
def test_a_huge_shift_does_not_swamp_an_interaction(cars, loocv, right, shift):
    shifted = cars.assign(weight=cars.weight + shift, year=cars.year + shift)
    assert loocv(f"mpg ~ {right}", shifted) == pytest.approx(loocv(f"mpg ~ {right}", cars))


def test_a_product_without_its_margins_keeps_its_shift(cars, loocv):
    data = cars.assign(year=cars.year + 1e5)
    expected = loocv("mpg ~ year + I(weight * year)", data)
    assert loocv("mpg ~ year + weight:year", data) == pytest.approx(expected)


def test_saved_row_numbers_may_be_taken_out_in_the_formula(cars, loocv):
    numbered = cars.assign(**{"Unnamed: 0": np.arange(len(cars))})
    assert loocv("mpg ~ . - `Unnamed: 0`", numbered) == pytest.approx(loocv("mpg ~ .", cars))


def test_new_rows_need_not_repeat_a_categorical_type(cars):
    fitted = islcv.fit("mpg ~ origin", cars.astype({"origin": "category"}))
    predicted = fitted.predict(pd.DataFrame({"origin": [1, 2, 3]}))
    np.testing.assert_allclose(predicted, cars.groupby("origin").mpg.mean())


def test_a_known_label_that_looks_like_a_number_is_predicted(cars):
    data = cars.replace("USA", "1")
    predicted = islcv.fit("mpg ~ region", data).predict(pd.DataFrame({"region": ["1"]}))
    assert predicted.item() == pytest.approx(data.mpg[data.region == "1"].mean())
