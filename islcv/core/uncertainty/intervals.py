"""How sure a cross-validation error is: intervals for one model, and a test between two."""

from dataclasses import replace
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core import limits, losses
from islcv.core.arguments import explaining_keywords, tail_share
from islcv.core.crossval import TEN_FOLDS, held_out
from islcv.core.experiment import Experiment, set_up
from islcv.core.messages import listed
from islcv.core.results import CrossValidation
from islcv.core.splits import Splits, kfold

# On Auto, the seed moves the nested width by up to 60% with 50 repeats, and 30% with 500.
MANY_REPEATS = kfold(10, repeats=500)


class Interval(NamedTuple):
    """An estimate of a model's error on new rows, and the ends of a confidence interval for it."""

    estimate: float
    low: float
    high: float


class Comparison(NamedTuple):
    """One model's error less another's, with an interval, a t statistic and a two-sided p-value."""

    difference: float
    low: float
    high: float
    t: float
    p: float


@explaining_keywords
def naive_interval(
    model: Any,
    data: pd.DataFrame,
    splits: Any = TEN_FOLDS,
    *,
    level: float = 0.95,
    target: str | None = None,
    loss: str | None = None,
    n_jobs: int | None = None,
) -> Interval:
    """The usual interval, which treats the held-out rows' losses as independent.

    They are not, so it is too narrow unless there are many rows for each thing that the model
    learns. `nested_interval` allows for that. Both are too narrow when a few rows give much of
    the total loss.

    Parameters
    ----------
    model, data, splits, target, loss, n_jobs
        As for `cross_validate`, with one model and a loss that each row has by itself.
        Repeats steady the interval, and do not narrow it.
    level : float
        The share of data sets in which the interval is meant to hold the true error.

    Examples
    --------
    >>> import islcv
    >>> interval = naive_interval("mpg ~ poly(horsepower, 2)", islcv.load("Auto"))
    >>> [round(value, 1) for value in interval]
    [19.2, 15.7, 22.6]
    """
    tail = tail_share(level)
    experiment = _prepare(model, data, splits, target, loss)
    drawn, chosen = experiment.splits, experiment.loss
    by_row = _row_losses(experiment, n_jobs)
    se = by_row.std(ddof=1) / np.sqrt(len(by_row) / drawn.repeats)
    return _interval(by_row.mean(), se, tail, chosen)


@explaining_keywords
def nested_interval(
    model: Any,
    data: pd.DataFrame,
    splits: Any = MANY_REPEATS,
    *,
    level: float = 0.95,
    target: str | None = None,
    loss: str | None = None,
    n_jobs: int | None = None,
) -> Interval:
    """Bates, Hastie and Tibshirani's interval for the error of the model fitted to all the rows.

    It cross-validates within every training set, sees how far that misses the fold held out, and
    widens the naive interval to match. It also removes the bias of training on fewer rows.
    A repeat of K folds takes K(K + 1)/2 fits, or a shortcut.

    Parameters
    ----------
    model, data, level, target, loss, n_jobs
        As for `naive_interval`.
    splits : repeated K-fold splits
        At least three folds. The width is itself an estimate, which more repeats make steadier.
        The default is 500 repeats of 10 folds. Pass fewer for a slow model or a very long table.

    Examples
    --------
    >>> import islcv
    >>> interval = nested_interval("mpg ~ poly(horsepower, 2)", islcv.load("Auto"))
    >>> [round(value, 1) for value in interval]
    [19.3, 15.4, 23.1]
    """
    tail = tail_share(level)
    experiment = _prepare(model, data, splits, target, loss)
    drawn, chosen = experiment.splits, experiment.loss
    _require_folds(drawn)
    n, k = drawn.n, drawn.folds
    by_row = _row_losses(experiment, n_jobs)
    outer, outer_square = (np.bincount(drawn.owners, by_row**i) / drawn.sizes for i in (1, 2))
    inner, inner_square = _inner_moments(experiment, n_jobs)

    # How far inner CV misses the outer fold, less what that fold's own noise accounts for.
    noise = (outer_square - outer**2) / (drawn.sizes - 1)
    squared_miss = np.mean((inner - outer) ** 2 - noise)
    weights = n - drawn.sizes
    inner_error = np.average(inner, weights=weights)
    variance = max(np.average(inner_square, weights=weights) - inner_error**2, 0)
    # Inner CV had (K - 1)/K of the rows. The result lies between the naive SE and one fold's.
    se = np.sqrt(np.clip(squared_miss * (k - 1) / k, variance / n, variance * k / n))
    bias = (inner_error - by_row.mean()) * (1 + ((k - 2) / k) ** 1.5)
    return _interval(inner_error - bias, se, tail, chosen)


