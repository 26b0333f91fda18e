"""What check_table lets through. What it refuses is in test_template.py."""

import numpy as np
import pandas as pd
import pytest

import islcv


@pytest.mark.parametrize("name", ["Auto", "Default", "Weekly", "Portfolio", "iris"])
def test_the_courses_data_pass_unchanged(name):
    data = islcv.load(name)
    numbers = list(data.select_dtypes("number"))
    labels = list(data.columns.drop(numbers))
    checked = islcv.check_table(data, numbers=numbers, labels=labels)
    pd.testing.assert_frame_equal(checked, data[numbers + labels])


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, shape: rng.normal(size=shape).round(1),
        lambda rng, shape: rng.poisson(0.7, shape),
        lambda rng, shape: rng.integers(-5, 6, shape),
        lambda rng, shape: rng.lognormal(0, 2, shape).round(2),
    ],
)
def test_ordinary_numbers_are_not_taken_for_faults(draw):
    rng = np.random.default_rng(0)
    for _ in range(40):
        data = pd.DataFrame(draw(rng, (rng.integers(20, 100), 3)), columns=["a", "b", "c"])
        assert islcv.check_table(data, numbers=list(data)).shape == data.shape


def test_its_owner_may_vouch_for_a_column():
    data = pd.DataFrame({"tons": [2.62, 2.875, 3.215], "gaps": [1, np.nan, 2]})
    options = {"numbers": ["tons", "gaps"], "trusted": ["tons"], "incomplete": ["gaps"]}
    pd.testing.assert_frame_equal(islcv.check_table(data, **options), data)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Name the columns"),
        ({"numbers": "mpg"}, r"\['mpg'\]"),
        ({"numbers": ["origin"], "labels": ["origin"]}, "listed twice"),
        ({"numbers": ["name"]}, "'name' should be numbers"),
    ],
)
def test_bad_descriptions_are_refused(auto, options, message):
    with pytest.raises(ValueError, match=message):
        islcv.check_table(auto, **options)


def test_labels_that_look_like_numbers_are_labels_from_then_on(auto, loocv):
    data = auto.assign(children=auto.origin.map({1: "0", 2: "1", 3: "3+"})).set_index("name")
    checked = islcv.check_table(data, numbers=["mpg"], labels=["children"])
    assert loocv("mpg ~ children", checked) == pytest.approx(loocv("mpg ~ C(origin)", auto))


@pytest.mark.parametrize("code", [999.9, -99.9, -888])
def test_other_codes_for_a_missing_value_are_named(auto, code):
    with pytest.raises(ValueError, match=f"'mpg' is {code} in 1 row"):
        islcv.check_table(auto.assign(mpg=auto.mpg.mask(auto.index == 3, code)), numbers=["mpg"])


def test_every_doubtful_column_is_named_at_once():
    data = pd.DataFrame({"a": [2.62, 2.875], "b": [1, 2], "c": [6.575, 6.421]})
    with pytest.raises(ValueError, match=r"add \['a', 'c'\] to trusted"):
        islcv.check_table(data, numbers=list(data))
