"""``cv.glm`` from R's boot package: its folds, and its two estimates."""

import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core import losses
from islcv.core.arguments import whole_number
from islcv.core.crossval import held_out, refit
from islcv.core.experiment import set_up
from islcv.core.models.base import Problem
from islcv.core.models.linear import LeastSquares, Linear
from islcv.core.shortcuts import dispatch
from islcv.core.splits import Splits, loo
from islcv.core.tables.table import ALL
from islcv.r.stream import require_stream, set_seed


class Deltas(NamedTuple):
    """The cross-validation error, and the same with Burman's adjustment for its bias."""

    raw: float
    adjusted: float


def cv_glm(
    data: pd.DataFrame,
    model: Any,
    k: int | None = None,
    *,
    loss: str | losses.Function | None = None,
    rng: set_seed | None = None,
) -> Deltas:
    """Compute R's ``cv.glm(data, model, cost, K)$delta``, on the folds that R would draw.

    Parameters
    ----------
    data : DataFrame
    model : formula or `glm`
    k : int, optional
        The number of folds. The default leaves one out.
    loss : str or function, optional
        As for `cross_validate`, so classes default to the error rate. R's default for them is
        ``"mse"``, and an R cost function becomes ``on_probabilities(cost)``.
    rng : `set_seed`, optional
        R's stream, which moves on as R's would. The default is ``set_seed(0)``.

    Examples
    --------
    >>> import islcv
    >>> raw, adjusted = cv_glm(islcv.load("Auto"), "mpg ~ horsepower", 10, rng=set_seed(7))
    >>> round(raw, 10), round(adjusted, 10)
    (24.146371663, 24.1355554631)
    """
    experiment = set_up({"model": model}, data, loo(), None, loss)
    experiment.require_one_loss()
    (problem,), table, chosen = experiment.problems, experiment.table, experiment.loss
    if k is not None or rng is not None:
        stream = set_seed(0) if rng is None else require_stream(rng)
        experiment = replace(experiment, splits=folds(table.n, table.n if k is None else k, stream))
    splits, y = experiment.splits, experiment.response.values
    if chosen.root and len(splits) == table.n:
        raise ValueError("The RMSE of a single row is its absolute error. Use loss='mse'.")
    predicted = held_out(experiment)[0][chosen.output]
    weights = splits.sizes / table.n
    raw = weights @ chosen.by_part(y[splits.held_out], predicted, splits.bounds)
    with parallel.recording():  # The same fits have just given their warnings.
        fitted = refit(problem, ALL, ALL, (chosen.output,))[chosen.output]
        adjustment = chosen(y, fitted) - weights @ _on_all_rows(problem, splits, chosen, fitted)
    return Deltas(float(raw), float(raw + adjustment))


def folds(n: int, k: int, rng: set_seed) -> Splits:
    """The folds that ``cv.glm`` draws for ``n`` rows. They are uneven, as R's are.

    Examples
    --------
    >>> [len(test) for train, test in folds(392, 10, set_seed(7))]
    [40, 40, 40, 39, 39, 40, 37, 39, 38, 40]
    """
    asked = whole_number("k", k, 2, whole_number("n", n, 2))
    choices = np.round(n / np.arange(1, n // 2 + 1)).astype(int)
    k = int(choices[np.abs(choices - asked).argmin()])
    if k != asked:
        warnings.warn(
            f"As in R, k={asked} becomes {k}, which divides {n} rows better.", stacklevel=3
        )
    labels = require_stream(rng).sample(k * -(-n // k), n) % k
    return Splits.of_folds(labels[None].astype(np.min_scalar_type(k)))


def _on_all_rows(
    problem: Problem, splits: Splits, loss: losses.Loss, fitted: np.ndarray
) -> np.ndarray:
    """The loss of each fold's model on all the rows, its own training rows included."""
    y, errors, pending = problem.response.values, np.empty(len(splits)), np.arange(len(splits))
    if isinstance(problem, Linear) and (fits := dispatch.fold_models(problem, splits)):
        pending = pending[~fits.trusted]
        if isinstance(problem, LeastSquares) and loss is losses.FOR_NUMBERS["mse"]:
            # By Pythagoras: the full fit's residuals are orthogonal to any change of coefficients.
            changes = fits.coefficients - fits.columns @ (y - fits.offset)
            errors = loss(y, fitted) + np.square(changes).sum(axis=1) / splits.n
        else:
            for split in parallel.progress(range(len(splits)), len(splits), "Adjusting"):
                linear = fits.coefficients[split] @ fits.columns + fits.offset
                errors[split] = loss(y, problem.finish(linear, loss.output))
    for split in parallel.progress(pending.tolist(), len(pending), "Adjusting"):
        errors[split] = loss(y, refit(problem, splits[split][0], ALL, (loss.output,))[loss.output])
    return errors
