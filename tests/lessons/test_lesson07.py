"""Lesson 07: its claims over many seeds, its widget and its exercises."""

import operator
from functools import partial
from math import comb
from statistics import mode

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve, roc_auc_score
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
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


def test_the_questions_quote_what_is_computed(check_quotes):
    check_quotes("07")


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


@pytest.mark.parametrize("seed", range(1, 4))
def test_leaving_one_out_makes_a_weighted_svm_always_right_on_noise(seed):
    x, y = np.random.default_rng(seed).standard_normal((79, 5)), np.arange(79) < 20
    model = SVC(C=1e-4, class_weight="balanced")
    assert cross_val_score(model, x, y, cv=LeaveOneOut()).mean() == 1
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    assert cross_val_score(model, x, y, cv=folds).mean() <= 59 / 79


def costs(rows, probability, thresholds):
    positive, flagged = (rows.default == "Yes").to_numpy(), probability > np.c_[thresholds]
    return np.mean(10 * (positive & ~flagged) + (~positive & flagged), axis=1)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_threshold_chosen_outside_the_folds_looks_too_cheap_and_one_inside_does_not(seed):
    default, model = islcv.load("Default")[["default", "balance"]], islcv.glm("default ~ balance")
    thresholds, strata = np.arange(1, 50) / 100, islcv.kfold(5, stratify="default")

    def cv_costs(rows):
        held = islcv.cross_validate(model, rows, strata, loss="log_loss").predictions
        return costs(rows.iloc[held.row], held.probability.to_numpy(), thresholds)

    def costs_on(train, test):
        probability = islcv.fit(model, train).probabilities(test)["Yes"].to_numpy()
        return costs(test, probability, [thresholds[cv_costs(train).argmin()], 1 / 11])

    runs = []
    for others, small in islcv.kfold(20, seed=seed, stratify="default").split(default):
        rows = default.iloc[small]
        inside = np.mean([costs_on(rows.iloc[a], rows.iloc[b])[0] for a, b in strata.split(rows)])
        runs.append([cv_costs(rows).min(), inside, *costs_on(rows, default.iloc[others])])
    outside, inside, true, from_theory = np.mean(runs, axis=0)
    assert outside < 0.87 * true
    assert inside == pytest.approx(true, rel=0.06)
    assert from_theory < true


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
