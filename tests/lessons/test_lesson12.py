"""Lesson 12: its claims over many seeds, its widget and its exercises."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import make_friedman1
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

import islcv
from islcv.exercises import lesson12
from islcv.simulation.resampling import resampled_alphas
from islcv.widgets.lesson12 import EDGES, HIGHEST_SE, ResampleExplorer


def test_one_data_sets_resamples_show_the_spread_over_all_data_sets():
    rng = np.random.default_rng(12)
    worlds = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1.25]], (3000, 100))
    alphas = [np.polyfit(y - x, y, 1)[0] for x, y in worlds.swapaxes(1, 2)]
    boots = [resampled_alphas(world, 500, seed) for seed, world in enumerate(worlds[:300])]
    low, high = np.quantile(boots, [0.025, 0.975], axis=1)
    assert np.std(boots, axis=1).mean() == pytest.approx(np.std(alphas), rel=0.06)
    assert np.mean((low < 0.6) & (high > 0.6)) == pytest.approx(0.94, abs=0.03)


def test_the_percentile_interval_suits_a_median_and_not_a_maximum():
    rng = np.random.default_rng(12)
    drawn = rng.random((200, 51))[:, rng.integers(51, size=(300, 51))]
    low, high = np.quantile(np.median(drawn, axis=2), [0.025, 0.975], axis=1)
    assert np.mean((low < 0.5) & (high > 0.5)) > 0.9
    assert drawn.max() < 1


def test_naive_flatters_out_of_bag_is_gloomy_and_632_plus_is_between():
    def errors(seed):
        values = np.random.default_rng([12, seed]).normal(size=(50, 11))
        data = pd.DataFrame(values[:, 1:]).add_prefix("x").assign(y=values.sum(axis=1))
        return islcv.bootstrap_error("y ~ .", data, 25, seed=seed)

    mean = pd.concat(errors(seed) for seed in range(80)).mean()
    truth = (1 + 1 / 50) * (50 - 2) / (50 - 10 - 2)
    assert mean["naive"] < 0.9 * truth
    assert mean["out-of-bag"] > 1.15 * truth
    assert mean[".632+"] == pytest.approx(truth, rel=0.1)


def test_averaged_losses_assess_a_tree_and_averaged_predictions_a_forest():
    def errors(seed):
        x, y = make_friedman1(1150, 5, noise=1, random_state=seed)
        tree = DecisionTreeRegressor(random_state=0)
        forest = RandomForestRegressor(30, oob_score=True, random_state=0)
        truths = [
            np.mean((y - m.fit(x[:150], y[:150]).predict(x))[150:] ** 2) for m in (tree, forest)
        ]
        ours = islcv.bootstrap_error(tree, pd.DataFrame(x).assign(y=y)[:150], 15, target="y")
        return *truths, ours["out-of-bag"].item(), np.mean((y[:150] - forest.oob_prediction_) ** 2)

    tree, forest, of_losses, of_predictions = np.transpose([errors(seed) for seed in range(8)])
    assert (of_losses > 1.5 * of_predictions).all()
    assert tree.mean() < of_losses.mean() < 1.3 * tree.mean()
    assert of_predictions.mean() == pytest.approx(forest.mean(), rel=0.15)


def test_tuning_inside_a_resample_chooses_too_few_neighbours():
    models = {k: KNeighborsRegressor(k) for k in (1, 3, 5, 10, 20, 40)}
    for seed in range(5):
        values = np.random.default_rng(seed).standard_normal((300, 4))
        rows = pd.DataFrame(values[:, :3]).assign(y=values[:, 0] + values[:, 3])
        drawn = rows.sample(frac=1, replace=True, random_state=seed)
        honest, leaky = (islcv.cross_validate(models, t, target="y").best for t in (rows, drawn))
        assert leaky < honest


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("12", f"{alpha(islcv.load('Portfolio')):.4f}", f"{np.exp(-1):.1%}")


@pytest.fixture(scope="module")
def widget():
    return ResampleExplorer()


def alpha(returns):
    (xx, xy), (_, yy) = np.cov(returns.X, returns.Y)
    return (yy - xy) / (xx + yy - 2 * xy)


@pytest.mark.parametrize(("repeats", "n"), [(10, 25), (200, 100)])
def test_it_is_the_packages_bootstrap(widget, repeats, n):
    result = widget.set(repeats=repeats, n=n, seed=3)
    expected = islcv.bootstrap(alpha, islcv.load("Portfolio")[:n], repeats, seed=3).replicates
    np.testing.assert_allclose(result.alphas, expected)
    np.testing.assert_allclose(result.running_se, expected.expanding().std()[1:])


def test_resamples_steady_the_se_and_only_rows_shrink_it(widget):
    few, many, small = (
        np.array([widget.compute(repeats, n, seed).running_se[-1] for seed in range(40)])
        for repeats, n in [(50, 100), (2000, 100), (2000, 25)]
    )
    assert few.mean() == pytest.approx(many.mean(), rel=0.05)
    assert few.std() == pytest.approx(0.01, abs=0.003)
    assert many.std() < 0.002
    assert small.mean() > 1.5 * many.mean()


@pytest.mark.parametrize(("repeats", "seed"), [(10, 0), (10, 3), (5000, 0), (5000, 3)])
def test_whatever_is_off_the_scale_has_an_arrow(widget, repeats, seed):
    alphas, se = widget.set(repeats=repeats, n=25, seed=seed)
    lines = [*widget.left.lines, *widget.right.lines]
    arrows = {line.get_marker() for line in lines if len(line.get_xdata())}
    beyond = {"<": alphas < EDGES[0], ">": alphas > EDGES[-1], "^": se > HIGHEST_SE}
    assert arrows - {"o"} == {arrow for arrow, which in beyond.items() if which.any()}
    assert widget.left.patches[0].get_data().values.max() < widget.left.get_ylim()[1]


def passes(name, answer):
    return getattr(lesson12, name).check(answer).status == "correct"


def draws(n, seed, repeats=1000):
    return np.random.default_rng(seed).integers(n, size=(repeats, n))


def is_accepted(exercise, found, right):
    return all(np.isclose(found, right, rtol=0, atol=exercise.tolerance * np.maximum(found, right)))


@cache
def right_answers(name):
    exercise = getattr(lesson12, name)
    return [exercise.solution(*case) for case in exercise.cases()]


def ridge_se(model, X, y, new, x_rows, y_rows):
    """The model's own formula, for all the resamples at once."""
    x = np.column_stack([np.ones(len(y)), X - new]).take(x_rows, axis=0)
    penalty = getattr(model, "alpha", 0) * np.diag([0, 1, 1])
    coefficients = np.linalg.solve(x.mT @ x + penalty, x.mT @ y[y_rows, None])
    return np.std(coefficients[:, 0])  # With `new` as the origin, the intercept predicts it.


