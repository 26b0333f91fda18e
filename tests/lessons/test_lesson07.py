"""Lesson 07: its claims over many seeds, its widget and its exercises."""

import operator
from functools import partial
from math import comb
from statistics import mode

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import load_wine
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, precision_recall_curve, roc_auc_score
from sklearn.model_selection import (
    KFold,
    LeaveOneOut,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import islcv
from islcv.exercises import lesson07
from islcv.widgets.lesson07 import RANKS, BalanceExplorer


@pytest.fixture(scope="module")
def origin_errors():
    """Each model's error rate and log loss on the cars' origin, for each of several shuffles."""
    cars = islcv.load("Auto").drop(columns="name")
    x, y = cars.drop(columns="origin").to_numpy(), cars.origin.to_numpy() - 1

    def errors(model, seed):
        folds = StratifiedKFold(5, shuffle=True, random_state=seed)
        chances = cross_val_predict(model, x, y, cv=folds, method="predict_proba")
        return {"rate": np.mean(chances.argmax(axis=1) != y), "log loss": log_loss(y, chances)}

    models = {
        "tree": (DecisionTreeClassifier(random_state=0), 10),
        "logistic": (make_pipeline(StandardScaler(), LogisticRegression()), 10),
        "forest": (RandomForestClassifier(random_state=0), 5),
    }
    return {
        name: pd.DataFrame([errors(model, 100 + shuffle) for shuffle in range(shuffles)])
        for name, (model, shuffles) in models.items()
    }


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("07")


def test_income_is_accurate_and_useless_and_balance_shows_its_worth_in_the_other_losses():
    rules = {name: islcv.glm(f"default ~ {name}") for name in ["1", "income", "balance"]}
    default, folds = islcv.load("Default"), islcv.kfold(5, seed=100, repeats=10)
    rate, logs, one_less_auc = (
        islcv.cross_validate(rules, default, folds, loss=loss).repeat_errors
        for loss in ["error_rate", "log_loss", "1-auc"]
    )
    np.testing.assert_allclose(rate[["1", "income"]], 333 / 10_000)
    assert (rate.balance / rate["1"]).between(0.8, 0.9).all()
    np.testing.assert_allclose(logs.income, logs["1"], rtol=0.01)
    assert (logs.balance / logs["1"]).between(0.5, 0.6).all()
    np.testing.assert_allclose(1 - one_less_auc, [[0.5, 0.53, 0.95]] * 10, atol=0.02)


def test_a_rare_class_misses_one_test_set_in_ten_unless_it_is_stratified():
    rows = pd.DataFrame({"rare": np.arange(100) < 10})

    def counts(**options):
        splits = islcv.holdout(0.2, seed=100, **options).split(rows)
        return np.array([np.sum(test < 10) for _, test in splits])

    assert np.mean(counts(repeats=10_000) == 0) == pytest.approx(0.095, abs=0.01)
    assert set(counts(repeats=100, stratify="rare")) == {2}


@pytest.mark.parametrize("seed", range(1, 6))
def test_scaling_removes_most_of_the_svms_error_on_wine(seed):
    x, y = load_wine(return_X_y=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    models = DummyClassifier(), SVC(), make_pipeline(StandardScaler(), SVC())
    baseline, unscaled, scaled = (1 - cross_val_score(m, x, y, cv=folds).mean() for m in models)
    assert baseline > unscaled > 5 * scaled


def test_leaving_one_out_makes_the_majority_always_wrong_on_iris():
    iris = islcv.load("iris")
    loo, stratified = (
        islcv.cross_validate(DummyClassifier(), iris, splits, target="species").error.item()
        for splits in (islcv.loo(), islcv.kfold(5, seed=1, stratify="species"))
    )
    assert (loo, stratified) == pytest.approx((1, 2 / 3))


def weighted_svm_error(splits, seed, rare=20, n=79, C=1e-4):
    x, y = np.random.default_rng(seed).standard_normal((n, 5)), np.arange(n) < rare
    wrong = []
    for train, test in splits.split(x, y):
        weight = round(y[train].sum() / np.sum(~y[train]), 3)
        model = SVC(C=C, class_weight={True: 1, False: weight}).fit(x[train], y[train])
        wrong.extend(model.predict(x[test]) != y[test])
    return np.mean(wrong)


@pytest.mark.parametrize(("seed", "C"), [(1, 1e-4), (2, 1.7e-4), (3, 9e-5)])
def test_leaving_one_out_makes_a_weighted_svm_always_right_on_noise(seed, C):
    assert weighted_svm_error(LeaveOneOut(), seed, C=C) == 0
    assert weighted_svm_error(StratifiedKFold(5, shuffle=True, random_state=seed), seed) >= 20 / 79


def test_with_other_counts_the_weighted_svm_is_always_wrong():
    # 29 × 0.276 is above 8, and 28 × 0.321 is below 9.
    assert weighted_svm_error(LeaveOneOut(), seed=1, rare=9, n=38) == 1


def test_balanced_weights_have_the_same_trap():
    # The computer's rounding decides which values of C fall into it.
    x, y = np.random.default_rng(0).standard_normal((79, 5)), np.arange(79) < 20
    models = (SVC(C=C, class_weight="balanced") for C in np.arange(1, 41) / 1e5)
    assert any(cross_val_score(model, x, y, cv=LeaveOneOut()).mean() == 1 for model in models)


def test_a_dearer_false_negative_lowers_the_cheapest_threshold():
    model, default = islcv.glm("default ~ balance"), islcv.load("Default")
    held = islcv.cross_validate(model, default, loss="log_loss").predictions
    positive = (held.actual == "Yes").to_numpy()
    flagged = held.probability.to_numpy() > np.c_[np.arange(1, 50) / 100]
    missed, false = np.sum(positive & ~flagged, axis=1), np.sum(~positive & flagged, axis=1)
    assert np.argmin(50 * missed + false) < np.argmin(10 * missed + false)


def costs(y, probability, thresholds):
    flagged = probability > np.c_[thresholds]
    return np.mean(10 * (y & ~flagged) + (~y & flagged), axis=1)


def logistic(x, y, new_x):
    """By Newton's method, since the test below needs well over a thousand small fits."""
    beta = np.zeros(2)
    for _ in range(12):
        p = expit(x @ beta)
        beta += np.linalg.solve(x.T * (p * (1 - p)) @ x, x.T @ (y - p))
    return expit(new_x @ beta)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_threshold_chosen_outside_the_folds_looks_too_cheap_and_one_inside_does_not(seed):
    default, thresholds = islcv.load("Default"), np.arange(1, 50) / 100
    x, y = np.vander(default.balance / 1000, 2), (default.default == "Yes").to_numpy()
    fit = islcv.fit(islcv.glm("default ~ balance"), default)
    np.testing.assert_allclose(logistic(x, y, x), fit.probabilities(default)["Yes"], rtol=1e-4)

    def strata(rows, k=5, seed=0):
        splits = StratifiedKFold(k, shuffle=True, random_state=seed).split(rows, y[rows])
        return [(rows[train], rows[test]) for train, test in splits]

    def cv_costs(rows):
        probability = np.empty(len(y))
        for train, test in strata(rows):
            probability[test] = logistic(x[train], y[train], x[test])
        return costs(y[rows], probability[rows], thresholds)

    def costs_on(train, test):
        probability = logistic(x[train], y[train], x[test])
        return costs(y[test], probability, [thresholds[cv_costs(train).argmin()], 1 / 11])

    runs = []
    for others, rows in strata(np.arange(len(y)), 20, seed):
        inside = np.mean([costs_on(train, test)[0] for train, test in strata(rows)])
        runs.append([cv_costs(rows).min(), inside, *costs_on(rows, others)])
    outside, inside, true, from_theory = np.mean(runs, axis=0)
    assert outside < 0.87 * true
    assert inside == pytest.approx(true, rel=0.06)
    assert from_theory < true


def test_the_order_of_the_tree_and_logistic_regression_depends_on_the_loss(origin_errors):
    tree, logistic = origin_errors["tree"], origin_errors["logistic"]
    assert (tree.rate < logistic.rate).all()
    assert (tree["log loss"] > 5 * logistic["log loss"]).all()


def test_the_forest_wins_whatever_the_shuffle(origin_errors):
    rates = pd.DataFrame({name: errors.rate for name, errors in origin_errors.items()}).dropna()
    assert set(rates.idxmin(axis=1)) == {"forest"}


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


def by_calling(defaulted, probability, recall, *, enough=operator.ge):
    calls = []
    for _, positive in sorted(zip(probability, defaulted, strict=True), reverse=True):
        calls.append(positive)
        if enough(sum(calls) / sum(defaulted), recall):
            break
    return np.mean(calls)


def from_the_curve(defaulted, probability, recall, *, pick=lambda precisions: precisions[-1]):
    precisions, recalls, _ = precision_recall_curve(defaulted, probability)
    return pick(precisions[recalls >= recall])


def with_pandas(defaulted, probability, recall):
    calls = pd.Series(defaulted, probability).sort_index(ascending=False)
    return calls.expanding().mean()[calls.cumsum() / calls.sum() >= recall].iloc[0]


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        (by_calling, True),
        (from_the_curve, True),
        (with_pandas, True),
        (partial(by_calling, enough=operator.gt), False),
        (partial(from_the_curve, pick=np.mean), False),
        (partial(from_the_curve, pick=np.min), False),
        (lambda defaulted, p, recall: defaulted[p >= np.quantile(p, 1 - recall)].mean(), False),
    ],
)
def test_precision_at(answer, right):
    assert (lesson07.precision_at.check(answer).status == "correct") == right


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        (lambda train, test: sum(label != mode(train) for label in test) / len(test), True),
        (lambda train, test: 1 - test.value_counts(normalize=True)[train.mode()[0]], True),
        (lambda train, test: np.mean(test != mode([*train, *test])), False),
        (lambda train, test: np.mean(test != train.iloc[0]), False),
        (lambda train, test: np.mean(test != train.max()), False),
        (lambda train, test: 1 - 1 / train.nunique(), False),
    ],
)
def test_baseline_error(answer, right):
    assert (lesson07.baseline_error.check(answer).status == "correct") == right


def test_baseline_error_with_a_dummy_classifier():
    def answer(train, test):
        return 1 - DummyClassifier().fit(train.to_frame(), train).score(test.to_frame(), test)

    assert lesson07.baseline_error.check(answer).status == "correct"


@pytest.mark.parametrize(
    ("score", "right"),
    [
        (lambda model, x: model.decision_function(x), True),
        (lambda model, x: 1 - model.predict_proba(x)[:, 0], True),
        (lambda model, x: model.predict_proba(x)[:, 1] > 0.2, False),
        (lambda model, x: model.predict_proba(x).max(axis=1), False),
    ],
)
def test_balance_auc(score, right):
    def answer(train, test):
        model = LogisticRegression().fit(train[["balance"]], train.default)
        return roc_auc_score(test.default, score(model, test[["balance"]]))

    assert (lesson07.balance_auc.check(answer).status == "correct") == right


def test_the_bug_really_gives_too_low_an_auc():
    exercise = lesson07.balance_auc
    assert all(exercise.start(*case) < exercise.solution(*case) for case in exercise.cases())
