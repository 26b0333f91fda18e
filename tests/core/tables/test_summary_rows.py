"""Rows of totals are refused, and real rows that resemble them are not."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Ridge

import islcv


@pytest.fixture
def cars(auto):
    return auto[["mpg", "weight"]].assign(region=auto.origin.map({1: "USA", 2: "EU", 3: "Japan"}))


@pytest.mark.parametrize("model", ["mpg ~ weight", Ridge()])
def test_a_row_of_totals_is_refused(auto, model):
    cars = auto[["mpg", "weight"]]
    with pytest.raises(ValueError, match=r"Row 393 of 393 .* totals"):
        islcv.cross_validate(model, pd.concat([cars, cars.sum().to_frame().T]), target="mpg")


def test_a_class_called_total_is_refused_only_as_a_lone_last_row(cars):
    model, data = DummyClassifier(), cars[["weight", "region"]]
    with pytest.raises(ValueError, match="labelled 'Total'"):
        islcv.fit(model, data.assign(region=[*data.region[:-1], "Total"]), target="region")
    renamed = data.replace("USA", "Total")
    assert islcv.fit(model, renamed, target="region").predict(renamed)[-1] == "Total"


def test_totals_above_the_data_are_refused_by_the_bootstrap_too(auto):
    cars = auto[["mpg", "weight"]]
    data = pd.concat([cars.sum().to_frame().T, cars])
    with pytest.raises(ValueError, match="Row 1 of 393"):
        islcv.cross_validate("mpg ~ weight", data)
    with pytest.raises(ValueError, match="Row 1 of 393"):
        islcv.bootstrap(lambda rows: rows.mpg.mean(), data)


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
