"""The bootstrap's estimates of prediction error: out-of-bag, .632 and .632+."""

from typing import Any

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core.arguments import explaining_keywords, whole_number
from islcv.core.experiment import set_up
from islcv.core.losses import Function, Loss, require_per_row
from islcv.core.messages import listed
from islcv.core.models.base import Output, Problem
from islcv.core.splits import loo
from islcv.core.tables.table import ALL
from islcv.core.uncertainty.bootstrap import resamples

IN_BAG = 0.632  # about the share of the rows that a resample holds: 1 - 1/e
MOST_PAIRINGS = 500


@explaining_keywords
def bootstrap_error(
    models: Any,
    data: pd.DataFrame,
    repeats: int = 200,
    *,
    seed: int | None = 0,
    target: str | None = None,
    loss: str | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Estimate prediction error by fitting models to resamples of the rows.

    Parameters
    ----------
    models, data, target, loss, n_jobs
        As for `cross_validate`, with a loss that each row has by itself.
    repeats, seed
        As for `bootstrap`. All the models see the same resamples.

    Returns
    -------
    DataFrame
        One row a model, with these columns.

        - ``training``: the fit to all the rows, scored on them. Too low.
        - ``naive``: each resample's fit, scored on all the rows. Too low.
        - ``out-of-bag``: each row, scored by the fits that lacked it. Usually too high.
        - ``.632``: 0.368 × training + 0.632 × out-of-bag. Too low for a model that memorises.
        - ``.632+``: Efron and Tibshirani's (1997) blend, nearer out-of-bag the more it overfits.

    Examples
    --------
    >>> import islcv
    >>> errors = bootstrap_error("mpg ~ poly(horsepower, 2)", islcv.load("Auto"))
    >>> errors[["training", ".632+"]].round(1).to_numpy()
    array([[19. , 19.2]])
    """
    whole_number("repeats", repeats, 2)
    experiment = set_up(models, data, loo(), target, loss)  # The splits are not used.
    experiment.require_one_loss()
    seed = int(np.random.default_rng().integers(2**32)) if seed is None else seed
    chosen = experiment.loss
    found = [_estimates(problem, chosen, repeats, seed, n_jobs) for problem in experiment.problems]
    errors = pd.DataFrame(found, experiment.labels)
    return errors**0.5 if chosen.root else errors


def _estimates(
    problem: Problem, loss: Loss, repeats: int, seed: int, n_jobs: int | None
) -> dict[str, float]:
    per_row = require_per_row(loss)
    actual, n = problem.response.values, problem.table.n
    fitted = problem.fit(ALL).output(problem.table, ALL, loss.output)
    training = per_row(actual, fitted).mean()
    naive, totals, times_out = 0.0, np.zeros(n), np.zeros(n)
    tasks = ((problem, rows, loss.output) for rows in resamples(n, repeats, seed))
    for predicted, left_out in parallel.run(_fit_resample, tasks, repeats, n_jobs=n_jobs):
        by_row = per_row(actual, predicted)
        naive += by_row.mean() / repeats
        totals += by_row * left_out
        times_out += left_out
    if not (times_out.any() and np.isfinite(naive)):
        raise ValueError(
            f"The out-of-bag {loss.name} is not a finite number. Use more rows or more repeats, "
            "and check for predictions that overflow."
        )
    out_of_bag = np.mean(totals[times_out > 0] / times_out[times_out > 0])
    blend = (1 - IN_BAG) * training + IN_BAG * out_of_bag
    ceiling = _no_information(per_row, actual, fitted)
    gap = max(min(out_of_bag, ceiling) - training, 0)
    overfitting = gap / (ceiling - training) if gap else 0
    weight = IN_BAG / (1 - (1 - IN_BAG) * overfitting)
    return {
        "training": training,
        "naive": naive,
        "out-of-bag": out_of_bag,
        ".632": blend,
        ".632+": blend + (weight - IN_BAG) * gap,
    }


def _fit_resample(
    problem: Problem, rows: np.ndarray, output: Output
) -> tuple[np.ndarray, np.ndarray]:
    """A resample's predictions for all the rows, and which rows it lacks."""
    name, codes, classes = problem.response
    if classes is not None:
        present = np.bincount(codes[rows], minlength=len(classes)) > 0
        if present.sum() < (2 if output == "prediction" else len(classes)):
            raise ValueError(
                f"A resample has no {name} of {listed(classes[~present])}, which is too rare to "
                f"bootstrap. Use cross_validate with kfold(stratify={name!r})."
            )
    predicted = problem.fit(rows).output(problem.table, ALL, output)
    return predicted, np.bincount(rows, minlength=len(codes)) == 0


def _no_information(per_row: Function, actual: np.ndarray, fitted: np.ndarray) -> float:
    """The error if predictions had nothing to do with responses: the mean over pairs of rows.

    Each shift pairs every response with another prediction. All n shifts make every pair; with
    many rows, a few hundred are plenty.
    """
    rng = np.random.default_rng(0)
    actual, fitted = rng.permutation(actual), rng.permutation(fitted)
    shifts = range(min(len(actual), MOST_PAIRINGS))
    return float(np.mean([per_row(np.roll(actual, shift), fitted).mean() for shift in shifts]))
