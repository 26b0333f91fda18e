"""Cross-validation: every model, fitted on every training set, predicts the rows held out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core import limits, losses
from islcv.core.arguments import explaining_keywords
from islcv.core.experiment import Experiment, set_up
from islcv.core.models.base import Output, Problem, Said
from islcv.core.predictions import Predictions
from islcv.core.results import CrossValidation
from islcv.core.shortcuts import dispatch, threads
from islcv.core.splits import kfold
from islcv.core.tables.table import Rows

TEN_FOLDS = kfold()


@explaining_keywords
def cross_validate(
    models: Any,
    data: pd.DataFrame,
    splits: Any = TEN_FOLDS,
    *,
    target: str | None = None,
    loss: str | losses.Function | Sequence[str | losses.Function] | None = None,
    n_jobs: int | None = None,
    shortcut: bool = True,
) -> CrossValidation:
    """Estimate how well models predict rows that they were not fitted on.

    Parameters
    ----------
    models : one model, or a mapping from label to model, simplest first
        A model is a formula (least squares), a `glm`, or a scikit-learn estimator or pipeline.
    data : DataFrame
    splits : a splitter of ours or scikit-learn's, a number of folds, or (train, test) row positions
        Drawn once and shared by all the models.
    target : str, optional
        The column that estimators predict from all the others, but for the splits' ``groups``.
    loss : str or function, or a list of them, optional
        "mse", "rmse", "mae", "error_rate", "log_loss", "1-auc", or a function
        ``(actual, predicted) -> float``; see also `on_probabilities`. Lower is better. The default
        is MSE for numbers and the error rate for classes. Several losses share one set of fits:
        ``errors`` has them all, and the rest of the result uses the first.
    n_jobs : int, optional
        How many processes share the fits, through joblib.
    shortcut : bool
        False refits on every split. That is the definition; a shortcut gives the same numbers.

    Examples
    --------
    >>> import islcv
    >>> models = islcv.polynomials("mpg", "horsepower", degrees=range(1, 11))
    >>> cv = cross_validate(models, islcv.load("Auto"), islcv.kfold(10, seed=0))
    >>> cv.best, cv.best_one_se
    (7, 2)
    """
    experiment = set_up(models, data, splits, target, loss)
    return CrossValidation(experiment, held_out(experiment, n_jobs=n_jobs, shortcut=shortcut))


def refit(problem: Problem, train: Rows, test: Rows, outputs: tuple[Output, ...]) -> Said:
    """The definition of cross-validation: fit on the training rows, and predict the others."""
    return problem.fit(train).say(problem.table, test, outputs)


def held_out(experiment: Experiment, *, n_jobs: int | None = None, shortcut: bool = True) -> Said:
    """What is said about each entry of ``splits.held_out``, with one row a model."""
    problems, splits, found = experiment.problems, experiment.splits, Predictions(experiment)
    experiment.check()
    if shortcut:
        dispatch.take_shortcuts(experiment, found, n_jobs)
    if found.known.all():
        return found.said

    if (fits := (~found.known).sum(axis=1).max()) * splits.n > limits.MOST_ROWS_FITTED:
        raise ValueError(
            f"No shortcut applies, so one model would be fitted {fits:,} times to about "
            f"{splits.n:,} rows. Use fewer splits: with so many rows, kfold(10) is as good."
        )
    pending = np.argwhere(~found.known.T)  # Split by split, so that a faulty model fails at once.
    tasks = ((problems[model], *splits[split], experiment.outputs) for split, model in pending)
    with threads.sparing(problems):
        for task, said in enumerate(parallel.run(refit, tasks, len(pending), n_jobs=n_jobs)):
            split, model = pending[task]
            found.record(model, split, said, trusted=True)
    return found.said
