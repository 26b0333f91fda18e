"""Lesson 09's exercises: screening in a pipeline, finding copies, and a leaky group mean."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn import neighbors
from sklearn.feature_selection import SelectKBest, r_regression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from islcv.exercises import exercise

# A tweak


def _studies() -> Iterator[tuple[Any, ...]]:
    """Studies whose honest error is 0 or a coin's on any folds, and far from a leaky one's."""
    for n, keep, real in [(40, 3, 3), (64, 60, 0), (73, 80, 0)]:
        rng = np.random.default_rng(n)
        genes, ill = rng.standard_normal((n, 1500)), rng.permutation(n) % 2
        # The real genes are in small units, so they are no help to 1-NN among any of the others.
        genes[:, :real] = (genes[:, :real] + 10 * ill[:, None]) / 100
        # All the genes are small beside `ill`, so an answer that keeps it as a predictor shows.
        yield pd.DataFrame(genes / 100).add_prefix("gene ").assign(ill=ill), keep


def _band(error: Any, *_: Any) -> int:
    """Whether an error rate is low, near a coin's, high, or no rate at all."""
    return int(np.digitize(np.asarray(error).item(), [0, 0.25, 0.75, 1.001]))


@exercise(
    _studies,
    hint="Give `cross_val_score` all the genes, and one model that is made of two steps.",
    essence=_band,
)
def screened_error(data: pd.DataFrame, keep: int) -> float:
    X, y = data.drop(columns="ill").to_numpy(), data.ill
    model = make_pipeline(SelectKBest(r_regression, k=keep), neighbors.KNeighborsClassifier(1))
    return 1 - cross_val_score(model, X, y, cv=5).mean()


def _screened_first(data: pd.DataFrame, keep: int | str) -> float:
    X, y = data.drop(columns="ill").to_numpy(), data.ill
    best = SelectKBest(r_regression, k=keep).fit_transform(X, y)
    return 1 - cross_val_score(neighbors.KNeighborsClassifier(1), best, y, cv=5).mean()


screened_error.starter(_screened_first)
screened_error.mistake(
    "The leak has gone, but real signal is now lost among other genes. Keep the best `keep`.",
    lambda data, keep: _screened_first(data, "all"),
)
screened_error.mistake(
    "That is the accuracy. The error rate is 1 minus the accuracy.",
    lambda data, keep: 1 - screened_error.solution(data, keep),
)


# A function to write


def _halves() -> Iterator[tuple[Any, ...]]:
    for n in (30, 55):
        rows = np.random.default_rng(n).integers(0, 4, (n, 3))
        table = pd.DataFrame(rows, columns=["a", "b", "c"])
        yield table[n // 3 :], table[: n // 3]


@exercise(
    _halves,
    hint="Turn both tables into lists of rows. Ask of each test row whether it is `in` the other.",
)
def share_seen(train: pd.DataFrame, test: pd.DataFrame) -> np.floating:
    seen = train.to_numpy().tolist()
    return np.mean([row in seen for row in test.to_numpy().tolist()])


share_seen.mistake(
    "You found no copies. They have different index labels, so compare the values alone.",
    lambda train, test: 0,
)
share_seen.mistake(
    "You found that every row is a copy. One matching value is not enough: compare whole rows.",
    lambda train, test: 1,
)
share_seen.mistake(
    "`duplicated` also counts a test row that repeats another test row. Look only in `train`.",
    lambda train, test: pd.concat([train, test]).duplicated().tail(len(test)).mean(),
)
share_seen.mistake(
    "That counts every repeated row, even inside `train`. Ask of each test row: is it in `train`?",
    lambda train, test: pd.concat([train, test]).duplicated().mean(),
)
share_seen.mistake(
    "That is the number of copies. Divide it by the number of test rows.",
    lambda train, test: len(test) * share_seen.solution(train, test),
)
share_seen.mistake(
    "That is the share of training rows that are in `test`. Ask it the other way round.",
    lambda train, test: share_seen.solution(test, train),
)
share_seen.mistake(
    "A merge counts a test row once for each of its copies. Drop `train`'s duplicates first.",
    lambda train, test: len(test.merge(train)) / len(test),
)


# A bug to find


def _showrooms() -> Iterator[tuple[Any, ...]]:
    for makers in (8, 12):
        rng = np.random.default_rng(makers)
        maker = np.tile(np.arange(makers), 3)
        mpg = rng.uniform(15, 35, makers)[maker] + rng.normal(0, 4, len(maker))
        cars = pd.DataFrame({"maker": [f"maker {code}" for code in maker], "mpg": mpg})
        yield cars[: 2 * makers], cars[2 * makers :]


@exercise(_showrooms, hint="A mean is a fitted number too. Whose mpg goes into `typical`?")
def maker_mse(train: pd.DataFrame, test: pd.DataFrame) -> float:
    typical = train.groupby("maker").mpg.mean()
    return np.mean((test.mpg - test.maker.map(typical)) ** 2)


maker_mse.starter(lambda train, test: maker_mse.solution(pd.concat([train, test]), test))
maker_mse.mistake(
    "Now the means come from the test cars alone, which leaks even more. Use `train`.",
    lambda train, test: maker_mse.solution(test, test),
)
maker_mse.mistake(
    "That is the training error. Learn the means from `train`, and score them on `test`.",
    lambda train, test: maker_mse.solution(train, train),
)
