"""Lesson 10: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.spatial import KDTree
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, GroupShuffleSplit, TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor

import islcv
from islcv.exercises import lesson10
from islcv.widgets.lesson10 import MODELS, SAME_MAKER, SPLITTERS, SplitExplorer

TRENDS = {degree: f"mpg ~ poly(weight, 2) + poly(year, {degree})" for degree in [1, 2, 3]}


@pytest.fixture
def cars():
    auto = islcv.load("Auto").astype({"origin": str})
    return auto.assign(maker=auto.name.str.split().str[0].replace(SAME_MAKER))


def forest_error(cars, splitter):
    forest, table = RandomForestClassifier(10), cars.drop(columns=["name", "maker"])
    return islcv.cross_validate(forest, table, splitter.split(cars), target="origin").error.item()


def test_lumpy_folds_explain_only_part_of_the_forests_trouble_with_new_makers(cars):
    def errors(seed):
        fake = cars.groupby("origin").maker.transform(np.random.default_rng(seed).permutation)
        grouped = islcv.kfold(5, seed=seed, groups="maker")
        shuffled = forest_error(cars, islcv.kfold(5, seed=seed))
        return shuffled, forest_error(cars.assign(maker=fake), grouped), forest_error(cars, grouped)

    shuffled, fake, real = np.transpose([errors(seed) for seed in range(1, 7)])
    assert (real > shuffled + 0.05).all()
    assert shuffled.mean() + 0.02 < fake.mean() < real.mean() - 0.04


def test_holding_out_one_maker_at_a_time_still_gives_over_a_quarter_wrong(cars):
    assert forest_error(cars, islcv.loo(groups="maker")) > 0.25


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
    shuffled, grouped, returning, new = np.transpose([clinic_errors(s) for s in range(100, 130)])
    assert shuffled.mean() == pytest.approx(returning.mean(), rel=0.1)
    assert grouped.mean() == pytest.approx(new.mean(), rel=0.1)
    assert (grouped > 2 * shuffled).all()
    assert grouped.std() > 5 * shuffled.std()


def test_one_year_decides_which_trend_forecasts_auto_best(cars):
    errors = islcv.cross_validate(TRENDS, cars, islcv.rolling(6, time="year")).fold_errors
    assert errors.mean().idxmax() == 3
    assert errors.iloc[[0, 1, 2, 3, 5]].mean().idxmin() == 3  # without 1981


def shop_errors(seed):
    """Shuffled, grouped, rolling and true errors, each of a straight trend and of a cubic one."""
    month = np.arange(132)
    sales = 0.3 * month + lfilter([1], [1, -0.9], np.random.default_rng(seed).normal(0, 2, 132))
    past = pd.DataFrame({"month": month, "year": month // 12, "sales": sales})[:120]
    models = islcv.polynomials("sales", "month", degrees=[1, 3])
    splitters = [islcv.kfold(5, seed=seed, groups=groups) for groups in (None, "year")]
    splitters.append(islcv.rolling(5, time="year"))
    fits = [np.polyval(np.polyfit(past.month, past.sales, degree), month) for degree in (1, 3)]
    truth = np.mean(np.square(fits - sales)[:, 120:], axis=1)
    return *(islcv.cross_validate(models, past, splits).error for splits in splitters), truth


@pytest.mark.parametrize("first", [1000, 2000])
def test_shuffled_folds_choose_the_trend_that_forecasts_worse(first):
    errors = np.array([shop_errors(seed) for seed in range(first, first + 100)])
    shuffled, grouped, rolling, _ = np.mean(errors[..., 1] < errors[..., 0], axis=0)
    assert shuffled > 0.7
    assert rolling < min(0.2, grouped)
    shuffled, grouped, rolling, truth = errors.mean(axis=0)
    assert (grouped < truth).all()
    assert truth[1] > 1.3 * truth[0]
    assert (shuffled < 0.7 * truth).all()
    assert rolling[0] == pytest.approx(truth[0], rel=0.3)
    assert rolling[1] > truth[1]


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("10")


@pytest.mark.parametrize("seed", range(10))
def test_without_a_gap_a_lazy_forecast_seems_to_predict_pure_noise(seed):
    returns = pd.Series(np.random.default_rng(seed).normal(size=1000))
    ahead = returns.rolling(13).sum().shift(-13).dropna().to_numpy()

    def lazy_over_baseline(gap):
        splits = islcv.rolling(540, gap=gap).split(pd.DataFrame({"ahead": ahead}))
        errors = [ahead[test] - [ahead[train[-1]], ahead[train].mean()] for train, test in splits]
        lazy, baseline = np.mean(np.square(errors), axis=0)
        return lazy / baseline

    assert lazy_over_baseline(gap=0) < 0.3
    assert lazy_over_baseline(gap=12) > 1.3


@pytest.fixture(scope="module")
def widget():
    return SplitExplorer()


@pytest.mark.parametrize("splitter", SPLITTERS)
@pytest.mark.parametrize(("model", "order"), [("linear", "year"), ("5-NN", "firm")])
def test_the_errors_are_scikit_learns_on_the_rows_in_the_map(widget, splitter, model, order):
    result = widget.set(splitter=splitter, model=model, order=order)
    logs = widget.logs.loc[widget.firms.sort_values(order, kind="stable").index]
    x, y = logs[["value", "capital"]].to_numpy(), logs.invest.to_numpy()
    squares = [
        (y[test] - clone(MODELS[model]).fit(x[train], y[train]).predict(x[test])) ** 2
        for train, test in result.strips
    ]
    np.testing.assert_allclose(result.fold_errors, [part.mean() for part in squares])
    assert result.error == pytest.approx(np.concatenate(squares).mean())
    reach = widget.right.get_xlim()[1]
    assert result.fold_errors.between(reach / 100, reach).all()


@pytest.mark.parametrize("column", ["firm", "year"])
def test_no_group_is_on_both_sides(widget, column):
    groups = widget.firms.sort_values("firm", kind="stable")[column].to_numpy()
    for train, test in widget.set(splitter=f"grouped by {column}", order="firm").strips:
        assert set(groups[train]).isdisjoint(groups[test])


@pytest.mark.parametrize(("splitter", "ahead"), [("rolling", 1), ("rolling, gap of 3", 4)])
def test_rolling_splits_look_the_right_number_of_years_ahead(widget, splitter, ahead):
    years = np.sort(widget.firms.year)
    strips = widget.set(splitter=splitter, order="year").strips
    assert {years[test].min() - years[train].max() for train, test in strips} == {ahead}


def test_what_the_lesson_says_you_should_see(widget):
    linear, knn = ({s: widget.compute(s, m, "year").error for s in SPLITTERS} for m in MODELS)
    assert knn["grouped by firm"] > 3 * max(knn["grouped by year"], knn["rolling"])
    gap = "rolling, gap of 3"
    assert knn[gap] - knn["rolling"] > 2 * (linear[gap] - linear["rolling"]) > 0


def test_the_models_tie_on_known_firms_and_not_on_new_ones_at_any_seed(widget):
    def ratios(groups):
        splits = islcv.kfold(5, seed=1, repeats=20, groups=groups).split(widget.firms)
        errors = islcv.cross_validate(MODELS, widget.logs, splits, target="invest").repeat_errors
        return errors["5-NN"] / errors["linear"]

    assert ratios(None).between(0.8, 1.25).all()
    assert (ratios("firm") > 2).all()


def test_no_one_firm_decides_it(widget):
    table = widget.logs.assign(firm=widget.firms.firm)
    cv = islcv.cross_validate(MODELS, table, islcv.loo(groups="firm"), target="invest")
    assert np.sum(cv.fold_errors["linear"] < cv.fold_errors["5-NN"]) >= 9


def nearest_mse(visits, names, folds):
    x, y, squares = visits[[*"abc"]].to_numpy(), visits.y.to_numpy(), []
    for train, test in folds.split(x, groups=names):
        _, nearest = KDTree(x[train]).query(x[test])
        squares.extend((y[test] - y[train][nearest]) ** 2)
    return np.mean(squares)


@pytest.mark.parametrize(
    ("clean", "is_right"),
    [
        (lambda name: name.upper().replace(" ", ""), True),
        (str.strip, False),
        (str.lower, False),
        (str, False),
    ],
)
def test_stranger_mse_needs_clean_names_on_any_folds(clean, is_right):
    exercise = lesson10.stranger_mse
    splitters = [GroupKFold(3 + seed, shuffle=True, random_state=seed) for seed in range(8)]
    splitters += [GroupKFold(3), GroupKFold(5), GroupKFold(10)]
    for (visits,) in exercise.cases():
        right = exercise.essence(exercise.solution(visits), visits)
        names, _ = pd.factorize(visits.patient.map(clean), sort=True)
        for folds in [*splitters, GroupShuffleSplit(10, random_state=0)]:
            found = nearest_mse(visits, names, folds)
            assert (exercise.essence(found, visits) == right) == is_right


def test_stranger_mse_with_islcv():
    def answer(visits):
        table = visits.assign(patient=visits.patient.str.title().str.rstrip())
        folds = islcv.kfold(10, groups="patient")
        return islcv.cross_validate(KNeighborsRegressor(1), table, folds, target="y").error

    assert lesson10.stranger_mse.check(answer).status == "correct"


def test_one_origin_with_masks_and_not_with_years():
    def masks(years, year, gap):
        return years + gap < year, years == year

    def values(years, year, gap):
        return [years[mask] for mask in masks(years, year, gap)]

    assert lesson10.one_origin.check(masks).status == "correct"
    assert lesson10.one_origin.check(values).status == "wrong"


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


def test_forecast_mse_in_scikit_learn_and_not_by_shop():
    def answer(ledger):
        rows, mse = ledger.sort_values("month"), "neg_mean_squared_error"
        x, folds = rows[["month"]], TimeSeriesSplit(4)
        return -cross_val_score(LinearRegression(), x, rows.sales, cv=folds, scoring=mse).mean()

    def by_shop(ledger):
        return islcv.cross_validate("sales ~ month", ledger, islcv.kfold(4, groups="shop")).error

    assert lesson10.forecast_mse.check(answer).status == "correct"
    assert lesson10.forecast_mse.check(by_shop).status == "wrong"


def test_the_bug_really_is_far_too_low():
    exercise = lesson10.forecast_mse
    assert all(2 * exercise.start(*case) < exercise.solution(*case) for case in exercise.cases())
