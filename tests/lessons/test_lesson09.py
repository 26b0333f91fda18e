"""Lesson 09: its claims over many seeds, its widget and its exercises."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest, f_classif, r_regression
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import KFold, ShuffleSplit, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.formula.api import ols

import islcv
from islcv.exercises import lesson09
from islcv.simulation.leaks import GENES, ILL, KEPT, PATIENT, held_out_rows
from islcv.widgets.lesson09 import LeakExplorer

SEEDS = range(100, 130)  # not the lesson's


def study(seed):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((50, 5000)), rng.permutation(50) % 2


def cv_error(model, genes, ill):
    return 1 - cross_val_score(model, genes, ill, cv=KFold(5)).mean()


# ESL 7.10.2 keeps the highest correlations and finds 3%. Ranking by their size leaks even more.
@pytest.mark.parametrize(
    ("score", "low", "high"), [(r_regression, 0.02, 0.045), (f_classif, 0.005, 0.025)]
)
def test_screening_before_the_split_reports_almost_no_error(score, low, high):
    errors = [
        cv_error(KNeighborsClassifier(1), SelectKBest(score, k=100).fit_transform(genes, ill), ill)
        for genes, ill in map(study, SEEDS)
    ]
    assert low < np.mean(errors) < high
    assert max(errors) < 0.2


def test_screening_in_a_pipeline_reports_a_coins_error():
    model = make_pipeline(SelectKBest(r_regression, k=100), KNeighborsClassifier(1))
    errors = [cv_error(model, *study(seed)) for seed in SEEDS]
    assert np.mean(errors) == pytest.approx(0.5, abs=0.05)  # three standard errors
    assert min(errors) > 0.2


def test_copied_rows_hand_the_contest_to_the_model_that_memorises():
    models = {k: KNeighborsRegressor(k) for k in (10, 1)}
    for seed in SEEDS[:10]:
        x, noise = np.random.default_rng(seed).standard_normal((2, 300))
        rows = pd.DataFrame({"x": x, "y": x + noise})
        assert islcv.cross_validate(models, rows, target="y").best == 10
        assert islcv.cross_validate(models, pd.concat([rows, rows]), target="y").best == 1


def test_the_pencil_problem():
    rng = np.random.default_rng(9)
    x, y = np.tile(rng.random((1500, 1)), (2, 1)), np.tile(rng.integers(2, size=1500), 2)
    scores = cross_val_score(
        KNeighborsClassifier(1), x, y, cv=KFold(5, shuffle=True, random_state=0)
    )
    assert 1 - scores.mean() == pytest.approx(0.1, abs=0.02)


def descent(**options):
    options |= {"learning_rate": "constant", "eta0": 0.01, "random_state": 0}
    return SGDClassifier("log_loss", **options)


def noise(seed):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((90, 200)), rng.permutation(90) % 2


@pytest.mark.parametrize(
    ("make", "method", "leaks"),
    [
        (descent, "fit", False),
        (lambda: descent(warm_start=True), "fit", True),
        (descent, "partial_fit", True),
        (lambda: LogisticRegression(warm_start=True), "fit", False),  # It has one best answer.
    ],
)
def test_a_model_built_above_the_loop_leaks_only_if_its_fit_carries_on(make, method, leaks):
    def last_accuracy(x, y):
        model, options = make(), {"classes": [0, 1]} if method == "partial_fit" else {}
        for train, test in KFold(3).split(x):
            score = getattr(model, method)(x[train], y[train], **options).score(x[test], y[test])
        return score

    mean = np.mean([last_accuracy(*noise(seed)) for seed in SEEDS[:15]])
    assert mean > 0.75 if leaks else mean == pytest.approx(0.5, abs=0.08)


def test_both_libraries_are_safe_from_a_warm_start():
    x, y = noise(100)
    model = descent(warm_start=True).fit(x, y)
    assert cv_error(model, x, y) > 0.35
    assert islcv.cross_validate(model, pd.DataFrame(x).assign(y=y), target="y").error.item() > 0.35


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("09")


INSIDE = {"copy": False, "scale": False, "screen": False}


@pytest.fixture(scope="module")
def widget():
    return LeakExplorer()


def test_no_dot_is_off_the_scale(widget):
    for genes, *ticks in product(GENES, *[[False, True]] * 3):
        errors = widget.compute(genes, **dict(zip(INSIDE, ticks, strict=True))).by_study
        assert errors.max() < widget.right.get_ylim()[1] - 0.02


def scikit_learns_error(genes, copy, scale, screen):
    mistakes = 0
    for test in held_out_rows(copy):
        seen = ~test | scale
        scaled = StandardScaler().fit(genes[seen]).transform(genes)
        seen = ~test | screen
        kept = SelectKBest(r_regression, k=KEPT).fit(scaled[seen], ILL[seen]).transform(scaled)
        model = KNeighborsClassifier(1).fit(kept[~test], ILL[~test])
        mistakes += np.sum(model.predict(kept[test]) != ILL[test])
    return mistakes / len(ILL)


@pytest.mark.parametrize("ticks", list(product([False, True], repeat=3)))
@pytest.mark.parametrize("genes", [30, 1000])
def test_the_errors_are_scikit_learns(widget, ticks, genes):
    outside = dict(zip(INSIDE, ticks, strict=True))
    errors = widget.set(genes=genes, **outside).by_study
    for study in (0, -1):
        table = widget.studies[study, :genes].T.astype(float)
        assert errors[study] == pytest.approx(scikit_learns_error(table, **outside))


@pytest.mark.parametrize("copy_first", [False, True])
def test_a_patient_is_on_both_sides_only_when_copied_first(copy_first):
    folds = held_out_rows(copy_first)
    assert (folds.sum(axis=0) == 1).all()
    assert any(np.isin(PATIENT[test], PATIENT[~test]).any() for test in folds) == copy_first


def test_what_the_lesson_says_you_should_see(widget):
    def mean(genes=1000, **outside):
        return widget.compute(genes, **(INSIDE | outside)).by_study.mean()

    assert mean() == pytest.approx(0.5, abs=0.04)
    assert mean(scale=True) == pytest.approx(mean(), abs=0.02)
    assert mean(copy=True) < 0.3
    assert mean(screen=True) < 0.2
    assert (np.diff([mean(genes, screen=True) for genes in GENES]) < 0).all()
    assert mean(30, screen=True) == mean(30)
    assert mean(copy=True, scale=True, screen=True) < 0.06


def status(exercise, answer):
    return getattr(lesson09, exercise).check(answer).status


def split_up(data):
    return data.drop(columns="ill").to_numpy(), data.ill.to_numpy()


def screened(keep, score=r_regression):
    return make_pipeline(SelectKBest(score, k=keep), KNeighborsClassifier(1))


def by_loop(data, keep, folds, leak=False):
    (x, y), wrong = split_up(data), []
    for train, test in folds.split(x):
        seen = slice(None) if leak else train
        scores = (y[seen] - y[seen].mean()) @ x[seen] / x[seen].std(axis=0)
        kept = x[:, np.argsort(-scores)[:keep]]
        distances = np.linalg.norm(kept[test, None] - kept[train], axis=2)
        wrong.extend(y[train][distances.argmin(axis=1)] != y[test])
    return np.mean(wrong)


def shuffled(seed):
    return KFold(3 + seed % 8, shuffle=True, random_state=seed)


@pytest.fixture(scope="module")
def passes_screening():
    """The check's verdict, with the slow solution run once and no search for a hint."""
    exercise = lesson09.screened_error
    cases = list(exercise.cases())
    right = [exercise.essence(exercise.solution(*case)) for case in cases]
    return lambda answer: [exercise.essence(answer(*case)) for case in cases] == right


