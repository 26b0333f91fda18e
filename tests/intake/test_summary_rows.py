"""Rows of totals are refused, and real rows that resemble them are not."""

import numpy as np
import pandas as pd
import pytest

import islcv


@pytest.fixture
def cars(auto):
    return auto[["mpg", "weight"]].assign(region=auto.origin.map({1: "USA", 2: "EU", 3: "Japan"}))


@pytest.mark.parametrize(("first", "row"), [(False, 392), (True, 0)])
def test_a_row_of_totals_is_refused_and_both_ways_out_work(auto, first, row):
    cars, numbers = auto[["mpg", "weight"]].astype(float), ["mpg", "weight"]
    parts = [cars, cars.sum().to_frame().T]
    data = pd.concat(parts[::-1] if first else parts, ignore_index=True)
    with pytest.raises(ValueError, match=rf"Row {row + 1} of 393 .* totals.*drop\({row}\)"):
        islcv.check_table(data, numbers=numbers)
    assert islcv.check_table(data.reset_index(drop=True).drop(row), numbers=numbers).equals(cars)
    assert islcv.check_table(data, numbers=numbers, trusted=numbers).equals(data)


def test_a_name_alone_is_no_sign(cars):
    named = cars.assign(region=[*cars.region[:-1], "Sum"])
    assert len(islcv.check_table(named, numbers=["mpg", "weight"])) == 392
    assert islcv.bootstrap(lambda rows: rows.mpg.mean(), named, 2).estimate == cars.mpg.mean()


@pytest.mark.parametrize("label", ["Total (392 cars)", "Average"])
def test_a_labelled_mix_of_sums_and_means_is_refused(cars, label):
    cars.loc[392] = cars.mpg.mean(), cars.weight.sum(), label
    with pytest.raises(ValueError, match="Row 393 of 393"):
        islcv.check_table(cars, numbers=["mpg", "weight"])


@pytest.mark.parametrize(
    "columns",
    [
        {"y": np.arange(12) ** 2, "dose": 2.0 ** np.arange(12)},
        {"y": np.arange(12) ** 2, "dose": 2.0 ** np.arange(12)[::-1]},
        {"y": range(1, 21), "vote": [1, 1, 1, 1, -1, -1] + [0] * 14},
        {"y": [-1, 1] * 8 + [0], "b": [-1, -1, 1, 1] * 4 + [0], "c": [-1] * 8 + [1] * 8 + [0]},
        {"x": range(1, 11), "y": [*range(1, 10), 45]},
    ],
    ids=["doubling", "halving", "votes", "centre point", "a typed outlier"],
)
def test_designed_and_coded_tables_pass(columns):
    data = pd.DataFrame(columns)
    assert islcv.check_table(data, numbers=list(data)).equals(data)
    assert islcv.cross_validate("y ~ .", data, islcv.loo()).error.item() > 0


def test_a_rating_of_average_and_rows_to_predict_pass(cars):
    rated = cars.assign(region=[*cars.region[:-1], "Average"])
    assert len(islcv.check_table(rated, numbers=["mpg", "weight"], labels=["region"])) == 392
    new = pd.DataFrame({"weight": [1000.0] * 8 + [8000]})
    assert islcv.fit("mpg ~ weight", cars).predict(new).shape == (9,)