def correlation_se(x, y, x_rows, y_rows):
    return np.mean(stats.zscore(x[x_rows], axis=1) * stats.zscore(y[y_rows], axis=1), axis=1).std()


@pytest.mark.parametrize(
    ("name", "se", "repeats"),
    [("prediction_se", ridge_se, 500), ("correlation_se", correlation_se, 1000)],
)
def test_only_whole_rows_and_full_resamples_pass_at_any_seed(name, se, repeats):
    exercise = getattr(lesson12, name)
    cases, right = list(exercise.cases()), right_answers(name)
    for seed in range(1, 21):
        found = []
        for case in cases:
            rows, others = (draws(len(case[1]), [seed, i], repeats) for i in (0, 1))
            half = rows[:, : rows.shape[1] // 2]
            found.append(
                [se(*case, *pair) for pair in [(rows, rows), (rows, others), (half, half)]]
            )
        verdicts = [is_accepted(exercise, way, right) for way in np.transpose(found)]
        assert verdicts == [True, False, False]


def test_only_patients_who_count_each_time_pass_at_any_seed():
    exercise = lesson12.pressure_se
    right = [exercise.solution(*case) for case in exercise.cases()]
    means = [visits.groupby("patient").pressure.mean().to_numpy() for (visits,) in exercise.cases()]
    for seed in range(1, 21):
        drawn = [m[draws(len(m), seed)] for m in means]
        assert is_accepted(exercise, [d.mean(axis=1).std() for d in drawn], right)
        once = [np.std([np.mean(list(set(row))) for row in d.tolist()]) for d in drawn]
        assert not is_accepted(exercise, once, right)


def test_prediction_se_with_scipy():
    def answer(model, X, y, new):
        def predict(rows):
            return model.fit(X[rows], y[rows]).predict(new).item()

        options = {"n_resamples": 500, "method": "percentile", "random_state": 4}
        return stats.bootstrap([np.arange(len(y))], predict, **options).standard_error

    exercise = lesson12.prediction_se
    found = [answer(*case) for case in exercise.cases()]
    assert is_accepted(exercise, found, right_answers("prediction_se"))


def test_correlation_se_with_our_bootstrap():
    def answer(x, y):
        pairs = pd.DataFrame({"x": x, "y": y})
        return islcv.bootstrap(lambda rows: rows.corr().iloc[0, 1], pairs, 500, seed=5).se

    assert passes("correlation_se", answer)


@pytest.mark.parametrize(
    "answer",
    [
        lambda visits: visits.groupby("patient").pressure.mean().sem(),
        lambda visits: islcv.bootstrap(lambda v: v.pressure.mean(), visits, groups="patient").se,
    ],
)
def test_pressure_se_by_formula_and_by_groups(answer):
    assert passes("pressure_se", answer)


def test_the_bug_really_gives_one_over_root_n():
    for x, y in lesson12.correlation_se.cases():
        assert lesson12.correlation_se.start(x, y) == pytest.approx(len(x) ** -0.5, rel=0.1)
