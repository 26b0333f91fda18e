"""Lesson 07: its claims over many seeds, its widget and its exercises."""

from math import comb

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score, roc_auc_score
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import islcv
from islcv.exercises import lesson07
from islcv.widgets.lesson07 import RANKS, BalanceExplorer

TREE_AND_LOGISTIC = {
    "tree": DecisionTreeClassifier(),
    "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
}


def origin_errors(models, loss, repeats=10):
    cars = islcv.load("Auto").drop(columns="name").astype({"origin": str})
    folds = islcv.kfold(5, seed=100, repeats=repeats, stratify="origin")
    return islcv.cross_validate(models, cars, folds, target="origin", loss=loss).repeat_errors


def test_income_is_accurate_and_useless_and_balance_shows_its_worth_in_the_other_losses():
    rules = {name: islcv.glm(f"default ~ {name}") for name in ["1", "income", "balance"]}
    default, folds = islcv.load("Default"), islcv.kfold(5, seed=100, repeats=10)
    rate, log_loss, one_less_auc = (
        islcv.cross_validate(rules, default, folds, loss=loss).repeat_errors
        for loss in ["error_rate", "log_loss", "1-auc"]
    )
    np.testing.assert_allclose(rate[["1", "income"]], 333 / 10_000)
    assert (rate.balance / rate["1"]).between(0.8, 0.9).all()
    np.testing.assert_allclose(log_loss.income, log_loss["1"], rtol=0.01)
    assert (log_loss.balance / log_loss["1"]).between(0.5, 0.6).all()
    np.testing.assert_allclose(1 - one_less_auc, [[0.5, 0.53, 0.95]] * 10, atol=0.02)


def test_a_rare_class_misses_one_test_set_in_ten_unless_it_is_stratified():
    rows = pd.DataFrame({"rare": np.arange(100) < 10})

    def counts(**options):
        splits = islcv.holdout(0.2, seed=100, **options).split(rows)
        return np.array([np.sum(test < 10) for _, test in splits])

    assert np.mean(counts(repeats=10_000) == 0) == pytest.approx(0.095, abs=0.01)
    assert set(counts(repeats=100, stratify="rare")) == {2}


def test_scaling_always_helps_the_svm_and_both_beat_the_baseline():
    scaled = make_pipeline(StandardScaler(), SVC())
    models = {"baseline": DummyClassifier(), "unscaled": SVC(), "scaled": scaled}
    errors = origin_errors(models, "error_rate")
    assert (errors.baseline - errors.unscaled > 0.03).all()
    assert (errors.unscaled - errors.scaled > 0.03).all()


def test_the_order_of_the_tree_and_logistic_regression_depends_on_the_loss():
    rate, log_loss = (origin_errors(TREE_AND_LOGISTIC, loss) for loss in ["error_rate", "log_loss"])
    assert (rate.tree < rate.logistic).all()
    assert (log_loss.tree > 5 * log_loss.logistic).all()


def test_the_forest_wins_whatever_the_shuffle():
    models = TREE_AND_LOGISTIC | {"forest": RandomForestClassifier()}
    assert set(origin_errors(models, "error_rate", repeats=5).idxmin(axis=1)) == {"forest"}


@pytest.fixture(scope="module")
def widget():
    return BalanceExplorer()


@pytest.mark.parametrize("rare", [2, 10, 13, 50])
def test_shuffled_folds_are_scikit_learns_and_the_chances_are_exact(widget, rare):
    result = widget.set(rare=rare, stratify=False, seed=3)
    folds = KFold(5, shuffle=True, random_state=3).split(range(100))
    assert result.counts.tolist() == [np.sum(RANKS[test] < rare) for _, test in folds]
    ways = [comb(rare, count) * comb(100 - rare, 20 - count) for count in range(21)]
    np.testing.assert_allclose(result.chances, [way / comb(100, 20) for way in ways])


@pytest.mark.parametrize("rare", [2, 3, 10, 13, 50])
@pytest.mark.filterwarnings("ignore:The least populated class")
def test_stratified_chances_hold_for_other_shuffles(widget, rare):
    result, y = widget.set(rare=rare, stratify=True, seed=3), rare > RANKS
    assert np.ptp(result.counts) <= 1
    splitters = [StratifiedKFold(5, shuffle=True, random_state=seed) for seed in range(10)]
    counts = [y[test].sum() for splitter in splitters for _, test in splitter.split(y, y)]
    np.testing.assert_allclose(result.chances, np.bincount(counts, minlength=21) / 50)


def test_a_stratified_reshuffle_moves_the_rare_rows_and_keeps_their_counts(widget):
    one, other = (widget.compute(10, True, seed).rare for seed in (1, 2))
    assert (one != other).any()
    assert one.sum(axis=1).tolist() == other.sum(axis=1).tolist() == [2] * 5


def test_ten_in_a_hundred_leave_a_fold_empty_as_often_as_the_lesson_says(widget):
    widget.set(rare=10, stratify=False)
    assert "none 9.5% of the time" in widget.caption.value
    some_empty = [widget.compute(10, False, seed).counts.min() == 0 for seed in range(1000)]
    assert 0.4 < np.mean(some_empty) < 0.47


def test_share_missed_from_recall():
    def answer(defaulted, chance, threshold):
        return 1 - recall_score(defaulted, chance > threshold)

    assert lesson07.share_missed.check(answer).status == "correct"


def test_baseline_error_with_a_dummy_classifier():
    def answer(train, test):
        return 1 - DummyClassifier().fit(train.to_frame(), train).score(test.to_frame(), test)

    assert lesson07.baseline_error.check(answer).status == "correct"


def test_svm_error_with_scikit_learn_alone():
    def answer(data, target):
        model = Pipeline([("scale", StandardScaler()), ("svm", SVC())])
        folds, y = StratifiedKFold(5, shuffle=True, random_state=0), data[target].to_numpy()
        return 1 - np.mean(cross_val_score(model, data.drop(columns=target), y, cv=folds))

    assert lesson07.svm_error.check(answer).status == "correct"


def test_balance_auc_from_the_decision_function():
    def answer(train, test):
        model = LogisticRegression().fit(train[["balance"]], train.default)
        return roc_auc_score(test.default, model.decision_function(test[["balance"]]))

    assert lesson07.balance_auc.check(answer).status == "correct"


def test_the_bug_really_gives_too_low_an_auc():
    exercise = lesson07.balance_auc
    assert all(exercise.start(*case) < exercise.solution(*case) for case in exercise.cases())
