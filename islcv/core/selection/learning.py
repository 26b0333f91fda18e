"""Learning curves: how the error depends on the number of training rows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from islcv import parallel
from islcv.core import limits, losses
from islcv.core.arguments import check_seed, explaining_keywords
from islcv.core.crossval import TEN_FOLDS
from islcv.core.experiment import set_up
from islcv.core.messages import rows
from islcv.core.models.base import Problem
from islcv.core.results import CrossValidation
from islcv.core.splits import Splits
from islcv.core.tables.table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class LearningCurve:
    """The result of `learning_curve`. Each table has one row a size and one column a model.

    Attributes
    ----------
    error, se : DataFrame
        The held-out error and its standard error, as `cross_validate` defines them.
    training_error : DataFrame
        Each fit's loss on its own training rows, averaged over the splits.
    """

    error: pd.DataFrame
    se: pd.DataFrame
    training_error: pd.DataFrame
    loss_name: str

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw one model's held-out and training errors, or several models' held-out errors."""
        from islcv.core.drawing import curves

        if self.error.shape[1] == 1:
            return curves.error_curves(self._summary(), loss_name=self.loss_name, ax=ax)
        return curves.error_curves(self._summary(), loss_name=f"held-out {self.loss_name}", ax=ax)

    def _summary(self) -> pd.DataFrame:
        if self.error.shape[1] == 1:
            both = {"CV": self.error.iloc[:, 0], "training": self.training_error.iloc[:, 0]}
            return pd.DataFrame(both)
        axis = self.error.columns.name
        return self.error.rename(columns=lambda m: m if isinstance(m, str) else f"{axis} {m:.4g}")

    def __repr__(self) -> str:
        return self._summary().to_string(float_format="{:#.4g}".format)

    def _repr_html_(self) -> str:
        return self._summary().to_html(float_format="{:#.4g}".format, border=0)


@explaining_keywords
def learning_curve(
    models: Any,
    data: pd.DataFrame,
    splits: Any = TEN_FOLDS,
    *,
    sizes: Iterable[float] = (0.2, 0.4, 0.6, 0.8, 1.0),
    target: str | None = None,
    loss: str | losses.Function | None = None,
    seed: int | None = 0,
    n_jobs: int | None = None,
) -> LearningCurve:
    """Cross-validate on the same held-out rows again and again, with ever more rows to train on.

    Parameters
    ----------
    models, data, splits, target, loss, n_jobs
        As for `cross_validate`.
    sizes : sequence of ints or floats
        Numbers of training rows, or shares of the smallest training set.
    seed : int or None
        Decides the order in which training rows are added: that of scikit-learn's
        ``learning_curve(shuffle=True, random_state=seed)``. If ``splits`` names groups, they are
        added one group after another; if only strata, every size keeps their shares.

    Examples
    --------
    >>> import islcv
    >>> curve = learning_curve("mpg ~ weight", islcv.load("Auto"), sizes=[10, 300])
    >>> curve.error.index.tolist(), bool(curve.error.iloc[0, 0] > curve.error.iloc[1, 0])
    ([10, 300], True)
    """
    check_seed(seed)
    experiment = set_up(models, data, splits, target, loss)
    experiment.require_one_loss()
    problems, drawn, chosen = experiment.problems, experiment.splits, experiment.loss
    orders = _orders(splits, drawn, experiment.table, seed)
    counts = _counts(sizes, min(map(len, orders)))
    cut = [replace(drawn, trains=[o[:n] for o in orders], trains_on_the_rest=False) for n in counts]
    replace(experiment, splits=cut[0]).check()  # The larger training sets contain the smallest.

    shape = len(cut), len(problems), len(drawn)
    limits.require_room(
        len(cut) * len(problems) * len(drawn.held_out), "The predictions", "Use fewer sizes."
    )
    tasks = (
        (problems[model], *cut[size][split], chosen) for size, model, split in np.ndindex(shape)
    )
    training, held_out = np.empty(shape), np.empty(shape, dtype=object)
    for task, found in enumerate(parallel.run(_fit, tasks, training.size, n_jobs=n_jobs)):
        at = np.unravel_index(task, shape)
        training[at], held_out[at] = found

    labels = experiment.labels
    said = (np.array([np.concatenate(parts) for parts in by_model]) for by_model in held_out)
    results = [CrossValidation(experiment, {chosen.output: values}) for values in said]
    index = pd.Index(counts, name="training rows")
    tables = [cv.error for cv in results], [cv.se for cv in results], training.mean(axis=2)
    error, se, training_error = (pd.DataFrame(np.array(t), index, labels) for t in tables)
    return LearningCurve(error, se, training_error, chosen.name)


def _fit(
    problem: Problem, train: np.ndarray, test: np.ndarray, loss: losses.Loss
) -> tuple[float, np.ndarray]:
    """One fit's training error, and what it says about the held-out rows."""
    try:
        said = problem.fit(train).output(problem.table, np.append(train, test), loss.output)
    except ValueError as error:
        raise ValueError(f"With {rows(len(train))} to train on (see sizes=): {error}") from error
    on_training_rows, on_test_rows = np.split(said, [len(train)])
    return loss(problem.response.values[train], on_training_rows), on_test_rows.copy()


def _orders(splitter: Any, drawn: Splits, table: Table, seed: int | None) -> list[np.ndarray]:
    """Each split's training rows, in the order in which they are added."""
    limits.require_room(len(drawn) * table.n, "These training sets", "Use fewer splits.")
    rng = np.random.RandomState(seed)
    orders = [rng.permutation(train) for train, _ in drawn]
    if (groups := drawn.group_codes) is not None:
        turns = (rng.permutation(groups.max() + 1)[groups[order]] for order in orders)
    elif (column := getattr(splitter, "stratify", None)) is not None:
        codes = table.labels(column).codes
        turns = (_in_proportion(codes[order]) for order in orders)
    else:
        return orders
    return [o[np.argsort(turn, kind="stable")] for o, turn in zip(orders, turns, strict=True)]


def _in_proportion(classes: np.ndarray) -> np.ndarray:
    """How far through its class each row stands, so that every class starts at once."""
    return pd.Series(classes).groupby(classes).cumcount().to_numpy() / np.bincount(classes)[classes]


def _counts(sizes: Any, most: int) -> list[int]:
    if isinstance(sizes, str) or not np.iterable(sizes) or not len(sizes := list(sizes)):
        raise ValueError(f"sizes={sizes!r} is not a list of sizes. Try sizes=[0.25, 0.5, 1.0].")
    shares = not all(isinstance(size, Integral) for size in sizes)
    if shares and all(isinstance(size, Real) and float(size) > 1 for size in sizes):
        sizes, shares = [round(size) for size in sizes], False  # as np.linspace gives them
    for size in sizes:
        if not (isinstance(size, Real) and 1 <= float(size) * (most if shares else 1) <= most):
            raise ValueError(
                f"sizes holds {size}, but the smallest training set has {rows(most)}. Give whole "
                f"numbers from 1 to {most}, or shares of it up to 1.0, and not a mixture."
            )
    return sorted({int(size * most if shares else size) for size in sizes})
