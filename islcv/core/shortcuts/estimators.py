"""Decide which shortcut each of scikit-learn's estimators takes, if any."""

from collections.abc import Mapping

import numpy as np

from islcv import parallel
from islcv.core import limits
from islcv.core.models.base import Fit, Problem
from islcv.core.models.estimators import Estimator, EstimatorFit
from islcv.core.models.settings import same, varied
from islcv.core.predictions import Predictions
from islcv.core.shortcuts import penalties, shared_steps, threads
from islcv.core.shortcuts.paths import Path, paths
from islcv.core.splits import Splits
from islcv.core.tables.table import Rows


def take_shortcuts(
    problems: Mapping[int, Estimator], found: Predictions, n_jobs: int | None
) -> None:
    """Record all that can be found without fitting each model to each split."""
    stepwise = []
    for path in paths(problems):
        if not _penalised(path, found) and _gains_by_steps(path, found.splits, n_jobs):
            stepwise.append(path)
    if stepwise:
        with threads.sparing(problems.values()):
            shared_steps.run(stepwise, found, n_jobs)


def _gains_by_steps(path: Path, splits: Splits, n_jobs: int | None) -> bool:
    from joblib import effective_n_jobs

    if path.problem.splitters or len(splits) * splits.n > limits.MOST_ROWS_FITTED:
        return False  # Only a refit draws a model's own splits, or refuses endless work.
    # Sharing steps makes one task of each split, and would leave any more processes idle.
    keeps_busy = effective_n_jobs(n_jobs) <= len(splits)
    return len(path.positions) > 1 or (len(path.steps) > 1 and keeps_busy)


def fit(problem: Problem, train: Rows) -> Fit:
    """What ``problem.fit(train)`` gives. For the best penalty, that can cost more than the path."""
    if not isinstance(problem, Estimator):
        return problem.fit(train)
    path = paths({0: problem})[0]
    kind = path.kind if _is_penalised(path) else None
    if kind == "Ridge" and problem.template is path.steps[-1]:
        ridge, x = varied(problem.template, {}), np.asarray(problem.table.numbers(problem.columns))
        if penalties.fit_ridge(ridge, x[train], problem.response.values[train]):
            return EstimatorFit(problem, ridge)
    with threads.sparing([problem]):
        if kind != "Lasso" or problem.table.n <= 10 * len(problem.columns):
            return problem.fit(train)
        # The solver takes the same steps on the Gram matrix, with no passes over the rows.
        (key,) = (key for key in problem.settings if key.endswith("precompute"))
        fitted = (problem.variant(problem.changes | {key: True}) or problem).fit(train)
    return EstimatorFit(problem, fitted.estimator.set_params(**{key: False}))


def _is_penalised(path: Path) -> bool:
    """Whether it is ridge or the lasso on numbers, alone or behind a StandardScaler."""
    from sklearn.preprocessing import StandardScaler

    problem, earlier = path.problem, path.steps[:-1]
    if path.kind not in penalties.METHODS or (earlier and not same(earlier, [StandardScaler()])):
        return False
    return problem.table.numbers(problem.columns) is not None


def _penalised(path: Path, found: Predictions) -> bool:
    """Record the whole path on every split with no call to scikit-learn's fit, if that can be."""
    problem, splits, scaled = path.problem, found.splits, len(path.steps) > 1
    # A scaler changes with every split, and then one decomposition cannot serve them all.
    plain_ridge = path.kind == "Ridge" and not scaled
    one_out = splits.trains_on_the_rest and len(splits) == len(splits.held_out) >= penalties.FEWEST
    pays = len(path.values) >= penalties.FEWEST or (plain_ridge and one_out)
    if not (pays and _is_penalised(path)):
        return False
    x, alphas = problem.table.numbers(problem.columns), np.array(path.values, dtype=float)
    if (data := penalties.side_by_side(x, problem.response.values)) is None:
        return False
    if plain_ridge and one_out:
        predicted, trusted = map(splits.of_rows, penalties.ridge_leave_one_out(data, alphas))
        found.record(path.positions, None, {"prediction": predicted}, trusted)
        return True
    if plain_ridge and splits.n <= data.shape[1]:
        results = penalties.wide_ridge(data, splits, alphas)
    else:
        folds = (fold.standardised() if scaled else fold for fold in penalties.folds(data, splits))
        results = (penalties.METHODS[path.kind](fold, alphas) for fold in folds)
    with threads.only_one():
        for split, (said, trusted) in enumerate(parallel.progress(results, len(splits), "Fitting")):
            found.record(path.positions, split, {"prediction": said}, trusted)
    return True
