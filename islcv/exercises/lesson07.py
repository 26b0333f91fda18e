"""Lesson 07's exercises: the baseline, precision at a given recall, and an AUC made of labels."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from islcv.exercises import exercise


def _customers(n: int, seed: int) -> pd.DataFrame:
    """Made-up customers, whose income is on a far larger scale than the balance that matters."""
    rng = np.random.default_rng(seed)
    balance, income = rng.uniform(0, 2400, n), rng.uniform(10_000, 70_000, n)
    default = np.where(balance + rng.normal(0, 500, n) > 1700, "Yes", "No")
    return pd.DataFrame({"balance": balance, "income": income, "default": default})


# Functions to write


def _labels() -> Iterator[tuple[Any, ...]]:
    # In the last case the two sides have different majorities.
    for train, test in [("aabac", "abcab"), ("abbbbcb", "bbba"), ("ccacb", "aabaca")]:
        yield pd.Series(list(train)), pd.Series(list(test))


@exercise(_labels, hint="`train.value_counts().idxmax()` is the most common training label.")
def baseline_error(train: pd.Series, test: pd.Series) -> float:
    commonest = train.value_counts().idxmax()
    return np.mean(test != commonest)


baseline_error.mistake(
    "You found the most common class in `test`. Even a baseline may learn only from `train`.",
    lambda train, test: np.mean(test != test.mode()[0]),
)
baseline_error.mistake(
    "That is the baseline's training error. Count its mistakes on `test`.",
    lambda train, test: np.mean(train != train.mode()[0]),
)
baseline_error.mistake(
    "That is the accuracy. The error rate is the share of wrong answers.",
    lambda train, test: np.mean(test == train.mode()[0]),
)
baseline_error.mistake(
    "That is the number of mistakes. Divide it by the number of test rows.",
    lambda train, test: np.sum(test != train.mode()[0]),
)
baseline_error.mistake(
    "Your guess matches no label. Is it a count? `max` gives a count, and `idxmax` its label.",
    lambda train, test: 1.0,
)


def _forecasts() -> Iterator[tuple[Any, ...]]:
    for seed, (positives, recall) in enumerate([(40, 0.75), (23, 0.9), (31, 0.6), (12, 1.0)]):
        rng = np.random.default_rng(seed)
        defaulted = rng.permutation(200) < positives
        yield defaulted, 1 / (1 + np.exp(rng.normal(2 - 1.5 * defaulted))), recall


@exercise(
    _forecasts,
    hint="`np.argsort(-probability)` gives the positions in order of risk. In that order, "
    "`np.cumsum` counts the defaulters reached after each call.",
)
def precision_at(defaulted: np.ndarray, probability: np.ndarray, recall: float) -> float:
    reached = np.cumsum(defaulted[np.argsort(-probability)])
    last = np.argmax(reached >= recall * defaulted.sum())  # the position of the first True
    return reached[last] / (last + 1)


def _calls(defaulted: np.ndarray, probability: np.ndarray, recall: float) -> tuple[int, int]:
    """How many defaulters are reached, and in how many calls."""
    needed = int(np.ceil(recall * defaulted.sum()))
    return needed, np.flatnonzero(defaulted[np.argsort(-probability)])[needed - 1] + 1


precision_at.mistake(
    "You called the safest customers first. Start with the highest probability.",
    lambda defaulted, probability, recall: np.divide(*_calls(defaulted, -probability, recall)),
)
precision_at.mistake(
    "You counted one call too few. Positions start at 0.",
    lambda *case: _calls(*case)[0] / (_calls(*case)[1] - 1),
)
precision_at.mistake(
    "You used `recall` as a threshold. It is the share of the defaulters that must be reached.",
    lambda defaulted, probability, recall: pd.Series(defaulted[probability > recall]).mean(),
)
precision_at.mistake(
    "That is the recall reached. Divide by the number of calls, not by the number of defaulters.",
    lambda defaulted, *rest: _calls(defaulted, *rest)[0] / defaulted.sum(),
)
precision_at.mistake(
    "You called that share of all the customers. Stop at that share of the defaulters.",
    lambda defaulted, probability, recall: np.mean(
        defaulted[np.argsort(-probability)][: int(recall * len(defaulted))]
    ),
)


# A bug to find


def _splits() -> Iterator[tuple[Any, ...]]:
    for seed in (3, 4):
        yield _customers(100, seed), _customers(80, seed + 10)


@exercise(
    _splits,
    hint="AUC ranks the rows, and `predict` gives only two ranks. `predict_proba` gives one "
    "column of probabilities for each class, in alphabetical order.",
)
def balance_auc(train: pd.DataFrame, test: pd.DataFrame) -> float:
    model = LogisticRegression().fit(train[["balance"]], train.default)
    scores = model.predict_proba(test[["balance"]])[:, 1]
    return metrics.roc_auc_score(test.default == "Yes", scores)


def _auc_of_labels(train: pd.DataFrame, test: pd.DataFrame) -> float:
    model = LogisticRegression().fit(train[["balance"]], train.default)
    return metrics.roc_auc_score(test.default == "Yes", model.predict(test[["balance"]]) == "Yes")


balance_auc.starter(_auc_of_labels)
balance_auc.mistake(
    'The ranking is upside down. Column 0 is the probability of "No": take column 1.',
    lambda train, test: 1 - balance_auc.solution(train, test),
)
balance_auc.mistake(
    'Every row has the same score. A probability never equals "Yes", so drop that comparison.',
    lambda train, test: 0.5,
)
balance_auc.mistake(
    "That is the AUC on the training rows. Score `test`.",
    lambda train, test: balance_auc.solution(train, train),
)
