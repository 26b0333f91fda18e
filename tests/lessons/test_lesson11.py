"""Lesson 11: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import RepeatedKFold, ShuffleSplit, cross_val_score

import islcv
from islcv.exercises import lesson11
from islcv.simulation.coverage import average_error, studies
from islcv.widgets.lesson11 import PREDICTORS, REACH, LadderExplorer

FORMULA = "y ~ ."
NOISE = stats.lognorm(1).ppf((np.arange(20_000) + 0.5) / 20_000)
NEW_X = np.random.default_rng(0).normal(size=20_000)


def study(seed, interval, splits):
    """An interval, and the true error of the fit, for 100 rows and 20 predictors."""
    values = np.random.default_rng([11, seed]).normal(size=(100, 21))
    data = pd.DataFrame(values, columns=["y", *(f"x{j}" for j in range(20))])
    coefficients = np.linalg.lstsq(data.assign(y=1), data.y)[0]
    return *interval(FORMULA, data, splits, level=0.9), 1 + coefficients @ coefficients


def coverage(count, interval, splits):
    runs = [study(seed, interval, splits) for seed in range(count)]
    runs = pd.DataFrame(runs, columns=["estimate", "low", "high", "truth"])
    return runs.assign(missed=~runs.truth.between(runs.low, runs.high))


@pytest.fixture(scope="module")
def naive():
    return coverage(600, islcv.naive_interval, islcv.kfold(10))


def test_cv_does_not_track_this_fits_error(naive):
    assert abs(naive.estimate.corr(naive.truth)) < 0.1


def test_a_naive_90_percent_interval_misses_about_21_percent(naive):
    assert naive.missed.mean() == pytest.approx(0.21, abs=0.04)


def test_the_nested_one_misses_about_10_percent_or_less(naive):
    nested = coverage(150, islcv.nested_interval, islcv.kfold(10, repeats=10))
    assert nested.missed.mean() <= 0.12
    assert 1.2 < (nested.high - nested.low).mean() / (naive.high - naive.low).mean() < 1.6


def skewed_study(seed, interval, splits, loss):
    """Whether the truth is below and above the interval, for a line on 400 rows."""
    rng = np.random.default_rng([13, seed])
    x = rng.normal(size=400)
    y = x + rng.lognormal(size=400)
    slope, intercept = np.polyfit(x, y, 1)
    truth = (np.e - 1) * np.e + (intercept - np.sqrt(np.e)) ** 2 + (slope - 1) ** 2
    if loss == "mae":
        truth = abs(NOISE - intercept + (1 - slope) * NEW_X).mean()
    found = interval("y ~ x", pd.DataFrame({"x": x, "y": y}), splits, level=0.9, loss=loss)
    return truth < found.low, truth > found.high


@pytest.mark.parametrize(
    ("interval", "repeats", "loss", "least", "most"),
    [
        (islcv.naive_interval, 1, "mse", 0.22, 0.35),
        (islcv.nested_interval, 10, "mse", 0.18, 0.35),
        (islcv.naive_interval, 1, "mae", 0.04, 0.15),
    ],
)
def test_a_long_tail_puts_an_interval_for_the_mse_too_low(interval, repeats, loss, least, most):
    splits = islcv.kfold(10, repeats=repeats)
    below, above = np.mean([skewed_study(s, interval, splits, loss) for s in range(200)], axis=0)
    assert below < 0.04
    assert least < above < most


def test_with_a_long_tail_the_intervals_that_fail_come_from_samples_that_look_mild():
    squares = (np.random.default_rng(14).lognormal(size=(2000, 400)) - np.sqrt(np.e)) ** 2
    covers = abs(squares.mean(axis=1) - (np.e - 1) * np.e) < 1.645 * stats.sem(squares, axis=1)
    shares = np.sort(squares)[:, -4:].sum(axis=1) / squares.sum(axis=1)
    assert covers[shares < np.median(shares)].mean() < 0.6
    assert covers[shares > np.median(shares)].mean() > 0.9


def test_the_default_nested_width_is_steady_on_auto(auto):
    def width(interval, cars):
        _, low, high = interval("mpg ~ poly(horsepower, 2)", cars)
        return high - low

    orders = [auto.sample(frac=1, random_state=seed) for seed in range(10)]
    widths = [width(islcv.nested_interval, cars) for cars in orders]
    assert max(widths) < 1.3 * width(islcv.naive_interval, auto)
    assert np.std(widths) < 0.1 * np.mean(widths)


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("11")


def test_the_correction_stops_false_alarms():
    def p_values(seed):
        u, v, noise = np.random.default_rng([12, seed]).normal(size=(3, 100))
        rows = pd.DataFrame({"u": u, "v": v, "y": u + v + noise})
        cv = islcv.cross_validate({0: "y ~ u", 1: "y ~ v"}, rows, islcv.kfold(10, repeats=10))
        return stats.ttest_rel(*cv.fold_errors.to_numpy().T).pvalue, islcv.compare(cv, 0, 1).p

    plain, corrected = np.mean(np.array([p_values(seed) for seed in range(200)]) < 0.05, axis=0)
    assert plain > 0.45
    assert corrected < 0.08


@pytest.fixture(scope="module")
def widget():
    return LadderExplorer()


@pytest.mark.parametrize(("p", "level"), [(2, 0.5), (20, 0.99)])
def test_a_rung_is_the_packages_interval_less_the_error_on_new_rows(widget, p, level):
    def rows(rng, n):
        x = rng.normal(size=(n, p))
        return pd.DataFrame(x).add_prefix("x").assign(y=1 + x.sum(axis=1) + rng.normal(size=n))

    rng = np.random.default_rng(7)
    data, new = rows(rng, 100), rows(rng, 200_000)
    truth = np.mean((new.y - islcv.fit("y ~ .", data).predict(new)) ** 2)
    result = widget.set(p=p, level=level, target="this fit")
    naive = islcv.naive_interval("y ~ .", data, level=level)
    nested = islcv.nested_interval("y ~ .", data, islcv.kfold(10, repeats=10), level=level)
    np.testing.assert_allclose(result["naive"][:, 7] + truth, naive[1:], atol=0.01)
    np.testing.assert_allclose(result["nested"][:, 7] + truth, nested[1:], atol=0.01)


@pytest.mark.parametrize("p", [2, 20])
def test_the_average_fit_has_the_mean_of_the_true_errors(p):
    truth = studies(100, p).truth
    assert average_error(p) == pytest.approx(truth.mean(), abs=3 * truth.sem())


def test_the_readout_counts_the_intervals_that_cover(widget):
    widget.set(p=20, level=0.9, target="average fit")
    runs = studies(100, 20)
    misses = np.sum(abs(runs.naive - average_error(20)) > 1.644854 * runs.naive_se)
    assert f"Naive: {100 - misses} cover" in widget.caption.value


@pytest.mark.parametrize("p", PREDICTORS)
def test_every_end_that_is_off_the_scale_has_an_arrow(widget, p):
    result = widget.set(p=p, level=0.99, target="this fit")
    for ax, ends in zip(widget.axes, result.values(), strict=True):
        arrows = [line for line in ax.lines if line.get_marker() in ("^", "v")]
        assert sum(len(line.get_xdata()) for line in arrows) == np.sum(abs(ends) > REACH)


def test_what_the_lesson_says_you_should_see(widget):
    def covers(p, level, method="naive"):
        low, high = widget.compute(p, level, "this fit")[method]
        return np.sum((low <= 0) & (high >= 0))

    assert covers(20, 0.95) < 90 < covers(20, 0.99)
    assert (
        0 < covers(2, 0.9, "nested") - covers(2, 0.9) < covers(20, 0.9, "nested") - covers(20, 0.9)
    )


def by_search(losses, margin, level):
    n = np.arange(2, 20_000)
    return n[stats.t.ppf((1 + level) / 2, n - 1) * losses.std() / np.sqrt(n) <= margin][0]


def by_scaling(losses, margin, level):
    low, high = stats.norm.interval(level, scale=pd.Series(losses).sem())
    return round(len(losses) * ((high - low) / 2 / margin) ** 2)


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        (by_search, True),
        (by_scaling, True),
        (lambda losses, margin, level: (1.96 * losses.std() / margin) ** 2, False),
        (lambda losses, margin, level: by_scaling(np.sqrt(losses), margin, level), False),
        (lambda losses, margin, level: by_scaling(losses, 2 * margin, level), False),
    ],
)
def test_rows_needed(answer, is_right):
    assert (lesson11.rows_needed.check(answer).status == "correct") == is_right


def repeated(seed):
    return RepeatedKFold(n_splits=5, n_repeats=4, random_state=seed)


def differences(first, second, X, y, folds, other_folds, scoring="neg_mean_squared_error"):
    return cross_val_score(second, X, y, cv=other_folds, scoring=scoring) - cross_val_score(
        first, X, y, cv=folds, scoring=scoring
    )


def in_a_loop(first, second, X, y):
    for train, test in ShuffleSplit(20, test_size=0.2, random_state=1).split(X):
        fits = (model.fit(X[train], y[train]) for model in (first, second))
        yield np.subtract(*(mean_squared_error(y[test], fit.predict(X[test])) for fit in fits))


def with_islcv(first, second, X, y):
    table, folds = pd.DataFrame(X).assign(y=y), islcv.kfold(5, repeats=4, seed=3)
    errors = islcv.cross_validate({1: first, 2: second}, table, folds, target="y").fold_errors
    return errors[1] - errors[2]


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        (in_a_loop, True),
        (with_islcv, True),
        (lambda *given: differences(*given, repeated(1), repeated(1), "r2"), False),
        (lambda *given: np.zeros(20), False),
    ],
)
def test_fold_differences(answer, is_right):
    assert (lesson11.fold_differences.check(answer).status == "correct") == is_right


def test_paired_folds_pass_and_unpaired_ones_fail_at_any_seed():
    exercise = lesson11.fold_differences
    for first, second, X, y in exercise.cases():
        right = exercise.essence(exercise.solution(first, second, X, y))
        table = pd.DataFrame(X).assign(y=y)
        folds = islcv.kfold(5, repeats=4 * 8, seed=1)
        errors = islcv.cross_validate({1: first, 2: second}, table, folds, target="y").fold_errors
        one, other = errors.to_numpy().T.reshape(2, 8, 20)
        for i, j in np.ndindex(8, 8):
            assert (exercise.essence(one[i] - other[j]) == right) == (i == j)
            assert i == j or np.std(one[i] - other[j]) > 4


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        (lambda losses: stats.sem(losses.mean(axis=0)), True),
        (lambda losses: stats.sem(losses, 1).mean(), True),
        (lambda losses: pd.Series(losses[0]).sem(), True),
        (lambda losses: stats.sem(losses, 0).mean(), False),
        (lambda losses: losses.std() / losses.shape[1], False),
    ],
)
def test_standard_error(answer, is_right):
    assert (lesson11.standard_error.check(answer).status == "correct") == is_right
