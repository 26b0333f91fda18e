"""Lesson 08's exercises: the refit, the one-standard-error rule, and a loop that is not nested."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV

import islcv
from islcv.exercises import exercise

Models = Mapping[int, str]


def _rows(n: int, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    x = rng.uniform(-2, 2, n)
    return pd.DataFrame({"x": x, "y": np.sin(2 * x) + rng.normal(0, 0.7, n)})


def _degrees() -> Models:
    return islcv.polynomials("y", "x", range(1, 8))


# A tweak


def _parts() -> Iterator[tuple[Any, ...]]:
    for seed in range(3):
        yield _degrees(), *islcv.three_way(_rows(80, seed))


def _mse(model: str, train: pd.DataFrame, test: pd.DataFrame) -> float:
    return np.mean((test.y - islcv.fit(model, train).predict(test)) ** 2)


def _winner(models: Models, train: pd.DataFrame, validation: pd.DataFrame) -> str:
    return min(models.values(), key=lambda model: _mse(model, train, validation))


@exercise(_parts, hint="`pd.concat([train, validation])` stacks two tables.")
def final_error(
    models: Models, train: pd.DataFrame, validation: pd.DataFrame, test: pd.DataFrame
) -> float:
    scores = {}
    for label, model in models.items():
        scores[label] = np.mean((validation.y - islcv.fit(model, train).predict(validation)) ** 2)
    winner = models[pd.Series(scores).idxmin()]
    final = islcv.fit(winner, pd.concat([train, validation]))
    return np.mean((test.y - final.predict(test)) ** 2)


final_error.starter(lambda models, a, b, c: _mse(_winner(models, a, b), a, c))
final_error.mistake(
    "The final fit has seen the test rows. Refit to the training and validation rows only.",
    lambda models, a, b, c: _mse(_winner(models, a, b), pd.concat([a, b, c]), c),
)
final_error.mistake(
    "The final fit uses the validation rows alone. Give it the training rows too.",
    lambda models, a, b, c: _mse(_winner(models, a, b), b, c),
)
final_error.mistake(
    "Now the candidates are fitted to the rows that compare them. Change only the final fit.",
    lambda models, a, b, c: _mse(_winner(models, pd.concat([a, b]), b), pd.concat([a, b]), c),
)


# A function to write


@cache
def _search(seed: int) -> GridSearchCV:
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(60, 15))
    y = x.sum(axis=1) + rng.normal(0, 3, 60)
    alphas = rng.permutation([0.1, 1, 4, 10, 20, 40, 80, 200, 1000]).tolist()
    return GridSearchCV(Ridge(), {"alpha": alphas}, scoring="neg_mean_squared_error").fit(x, y)


def _searches() -> Iterator[tuple[Any, ...]]:
    # With these seeds, the choice is the same whether the SD divides by K or by K - 1.
    for seed in (1, 14, 20):
        yield (_search(seed),)


@exercise(
    _searches,
    hint="Change the scores' sign to get errors, and divide the SDs by the square root of the "
    "number of folds. Which is the simplest model within the winner's SE of the lowest error?",
)
def simplest_alpha(search: GridSearchCV) -> float:
    results = pd.DataFrame(search.cv_results_)
    error = -results.mean_test_score
    se = results.std_test_score / np.sqrt(search.n_splits_)
    limit = error.min() + se[error.idxmin()]
    return results.param_alpha[error <= limit].max()


def _within(search: GridSearchCV, sds: float, whose: Any = None) -> np.ndarray:
    """The penalties whose error is within this many SDs of the lowest, in the grid's order."""
    results = search.cv_results_
    sd = results["std_test_score"][whose or search.best_index_]
    return np.array(results["param_alpha"])[
        results["mean_test_score"] >= search.best_score_ - sds * sd
    ]


_ONE_SE = 1 / np.sqrt(5)
simplest_alpha.mistake(
    "That penalty has the lowest error. Is there a simpler model within one SE of it?",
    lambda search: search.best_params_["alpha"],
)
simplest_alpha.mistake(
    "`std_test_score` is an SD. Divide it by the square root of the number of folds to get an SE.",
    lambda search: _within(search, 1).max(),
)
simplest_alpha.mistake(
    "The smallest penalty gives the most flexible model. The simplest has the largest.",
    lambda search: _within(search, _ONE_SE).min(),
)
simplest_alpha.mistake(
    "You took the first in the grid, but the grid is in no order. Take the largest penalty.",
    lambda search: _within(search, _ONE_SE)[0],
)
simplest_alpha.mistake(
    "You gave each candidate its own SE, which rewards the noisy ones. Use the winner's for all.",
    lambda search: _within(search, _ONE_SE, whose=slice(None)).max(),
)
simplest_alpha.mistake(
    "You always take the largest penalty. The scores are negative MSEs, so the highest is best.",
    lambda search: max(search.param_grid["alpha"]),
)


# A bug to find


def _tables() -> Iterator[tuple[Any, ...]]:
    for seed in (3, 4, 5):
        yield _degrees(), _rows(40, seed)


@exercise(_tables, hint="Which rows does `islcv.tune` see? Are the test rows among them?")
def nested_error(models: Models, data: pd.DataFrame) -> np.floating:
    errors = []
    for train, test in islcv.kfold(5).split(data):
        seen, unseen = data.iloc[train], data.iloc[test]
        choice = islcv.tune(models, seen, islcv.kfold(5)).choice
        predicted = islcv.fit(models[choice], seen).predict(unseen)
        errors.append(np.mean((unseen.y - predicted) ** 2))
    return np.mean(errors)


def _outer_folds(data: pd.DataFrame) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    return [(data.iloc[train], data.iloc[test]) for train, test in islcv.kfold(5).split(data)]


def _choice(models: Models, data: pd.DataFrame) -> str:
    return models[islcv.tune(models, data, islcv.kfold(5)).choice]


nested_error.starter(
    lambda models, data: islcv.cross_validate(models, data, islcv.kfold(5)).error.min()
)
nested_error.mistake(
    "Each choice is now honest, but the model is then fitted to the test rows too. Fit to `seen`.",
    lambda models, data: np.mean(
        [_mse(_choice(models, a), data, b) for a, b in _outer_folds(data)]
    ),
)
nested_error.mistake(
    "That averages the inner winners' scores, and each is optimistic. Score on the outer fold.",
    lambda models, data: islcv.nested_cv(models, data, islcv.kfold(5)).inner_errors.T.min().mean(),
)
