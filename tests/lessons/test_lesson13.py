"""Lesson 13: its widget and its exercises."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_predict

import islcv
from islcv.exercises import lesson13
from islcv.widgets.lesson13 import MissExplorer


def test_the_bands_hold_scikit_learns_held_out_misses(auto):
    result = MissExplorer().set(model=0, column="year")
    folds = KFold(10, shuffle=True, random_state=0)
    miss = auto.mpg - cross_val_predict(LinearRegression(), auto[["weight"]], auto.mpg, cv=folds)
    np.testing.assert_allclose(result.miss, miss)
    np.testing.assert_allclose(
        result.means, miss.groupby(pd.qcut(auto.year, 5), observed=True).mean()
    )


def test_it_takes_any_table_and_a_split_that_holds_out_only_some_rows(auto):
    data = auto.assign(
        gaps=auto.year.where(auto.origin > 1),
        flat=1,
        nothing=np.nan,
        late=auto.year > 75,
        kind=auto.origin.astype("category"),
        close=1e6 + auto.acceleration,
    ).set_axis(auto.name)
    widget = MissExplorer(islcv.cross_validate("mpg ~ weight", data, islcv.holdout(100)), data)
    for column in data:
        result = widget.set(column=column)
        assert result.band.value_counts().sum() == len(result.miss) == 100
    assert len(widget.set(column="close").means) == 5


def test_classes_and_other_tables_are_refused(auto):
    with pytest.raises(ValueError, match="392 rows, but this table has 10"):
        MissExplorer(islcv.cross_validate("mpg ~ weight", auto), auto[:10])
    weekly = islcv.load("Weekly")
    with pytest.raises(ValueError, match="crosstab"):
        MissExplorer(islcv.cross_validate(islcv.glm("Direction ~ Lag1"), weekly), weekly)


def test_read_cars_by_mending_the_text():
    def answer(file):
        text = pd.read_csv(file, sep=";", dtype=str)
        plain = text.apply(lambda column: column.str.replace(".", "").str.replace(",", "."))
        return plain.apply(pd.to_numeric, errors="coerce")

    assert lesson13.read_cars.check(answer).status == "correct"


def test_skill_with_two_calls():
    def answer(formula, data, splits):
        model, mean = (islcv.cross_validate(f, data, splits).error.item() for f in (formula, "y~1"))
        return (mean - model) / mean

    assert lesson13.skill.check(answer).status == "correct"


def test_held_out_mae_with_scikit_learn():
    def answer(data):
        x, folds = data[["a", "b"]], PredefinedSplit(data.fold)
        return (data.y - cross_val_predict(LinearRegression(), x, data.y, cv=folds)).abs().mean()

    assert lesson13.held_out_mae.check(answer).status == "correct"


def test_the_bug_depends_on_how_the_folds_are_numbered():
    exercise = lesson13.held_out_mae
    (data,) = next(exercise.cases())
    renumbered = data.assign(fold=data.fold * 2 % 5)
    assert abs(exercise.start(data) - exercise.start(renumbered)).item() > 0.001
