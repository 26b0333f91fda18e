"""Lesson 09: its claims over many seeds, its widget and its exercises."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest, f_classif, r_regression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.formula.api import ols

import islcv
from islcv.exercises import lesson09
from islcv.widgets.lesson09 import GENES, ILL, KEPT, PATIENT, LeakExplorer, held_out_rows

SEEDS = range(100, 150)  # not the lesson's


def study(seed):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((50, 5000)), rng.permutation(50) % 2


def cv_error(model, genes, ill):
    table = pd.DataFrame(genes).assign(ill=ill)
    return islcv.cross_validate(model, table, islcv.kfold(5), target="ill").error.item()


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
    assert np.mean(errors) == pytest.approx(0.5, abs=0.04)  # three standard errors
    assert min(errors) > 0.2


def test_copied_rows_hand_the_contest_to_the_model_that_memorises():
    models = {k: KNeighborsRegressor(k) for k in (10, 1)}
    for seed in SEEDS[:20]:
        x, noise = np.random.default_rng(seed).standard_normal((2, 300))
        rows = pd.DataFrame({"x": x, "y": x + noise})
        assert islcv.cross_validate(models, rows, target="y").best == 10
        assert islcv.cross_validate(models, pd.concat([rows, rows]), target="y").best == 1


INSIDE = {"copy": False, "scale": False, "screen": False}


@pytest.fixture(scope="module")
def widget():
    return LeakExplorer()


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


def test_screened_error_with_a_loop():
    def answer(data, keep):
        wrong = []
        for rows in KFold(5, shuffle=True, random_state=0).split(data):
            train, test = (data.iloc[side] for side in rows)
            kept = train.corr().ill.drop("ill").nlargest(keep).index
            model = KNeighborsClassifier(1).fit(train[kept], train.ill)
            wrong.extend(model.predict(test[kept]) != test.ill)
        return np.mean(wrong)

    assert lesson09.screened_error.check(answer).status == "correct"


def test_share_seen_with_a_merge():
    def answer(train, test):
        return len(test.merge(train.drop_duplicates())) / len(test)

    assert lesson09.share_seen.check(answer).status == "correct"


def test_maker_mse_with_a_regression():
    def answer(train, test):
        return np.mean((test.mpg - ols("mpg ~ maker", train).fit().predict(test)) ** 2)

    assert lesson09.maker_mse.check(answer).status == "correct"


@pytest.mark.parametrize("exercise", [lesson09.screened_error, lesson09.maker_mse])
def test_the_leaks_really_are_too_rosy(exercise):
    assert all(exercise.start(*case) < exercise.solution(*case) for case in exercise.cases())
