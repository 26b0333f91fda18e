"""Decide which shortcut each of scikit-learn's estimators takes, if any."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from islcv import parallel
from islcv.core import limits
from islcv.core.models.base import Output, Said
from islcv.core.models.estimators import Estimator
from islcv.core.models.settings import same
from islcv.core.shortcuts import penalties, shared_steps
from islcv.core.shortcuts.paths import Path, paths
from islcv.core.splits import Splits


def held_out(
    problems: Mapping[int, Estimator], splits: Splits, outputs: Sequence[Output], n_jobs: int | None
) -> Iterator[tuple[int, Said, np.ndarray]]:
    """Yield a model's position, what it says of the held-out rows, and which splits to trust."""
    stepwise = []
    for path in paths(problems):
        if found := _penalised(path, splits):
            for position, predicted, trusted in zip(path.positions, *found, strict=True):
                yield position, {"prediction": predicted}, trusted
        elif _gains_by_steps(path, splits, n_jobs):
            stepwise.append(path)
    for position, said in shared_steps.held_out(stepwise, problems, splits, outputs, n_jobs):
        yield position, said, np.ones(len(splits), dtype=bool)


def _gains_by_steps(path: Path, splits: Splits, n_jobs: int | None) -> bool:
    from joblib import effective_n_jobs

    if path.problem.splitters or len(splits) * splits.n > limits.MOST_ROWS_FITTED:
        return False  # Only a refit draws a model's own splits, or refuses endless work.
    # Sharing steps makes one task of each split, and would leave any more processes idle.
    keeps_busy = effective_n_jobs(n_jobs) <= len(splits)
    return len(path.positions) > 1 or (len(path.steps) > 1 and keeps_busy)


def _penalised(path: Path, splits: Splits) -> tuple[np.ndarray, np.ndarray] | None:
    """Ridge or the lasso, alone or behind a StandardScaler, with no call to scikit-learn's fit."""
    from sklearn.preprocessing import StandardScaler

    problem, alphas, scaled = path.problem, path.values, len(path.steps) > 1
    if path.kind not in penalties.METHODS or not same(path.steps[:-1], [StandardScaler()] * scaled):
        return None
    # A scaler changes with every row that is left out, and then leverages do not tell the result.
    by_leverage = path.kind == "Ridge" and not scaled and splits.trains_on_the_rest
    by_leverage &= len(splits) == len(splits.held_out) >= penalties.FEWEST
    x = problem.table.predictors(problem.columns).array
    if x is None or not (by_leverage or len(alphas) >= penalties.FEWEST):
        return None
    if (data := penalties.side_by_side(x, problem.response.values)) is None:
        return None
    if by_leverage:
        predicted, trusted = penalties.ridge_leave_one_out(data, np.array(alphas, dtype=float))
        if np.array_equal(splits.held_out, np.arange(splits.n)):
            return predicted, trusted
        return predicted[:, splits.held_out], trusted[:, splits.held_out]
    predicted = np.empty((len(alphas), len(splits.held_out)))
    trusted = np.empty((len(alphas), len(splits)), dtype=bool)
    method, values = penalties.METHODS[path.kind], np.array(alphas, dtype=float)
    folds = parallel.progress(penalties.folds(data, splits), len(splits), "Fitting")
    for split, fold in enumerate(folds):
        found = method(fold.standardised() if scaled else fold, values)
        predicted[:, splits.span(split)], trusted[:, split] = found
    return predicted, trusted