def compare(cv: CrossValidation, first: Any, second: Any, *, level: float = 0.95) -> Comparison:
    """Test whether two models' errors differ, by Nadeau and Bengio's corrected t-test.

    The errors are paired split by split. Splits share rows, so the variance of their mean
    difference is multiplied by 1 + splits × held-out rows / training rows.

    Parameters
    ----------
    cv : the result of `cross_validate`
        Best from repeated K-fold splits, or repeated holdouts.
    first, second : labels of two of its models
        Choose them before seeing the errors. A positive difference favours ``second``.
    level : float
        The confidence level of the interval for the difference.

    Examples
    --------
    >>> import islcv
    >>> models = islcv.polynomials("mpg", "horsepower", degrees=[1, 2])
    >>> cv = islcv.cross_validate(models, islcv.load("Auto"), islcv.kfold(10, repeats=10))
    >>> [round(value, 1) for value in compare(cv, 1, 2)]
    [5.0, 2.8, 7.1, 4.6, 0.0]
    """
    from scipy.special import stdtr, stdtrit

    tail, differences = tail_share(level), _paired_differences(cv, first, second)
    splits, count = cv.splits, len(differences)
    tested, training = splits.sizes.mean(), splits.training_sizes.mean()
    se = np.sqrt((1 / count + tested / training) * differences.var(ddof=1))
    mean, margin = differences.mean(), -stdtrit(count - 1, tail) * se
    with np.errstate(divide="ignore"):
        t = mean / se if mean else 0.0
    p = 2 * stdtr(count - 1, -abs(t))
    return Comparison(*map(float, (mean, mean - margin, mean + margin, t, p)))


def _paired_differences(cv: CrossValidation, first: Any, second: Any) -> np.ndarray:
    if not isinstance(cv, CrossValidation):
        raise ValueError(
            f"compare takes the result of cross_validate, not a {type(cv).__name__}, and then two "
            "of its labels: compare(cross_validate({'a': ..., 'b': ...}, data), 'a', 'b')."
        )
    labels = cv.error.index.tolist()
    for label in (first, second):
        if label not in labels:
            raise ValueError(f"No model has the label {label!r}. Choose from {listed(labels, 12)}.")
    if len(cv.splits) < 2:
        raise ValueError("One split gives one difference, and no spread. Use kfold(repeats=10).")
    if cv.loss_name == "RMSE" and cv.splits.sizes.max() == 1:
        raise ValueError("The RMSE of a single row is its absolute error. Use loss='mse'.")
    one, other = (cv._comparable[..., labels.index(label)].ravel() for label in (first, second))
    # Two spellings of one model differ by rounding error, which a t-test could call significant.
    return np.where(np.isclose(one, other, rtol=1e-9, atol=0), 0, one - other)


def _prepare(
    model: Any, data: pd.DataFrame, splits: Any, target: str | None, loss: str | None
) -> Experiment:
    experiment = set_up({"model": model}, data, splits, target, loss)
    experiment.require_one_loss()
    losses.require_per_row(experiment.loss)
    if experiment.splits.groups is not None or not experiment.splits.trains_on_the_rest:
        raise ValueError(
            "These intervals need independent rows, and splits that train on all the rows not held "
            "out. For groups or times, use cross_validate and look at its .fold_errors."
        )
    return experiment


def _require_folds(splits: Splits) -> None:
    n = splits.n
    ends = splits.bounds[:: splits.folds]
    if splits.folds < 3 or splits.sizes.min() < 2 or (np.diff(ends) != n).any():
        raise ValueError(
            "The nested interval needs the rows divided into three or more folds, of two or more "
            f"rows each. Use kfold(k, repeats=500), with k from 3 to half of the {n:,} rows."
        )
    what = f"The pairs of {splits.folds:,} folds"
    limits.require_room(n * (splits.folds - 1), what, "Use fewer folds.")


def _row_losses(experiment: Experiment, n_jobs: int | None) -> np.ndarray:
    """The loss of each entry of ``splits.held_out``."""
    (said,) = held_out(experiment, n_jobs=n_jobs)[experiment.loss.output]
    actual = experiment.response.values[experiment.splits.held_out]
    return losses.require_per_row(experiment.loss)(actual, said)


def _inner_moments(experiment: Experiment, n_jobs: int | None) -> np.ndarray:
    """For each split, the mean loss and mean squared loss of CV within its training rows.

    The fit without folds i and j serves twice: it scores j within split i, and i within split j.
    """
    splits = experiment.splits
    n, k = splits.n, splits.folds
    sums = np.zeros((2, len(splits)))
    pairs = np.transpose(np.triu_indices(k, 1))
    blocks = list(limits.blocks(splits.repeats, n * (k - 1)))
    for repeats in parallel.progress(blocks, len(blocks), "Nesting"):
        folds = (k * np.arange(splits.repeats)[repeats, None, None] + pairs).reshape(-1, 2)
        sizes = splits.sizes[folds].ravel()
        bounds = np.append(0, np.cumsum(sizes))
        shifts = np.repeat(splits.bounds[folds].ravel() - bounds[:-1], sizes)
        two_folds_out = Splits(n, splits.held_out[shifts + np.arange(bounds[-1])], bounds[::2])
        by_row = _row_losses(replace(experiment, splits=two_folds_out), n_jobs)
        partners = np.repeat(folds[:, ::-1], sizes)
        sums += [np.bincount(partners, by_row**i, len(splits)) for i in (1, 2)]
    return sums / (n - splits.sizes)


def _interval(estimate: float, se: float, tail: float, loss: losses.Loss) -> Interval:
    if not se > 0 or not np.isfinite(se):
        raise ValueError(
            f"The held-out rows' {loss.name} does not vary, or is not finite, so it gives no "
            "interval. Hold out more rows. No mistakes in n rows suggests a rate below about 3/n."
        )
    margin = -NormalDist().inv_cdf(tail) * se
    highest = 1 if loss is losses.FOR_CLASSES["error_rate"] else None
    values = np.clip([estimate, estimate - margin, estimate + margin], 0, highest)
    return Interval(*(np.sqrt(values) if loss.root else values).tolist())
