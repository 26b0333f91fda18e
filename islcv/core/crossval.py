"""Cross-validation: every model, fitted on every training set, predicts the rows held out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core import limits, losses
from islcv.core.models.base import Output, Problem
from islcv.core.models.binding import bind
from islcv.core.models.candidates import candidates
from islcv.core.results import CrossValidation
from islcv.core.shortcuts import dispatch
from islcv.core.splits import Splits, draw, kfold
from islcv.core.tables.table import Rows, Table

TEN_FOLDS = kfold()


def cross_validate(
    models: Any,
    data: pd.DataFrame,
    splits: Any = TEN_FOLDS,
    *,
    target: str | None = None,
    loss: str | losses.Function | None = None,
    n_jobs: int | None = None,
    shortcut: bool = True,
) -> CrossValidation:
    """Estimate how well models predict rows that they were not fitted on.

    Parameters
    ----------
    models : one model, or a mapping from label to model, simplest first
        A model is a formula (least squares), a `glm`, or a scikit-learn estimator or pipeline.
    data : DataFrame
    splits : a splitter of ours or scikit-learn's, or an iterable of (train, test) row positions
        Drawn once and shared by all the models.
    target : str, optional
        The column that estimators predict from all the others.
    loss : str or function, optional
        "mse", "rmse", "mae", "error_rate", "log_loss", "1-auc", or a function
        ``(actual, predicted) -> float``; see also `on_probabilities`. Lower is better. The default
        is MSE for numbers and the error rate for classes.
    n_jobs : int, optional
        How many processes share the fits, through joblib.
    shortcut : bool
        False refits on every split. That is the definition; a shortcut gives the same numbers.

    Returns
    -------
    CrossValidation

    Examples
    --------
    >>> import islcv
    >>> models = islcv.polynomials("mpg", "horsepower", degrees=range(1, 11))
    >>> cv = cross_validate(models, islcv.load("Auto"), islcv.kfold(10, seed=0))
    >>> cv.best, cv.best_one_se
    (7, 2)
    """
    labelled, table = candidates(models), Table(data)
    problems = [bind(model, table, target) for model in labelled.values()]
    require_one_response(problems)
    response = problems[0].response
    chosen = losses.choose(loss, response)
    drawn = draw(splits, table, response.values)
    predicted = predict_held_out(problems, drawn, chosen.output, n_jobs=n_jobs, shortcut=shortcut)
    labels = pd.Index(list(labelled), name=labelled.axis, tupleize_cols=False)
    return CrossValidation(labels, problems, drawn, chosen, predicted)


def require_one_response(problems: Sequence[Problem]) -> None:
    """Errors can be compared only if they are errors in the same thing."""
    first = problems[0].response
    for other in (problem.response for problem in problems[1:]):
        if (other.classes is None) != (first.classes is None):
            raise ValueError(
                f"Some of these models predict {first.name} as a number and others as a class, so "
                "their errors cannot be compared. Cross-validate them separately."
            )
        if other.name != first.name and not np.array_equal(other.values, first.values):
            raise ValueError(
                f"These models predict different responses, {first.name} and {other.name}, so "
                "their errors are in different units. Give them one response; scikit-learn's "
                "TransformedTargetRegressor fits on one scale and predicts on another."
            )


def predict_held_out(
    problems: Sequence[Problem],
    splits: Splits,
    output: Output,
    *,
    n_jobs: int | None = None,
    shortcut: bool = True,
) -> list[np.ndarray]:
    """For each model, what it says about each entry of ``splits.held_out``."""
    classes = problems[0].response.classes
    several = classes is not None and len(classes) > 2 and output == "probability"
    shape = (len(splits.held_out), *(np.shape(classes) if several else ()))  # type: ignore[arg-type]
    size = len(problems) * int(np.prod(shape))
    limits.require_room(size, "The held-out predictions", "Use fewer models or repeats.")
    for problem in problems:
        problem.check(splits, output)

    predicted: dict[int, np.ndarray] = {}
    known = np.zeros((len(problems), len(splits)), dtype=bool)
    for model, values, trusted in dispatch.held_out(problems, splits, output) if shortcut else ():
        predicted[model], known[model] = values, trusted
    arrays = [predicted.get(model, np.empty(shape)) for model in range(len(problems))]
    if not known.all():
        pending = np.argwhere(~known)
        tasks = ((problems[model], *splits[split], output) for model, split in pending)
        for number, values in enumerate(parallel.run(refit, tasks, len(pending), n_jobs=n_jobs)):
            model, split = pending[number]
            arrays[model][splits.span(split)] = values
    return arrays


def refit(problem: Problem, train: Rows, test: Rows, output: Output) -> np.ndarray:
    """The definition of cross-validation: fit on the training rows, and predict the others."""
    return problem.fit(train).output(problem.table, test, output)
