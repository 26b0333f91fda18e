"""``cv.glm`` from R's boot package: its folds, and its two estimates."""

import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core import limits, losses
from islcv.core.arguments import explaining_keywords, whole_number
from islcv.core.crossval import held_out
from islcv.core.experiment import Experiment, set_up
from islcv.core.models.linear import LeastSquares, Linear
from islcv.core.shortcuts import dispatch
from islcv.core.splits import Splits, loo
from islcv.core.tables.table import ALL
from islcv.r.stream import require_stream, set_seed


class Deltas(NamedTuple):
    """The cross-validation error, and the same with Burman's adjustment for its bias."""

    raw: float
    adjusted: float


@explaining_keywords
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
    (predicted,) = held_out(experiment)[chosen.output]
    weights = splits.sizes / table.n
    raw = weights @ chosen.by_part(y[splits.held_out], predicted[None], splits.bounds)[0]
    with parallel.recording():  # The same fits have just given their warnings.
        fitted = problem.fit(ALL).output(table, ALL, chosen.output)
        adjustment = chosen(y, fitted) - weights @ _on_all_rows(experiment, predicted, fitted)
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


def _on_all_rows(experiment: Experiment, predicted: np.ndarray, fitted: np.ndarray) -> np.ndarray:
    """The loss of each fold's model on all the rows, its own training rows included."""
    (problem,), splits, loss = experiment.problems, experiment.splits, experiment.loss
    y, rows = experiment.response.values, splits.held_out
    is_projection = isinstance(problem, LeastSquares) and problem.formula.fixed_span
    if is_projection and loss is losses.FOR_NUMBERS["mse"]:
        # By Pythagoras, a fold adds the squared length of its move from the full fit. That move is
        # the projection of its held-out residuals, so the length is their product with the move.
        squared_moves = np.bincount(
            splits.owners, (y[rows] - predicted) * (fitted[rows] - predicted)
        )
        return loss(y, fitted) + squared_moves / splits.n
    errors, pending = np.empty(len(splits)), np.arange(len(splits))
    if isinstance(problem, Linear) and (fits := dispatch.fold_models(problem, splits)):
        pending, blocks = pending[~fits.trusted], list(limits.blocks(len(splits), len(y), least=64))
        for block in parallel.progress(blocks, len(blocks), "Adjusting"):
            linear = fits.coefficients[block] @ fits.columns + fits.offset
            said = problem.finish(linear, loss.output)
            errors[block] = loss.by_part(y, said, np.array([0, len(y)]))[:, 0]
    for split in parallel.progress(pending.tolist(), len(pending), "Adjusting"):
        errors[split] = loss(
            y, problem.fit(splits[split][0]).output(problem.table, ALL, loss.output)
        )
    return errors