@pytest.mark.parametrize(
    "answer",
    [
        lambda data, keep: (
            1 - cross_val_score(screened(keep), *split_up(data), cv=shuffled(2)).mean()
        ),
        lambda data, keep: np.mean(cross_val_predict(screened(keep), *split_up(data)) != data.ill),
        lambda data, keep: cv_error(screened(keep, f_classif), *split_up(data)),
        lambda data, keep: by_loop(data, keep, ShuffleSplit(10, test_size=0.2, random_state=0)),
        lambda data, keep: islcv.cross_validate(screened(keep), data, target="ill").error,
    ],
)
def test_screened_error_by_any_honest_method(passes_screening, answer):
    assert passes_screening(answer)


def test_no_choice_of_folds_fails_an_honest_answer_or_passes_a_leaky_one():
    exercise = lesson09.screened_error
    for data, keep in exercise.cases():
        right = exercise.essence(exercise.solution(data, keep))
        for folds in map(shuffled, range(15)):
            assert exercise.essence(by_loop(data, keep, folds)) == right
            assert by_loop(data, keep, folds, leak=True) < 0.25


@pytest.mark.parametrize(
    "answer",
    [
        lambda data, keep: 0.5,
        lambda data, keep: cv_error(screened(keep), data.to_numpy(), data.ill),
        lambda data, keep: by_loop(data, 100, KFold(5)),
        lambda data, keep: 100 * by_loop(data, keep, KFold(5)),
        lambda data, keep: 1 - screened(keep).fit(*split_up(data)).score(*split_up(data)),
    ],
)
def test_screened_error_refuses_wrong_answers(passes_screening, answer):
    assert not passes_screening(answer)


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        (lambda train, test: len(test.merge(train.drop_duplicates())) / len(test), True),
        (
            lambda train, test: test.apply(tuple, axis=1).isin(train.apply(tuple, axis=1)).mean(),
            True,
        ),
        (lambda train, test: (test.values[:, None] == train.values).all(2).any(1).mean(), True),
        (lambda train, test: np.mean([row in train.values for row in test.values]), False),
        (lambda train, test: test.isin(train).all(axis=1).mean(), False),
        (lambda train, test: len(test.merge(train).drop_duplicates()) / len(test), False),
    ],
)
def test_share_seen(answer, is_right):
    assert (status("share_seen", answer) == "correct") == is_right


@pytest.mark.parametrize(
    ("predict", "is_right"),
    [
        (lambda train, test: ols("mpg ~ maker", train).fit().predict(test), True),
        (lambda train, test: [train.mpg[train.maker == m].mean() for m in test.maker], True),
        (lambda train, test: train.mpg.mean(), False),
        (lambda train, test: test.groupby("maker").mpg.transform("mean"), False),
    ],
)
def test_maker_mse(predict, is_right):
    def answer(train, test):
        return np.mean((test.mpg - predict(train, test)) ** 2)

    assert (status("maker_mse", answer) == "correct") == is_right


@pytest.mark.parametrize("exercise", [lesson09.screened_error, lesson09.maker_mse])
def test_the_leaks_really_make_the_error_too_low(exercise):
    *_, case = exercise.cases()
    assert exercise.start(*case) < exercise.solution(*case)
