"""Lesson 08: its claims over many seeds, its widget and its exercises."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import islcv
from islcv.exercises import lesson08
from islcv.simulation import Contests, LinearWorld
from islcv.widgets.lesson08 import OptimismExplorer

KNN = make_pipeline(StandardScaler(), KNeighborsRegressor())
RIDGE = make_pipeline(StandardScaler(), PolynomialFeatures(2), Ridge())


@pytest.fixture(scope="module")
def patients():
    return load_diabetes(as_frame=True, scaled=False).frame


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("08")


@pytest.mark.parametrize("seed", range(1, 6))
def test_training_error_takes_the_most_flexible_and_cv_a_middling_ridge(patients, seed):
    grids = islcv.grid(KNN, n_neighbors=[200, 20, 1]), islcv.grid(RIDGE, alpha=[3000, 100, 0.1])
    folds = islcv.kfold(5, seed=seed)
    knns, ridges = (islcv.cross_validate(grid, patients, folds, target="target") for grid in grids)
    assert (knns.training_error.idxmin(), ridges.training_error.idxmin()) == (1, 0.1)
    assert (knns.best, ridges.best) == (20, 100)
    assert ridges.error.min() < knns.error.min()


@pytest.mark.parametrize("seed", range(1, 4))
def test_with_many_rows_and_similar_candidates_the_optimism_is_small(patients, seed):
    models, folds = islcv.grid(RIDGE, degree=[1, 2], alpha=[100, 30, 1]), islcv.kfold(5, seed=seed)
    plain = islcv.cross_validate(models, patients, folds, target="target")
    nested = islcv.nested_cv(models, patients, folds, target="target")
    assert 0.99 < nested.error.item() / plain.error.min() < 1.09


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_with_real_signal_tuning_helps_and_its_score_is_still_too_good(seed):
    world = Contests(50, useful=True, sets=200, seed=seed)
    score, nested, true = world.scores(50).mean()
    assert score < 0.64 < true < nested < true + 0.08 < world.true.mean()
    assert np.mean(world.scores(50)["winner's CV"] < world.scores(50)["true"]) > 0.75
    assert (
        np.mean([np.corrcoef(*pair)[0, 1] for pair in zip(world.cv, world.true, strict=True)]) > 0.6
    )


@pytest.mark.parametrize("n", [32, 5, 50.5, 10**9])
def test_a_contest_needs_rows_that_fill_equal_folds_and_fit_in_memory(n):
    with pytest.raises(ValueError, match=r"\bn\b"):
        Contests(n)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_on_pure_noise_the_winner_is_often_the_worst_and_nested_cv_shows_it(seed):
    world = Contests(50, seed=seed)
    score, nested, true = world.scores(50).mean()
    assert score < 0.97 < 1.12 < true < nested < true + 0.08
    winner_is_worst = world.cv[:, :50].argmin(axis=1) == world.true[:, :50].argmax(axis=1)
    assert 0.4 < winner_is_worst.mean() < 0.65


def test_the_best_folds_fit_scores_far_too_well_and_loses_to_the_refit():
    world, folds = LinearWorld(100, 10, sets=1000, seed=1), islcv.kfold(5)
    scores = world.fold_errors(folds)
    training = [train for train, _ in folds.split(world.data_set(0))]

    def true_error(rows):
        slopes = np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0]  # every true slope is 1
        return 1 + np.sum((slopes - 1) ** 2)

    def kept_and_refit(number, best):
        rows = world.data_set(number).to_numpy()
        return true_error(rows[training[best]]), true_error(rows)

    runs = [kept_and_refit(*pair) for pair in scores.idxmin(axis=1).items()]
    true = pd.DataFrame(runs, columns=["kept", "refit"])
    assert scores.min(axis=1).mean() == pytest.approx(0.76, abs=0.03)
    np.testing.assert_allclose(true.mean(), [1.13, 1.11], atol=0.01)
    assert 0.65 < np.mean(true.refit < true.kept) < 0.8


@pytest.mark.parametrize("useful", [False, True])
def test_the_sums_over_folds_give_what_refitting_gives(useful):
    world = Contests(30, useful, sets=2)
    data, lines = world.data_set(1), {j: f"y ~ x{j + 1}" for j in range(10)}
    folds = np.split(np.arange(30), 5)
    splits = [(np.delete(np.arange(30), fold), fold) for fold in folds]
    inner = KFold(4)
    tuned = islcv.tune(lines, data, splits)
    nested = islcv.nested_cv(lines, data, splits, inner=inner)

    rng, rho = np.random.default_rng(0), world.rho[1, tuned.choice]
    y, other = rng.normal(size=(2, 400_000))
    slope, intercept = np.polyfit(data.iloc[:, tuned.choice], data.y, 1)
    true = np.mean((y - intercept - slope * (rho * y + np.sqrt(1 - rho**2) * other)) ** 2)

    scores = world.scores(10).iloc[1]
    np.testing.assert_allclose(world.cv[1, :10], tuned.cv.error)
    np.testing.assert_allclose(scores.iloc[:2], [tuned.cv.error.min(), nested.error.item()])
    assert scores["true"] == pytest.approx(true, rel=0.01)


def test_optimism_grows_with_candidates_and_shrinks_with_rows_and_nesting_removes_it():
    widget = OptimismExplorer()
    low, high = widget.right.get_ylim()
    assert all(low < m.min(axis=None) < m.max(axis=None) < high for *_, m in widget.worlds.values())
    for useful in (False, True):
        few, many = (widget.set(n=n, useful=useful, count=200).means for n in (30, 100))
        optimism = [means["true"] - means["winner's CV"] for means in (few, many)]
        assert abs(optimism[0][1]) < 0.05
        assert optimism[0].is_monotonic_increasing
        assert optimism[0][200] > 2 * optimism[1][200] > 0.2
        for means in (few, many):
            assert (means["nested CV"] - means["true"]).between(-0.02, 0.12).all()
            assert (means["true"][200] < means["true"][1]) == useful


def test_final_error_by_tuning_on_one_split():
    def answer(models, train, validation, test):
        rest = pd.concat([train, validation])
        split = np.split(np.arange(len(rest)), [len(train)])
        return np.mean((test.y - islcv.tune(models, rest, [split]).predict(test)) ** 2)

    assert lesson08.final_error.check(answer).status == "correct"


def test_final_error_may_not_choose_by_the_test_rows():
    def answer(models, train, validation, test):
        rest = pd.concat([train, validation])
        return min(
            np.mean((test.y - islcv.fit(m, rest).predict(test)) ** 2) for m in models.values()
        )

    assert lesson08.final_error.check(answer).status == "wrong"


@pytest.mark.parametrize(
    ("margin", "pick", "right"),
    [
        (lambda folds: folds.sem(), max, True),
        (lambda folds: np.std(folds) / np.sqrt(5), lambda alphas: sorted(alphas)[-1], True),
        (lambda folds: folds.std(), max, False),
        (lambda folds: folds.std() / 5, max, False),
        (lambda folds: 2 * folds.sem(), max, False),
        (lambda folds: folds.sem(), min, False),
        (lambda folds: folds.sem(), lambda alphas: alphas[-1], False),
    ],
)
def test_simplest_alpha_from_the_fold_scores(margin, pick, right):
    def answer(search):
        folds = -pd.DataFrame(search.cv_results_).filter(like="split").T
        limit = folds.mean().min() + margin(folds[search.best_index_])
        alphas = search.param_grid["alpha"]
        return pick([alpha for i, alpha in enumerate(alphas) if folds[i].mean() < limit])

    assert (lesson08.simplest_alpha.check(answer).status == "correct") == right


@pytest.mark.parametrize(("chooser", "right"), [("seen", True), ("unseen", False), ("data", False)])
def test_nested_error_with_scikit_learns_folds(chooser, right):
    def answer(models, data):
        folds, squares = KFold(5, shuffle=True, random_state=0), []
        for a, b in folds.split(data):
            rows = {"seen": data.iloc[a], "unseen": data.iloc[b], "data": data}
            choice = islcv.cross_validate(models, rows[chooser], folds).best
            fit = islcv.fit(models[choice], rows["seen"])
            squares.extend((rows["unseen"].y - fit.predict(rows["unseen"])) ** 2)
        return np.mean(squares)

    assert (lesson08.nested_error.check(answer).status == "correct") == right


def test_nested_error_with_nested_cv():
    def answer(models, data):
        return islcv.nested_cv(models, data, islcv.kfold(5)).error

    assert lesson08.nested_error.check(answer).status == "correct"


def test_the_bug_really_is_optimistic():
    exercise = lesson08.nested_error
    assert all(exercise.start(*case) < exercise.solution(*case) for case in exercise.cases())
