"""Lesson 13: its claims, its widget and its exercises. The template has its own file."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import islcv
from islcv.exercises import lesson13
from islcv.widgets.lesson13 import MissExplorer


def test_the_questions_quote_computed_numbers(check_quotes):
    check_quotes("13")


def test_a_row_of_totals_spoils_the_error_whatever_the_shuffle(auto):
    cars = auto[["horsepower", "mpg"]]
    spoilt = pd.concat([cars, pd.DataFrame([cars.sum()])])
    splits = islcv.kfold(5, repeats=30)
    errors = islcv.cross_validate("mpg ~ horsepower", spoilt, splits, loss="rmse").repeat_errors
    assert errors.min().item() > 100


def test_a_label_with_no_training_row_gets_no_effect(auto):
    """So the template may list the whole table's labels."""
    known, ignoring = OneHotEncoder(categories=[[1, 2, 3]]), OneHotEncoder(handle_unknown="ignore")
    train = auto[auto.origin < 3]
    first, second = (
        make_pipeline(encoder, Ridge()).fit(train[["origin"]], train.mpg).predict(auto[["origin"]])
        for encoder in (known, ignoring)
    )
    np.testing.assert_allclose(first, second)


def test_dates_make_periods_and_prices_are_written_out(auto):
    data = auto.assign(price=auto.mpg * 4000, day=pd.date_range("2022-01-01", periods=len(auto)))
    widget = MissExplorer(islcv.cross_validate("price ~ weight", data), data)
    result = widget.set(column="day")
    assert result.band.value_counts().between(78, 79).all()
    assert result.means.index[0] == "2022-01-01 to 2022-03-20"
    assert round(result.miss[-79:].mean(), -3) == 18_000
    assert re.fullmatch(r"RMSE 17,400\. .* too low by 18,000 on average", widget.readout(result))


@pytest.mark.parametrize("name", [lambda number: number, "site {}".format], ids=["numbers", "text"])
def test_the_worst_of_twenty_groups_is_shown(name):
    rng = np.random.default_rng(0)
    site = np.repeat(range(20), range(24, 4, -1))
    data = pd.DataFrame({"y": rng.normal(size=len(site)) + 6 * (site == 18)})
    data["site"] = list(map(name, site.tolist()))
    widget = MissExplorer(islcv.cross_validate("y ~ 1", data, islcv.kfold(5, groups="site")), data)
    assert f"site is {name(18)}, predictions are too low" in widget.readout(
        widget.set(column="site")
    )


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
        day=pd.Series(pd.date_range("2022", periods=392, tz="UTC")).where(auto.origin > 1),
        month=pd.period_range("2022-01", periods=392, freq="M"),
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


def by_mending_the_text(file):
    text = pd.read_csv(file, sep=";", dtype=str)
    plain = text.apply(lambda column: column.str.replace(".", "").str.replace(",", "."))
    return plain.apply(pd.to_numeric, errors="coerce")


def line_by_line(file):
    cells = [line.replace(".", "").replace(",", ".").split(";") for line in file.read().split()]
    rows = [[float(cell.replace("kA", "nan")) for cell in line] for line in cells[1:]]
    return pd.DataFrame(rows, columns=cells[0])


def with_two_calls(formula, data, splits):
    model, mean = (islcv.cross_validate(f, data, splits).error.item() for f in (formula, "y~1"))
    return (mean - model) / mean


def with_fold_scores(formula, data, splits, scoring="neg_mean_squared_error"):
    x, folds = data[formula[4:].split(" + ")], list(splits.split(data))
    model, mean = (
        cross_val_score(learner, x, data.y, cv=folds, scoring=scoring).mean()
        for learner in (LinearRegression(), DummyRegressor())
    )
    return 1 - model / mean


def with_predefined_folds(data, columns=("a", "b"), size=np.abs):
    x, folds = data[list(columns)], PredefinedSplit(data.fold)
    return size(data.y - cross_val_predict(LinearRegression(), x, data.y, cv=folds)).mean()


def mae_with(data, splits):
    return islcv.cross_validate("y ~ a + b", data, splits, loss="mae").error.item()


GERMAN = {"sep": ";", "decimal": ",", "thousands": ".", "na_values": ["k.A."]}
RIGHT = [
    ("read_cars", by_mending_the_text),
    ("read_cars", line_by_line),
    ("read_cars", lambda file: pd.read_csv(file, **GERMAN).convert_dtypes()),
    ("skill", with_two_calls),
    ("skill", with_fold_scores),
    ("held_out_mae", with_predefined_folds),
    ("held_out_mae", lambda data: mae_with(data, islcv.loo(groups="fold"))),
]
WRONG = [
    ("read_cars", lambda file: pd.read_csv(file, **GERMAN).fillna(0)),
    ("read_cars", lambda file: pd.read_csv(file, **GERMAN).astype(str)),
    ("skill", lambda *given: with_fold_scores(*given, "neg_root_mean_squared_error")),
    ("skill", lambda *given: -with_two_calls(*given)),
    ("held_out_mae", lambda data: with_predefined_folds(data, columns=["a"])),
    ("held_out_mae", lambda data: with_predefined_folds(data, size=np.square)),
]


@pytest.mark.parametrize(("name", "answer"), RIGHT)
def test_honest_answers_pass(name, answer):
    assert getattr(lesson13, name).check(answer).status == "correct"


@pytest.mark.parametrize(("name", "answer"), WRONG)
def test_wrong_answers_do_not(name, answer):
    assert getattr(lesson13, name).check(answer).status == "wrong"


def test_folds_of_ones_own_never_pass_by_luck():
    for seed in range(12):
        own = islcv.kfold(4, seed=seed)
        skill = lesson13.skill.check(lambda f, data, _, own=own: with_two_calls(f, data, own))
        mae = lesson13.held_out_mae.check(lambda data, own=own: mae_with(data, own))
        assert (skill.status, mae.status) == ("wrong", "wrong")


def test_the_bug_depends_on_how_the_folds_are_numbered():
    exercise = lesson13.held_out_mae
    (data,) = next(exercise.cases())
    renumbered = data.assign(fold=data.fold * 2 % 5)
    assert abs(exercise.start(data) - exercise.start(renumbered)).item() > 0.001
