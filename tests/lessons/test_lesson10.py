"""Lesson 10: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import GroupKFold, TimeSeriesSplit, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from statsmodels.formula.api import ols

import islcv
from islcv.exercises import lesson10
from islcv.widgets.lesson10 import SAME_MAKER, SPLITTERS, SplitExplorer

TRENDS = {degree: f"mpg ~ poly(weight, 2) + poly(year, {degree})" for degree in [1, 2, 3]}


@pytest.fixture
def cars():
    auto = islcv.load("Auto").astype({"origin": str})
    return auto.assign(maker=auto.name.str.split().str[0].replace(SAME_MAKER))


def forest_error(cars, splitter):
    forest, table = RandomForestClassifier(20), cars.drop(columns=["name", "maker"])
    return islcv.cross_validate(forest, table, splitter.split(cars), target="origin").error.item()


def test_lumpy_folds_explain_only_part_of_the_forests_trouble_with_new_makers(cars):
    def errors(seed):
        fake = cars.groupby("origin").maker.transform(np.random.default_rng(seed).permutation)
        grouped = islcv.kfold(5, seed=seed, groups="maker")
        shuffled = forest_error(cars, islcv.kfold(5, seed=seed))
        return shuffled, forest_error(cars.assign(maker=fake), grouped), forest_error(cars, grouped)

    shuffled, fake, real = np.transpose([errors(seed) for seed in range(1, 11)])
    assert (real > shuffled + 0.05).all()
    assert shuffled.mean() + 0.02 < fake.mean() < real.mean() - 0.04


def test_holding_out_one_maker_at_a_time_still_gives_over_a_quarter_wrong(cars):
    assert forest_error(cars, islcv.kfold(28, groups="maker")) > 0.25


def clinic_errors(seed):
    """Shuffled and grouped CV, and then the errors on next visits and on new patients."""
    rng = np.random.default_rng(seed)
    patient, visit = np.divmod(np.arange(2000), 10)
    x = rng.normal(size=(200, 5))[patient] + rng.normal(0, 0.2, (2000, 5))
    y = 2 * x[:, 0] + rng.normal(0, 2, 200)[patient] + rng.normal(size=2000)
    rows, model = pd.DataFrame(x).assign(y=y), KNeighborsRegressor(3)
    known = patient < 40
    past = known & (visit < 8)
    patients = pd.DataFrame({"patient": patient[past]})
    splits = (islcv.kfold(10, groups=groups).split(patients) for groups in [None, "patient"])
    cv = [islcv.cross_validate(model, rows[past], s, target="y").error.item() for s in splits]
    squares = (y - model.fit(x[past], y[past]).predict(x)) ** 2
    return *cv, squares[known & ~past].mean(), squares[~known].mean()


def test_shuffled_and_grouped_folds_are_each_right_about_one_future():
    shuffled, grouped, returning, new = np.transpose([clinic_errors(s) for s in range(100, 150)])
    assert shuffled.mean() == pytest.approx(returning.mean(), rel=0.1)
    assert grouped.mean() == pytest.approx(new.mean(), rel=0.1)
    assert (grouped > 2 * shuffled).all()
    assert grouped.std() > 5 * shuffled.std()


def test_every_shuffle_prefers_the_cubic_which_forecasts_worst_despite_four_good_years(cars):
    shuffled = islcv.cross_validate(TRENDS, cars, islcv.kfold(6, seed=1, repeats=50))
    rolling = islcv.cross_validate(TRENDS, cars, islcv.rolling(6, time="year"))
    assert set(shuffled.repeat_errors.idxmin(axis=1)) == {3}
    assert rolling.error.is_monotonic_increasing
    assert (rolling.fold_errors[3] < rolling.fold_errors[1]).tolist() == [True] * 4 + [False] * 2


@pytest.mark.parametrize("seed", range(10))
def test_without_a_gap_a_lazy_forecast_seems_to_predict_pure_noise(seed):
    returns = pd.Series(np.random.default_rng(seed).normal(size=1000))
    ahead = returns.rolling(13).sum().shift(-13).dropna().to_numpy()

    def lazy_over_baseline(gap):
        splits = islcv.rolling(540, gap=gap).split(pd.DataFrame({"ahead": ahead}))
        misses = [ahead[test] - [ahead[train[-1]], ahead[train].mean()] for train, test in splits]
        lazy, baseline = np.mean(np.square(misses), axis=0)
        return lazy / baseline

    assert lazy_over_baseline(gap=0) < 0.3
    assert lazy_over_baseline(gap=12) > 1.3


@pytest.fixture(scope="module")
def widget():
    return SplitExplorer()


def cars_in_order(widget, order):
    return widget.auto.sort_values(order, kind="stable")


@pytest.mark.parametrize("splitter", SPLITTERS)
@pytest.mark.parametrize(("degree", "order"), [(1, "year"), (3, "maker")])
def test_the_errors_are_statsmodels_on_the_rows_that_the_map_shows(widget, splitter, degree, order):
    result = widget.set(splitter=splitter, degree=degree, order=order)
    trend = " + ".join(f"I((year - 76) ** {power + 1})" for power in range(degree))
    formula, cars = (
        f"mpg ~ weight + I((weight / 1000) ** 2) + {trend}",
        cars_in_order(widget, order),
    )
    squares = [
        (cars.mpg.iloc[test] - ols(formula, cars.iloc[train]).fit().predict(cars.iloc[test])) ** 2
        for train, test in result.strips
    ]
    np.testing.assert_allclose(result.fold_errors, [part.mean() for part in squares])
    assert result.error == pytest.approx(np.concatenate(squares).mean())


@pytest.mark.parametrize("column", ["maker", "year"])
def test_no_group_is_on_both_sides(widget, column):
    groups = cars_in_order(widget, "maker")[column].to_numpy()
    for train, test in widget.set(splitter=f"grouped by {column}", order="maker").strips:
        assert set(groups[train]).isdisjoint(groups[test])


@pytest.mark.parametrize(("splitter", "ahead"), [("rolling", 1), ("rolling, gap of 1", 2)])
def test_rolling_splits_look_the_right_number_of_years_ahead(widget, splitter, ahead):
    years = cars_in_order(widget, "maker").year.to_numpy()
    strips = widget.set(splitter=splitter, order="maker").strips
    found = [(years[train].max(), *set(years[test])) for train, test in strips]
    assert found == [(year - ahead, year) for year in range(77, 83)]


def test_the_cubic_wins_unless_it_must_forecast(widget):
    for splitter in SPLITTERS:
        straight, cubic = (widget.compute(splitter, degree, "year").error for degree in (1, 3))
        assert (cubic > straight) == splitter.startswith("rolling")


def test_each_maker_has_one_origin(widget):
    assert (widget.auto.groupby("maker").origin.nunique() == 1).all()


def test_new_school_mse_with_scikit_learn():
    def answer(pupils):
        folds = GroupKFold(3, shuffle=True, random_state=0)
        X, y = pupils[["hours"]], pupils.score
        predicted = cross_val_predict(LinearRegression(), X, y, cv=folds, groups=pupils.school)
        return mean_squared_error(y, predicted)

    assert lesson10.new_school_mse.check(answer).status == "correct"


def test_one_origin_with_pandas_in_another_order():
    def answer(years, year, gap):
        before = (year - pd.Series(years)).sort_values()
        return list(before.index[before > gap]), before.index[before == 0]

    assert lesson10.one_origin.check(answer).status == "correct"


def test_forecast_mse_by_sorting_the_ledger():
    def answer(ledger):
        cv = islcv.cross_validate("sales ~ month", ledger.sort_values("month"), TimeSeriesSplit(4))
        return cv.error.item()

    assert lesson10.forecast_mse.check(answer).status == "correct"


def test_the_bug_really_is_far_too_rosy():
    exercise = lesson10.forecast_mse
    assert all(2 * exercise.start(*case) < exercise.solution(*case) for case in exercise.cases())
