"""Many contests among straight lines, to see how optimistic the winner's score is."""

import numpy as np
import pandas as pd

from islcv.core.arguments import check_seed, whole_number
from islcv.core.limits import require_room

FOLDS = 5
COUNTS = [1, 2, 5, 10, 20, 50, 100, 200]
SCORES = ["winner's CV", "nested CV", "true"]


class Contests:
    """Many data sets, in each of which the lines ``y ~ x1``, ``y ~ x2``, ... compete by 5-fold CV.

    Every column is standard normal. The predictors' correlations with ``y`` are 0, or if ``useful``
    are drawn evenly from 0 to 0.6. Folds are runs of rows, and nested CV's inner folds are the
    other four. All the fits come from sums over folds.

    Parameters
    ----------
    n : int
        The rows in each data set: a multiple of 5.
    useful : bool
    sets : int
        How many data sets.
    seed : int

    Examples
    --------
    >>> Contests(n=50).means().loc[200].round(1).tolist()
    [0.9, 1.3, 1.2]
    """

    def __init__(self, n: int, useful: bool = False, *, sets: int = 400, seed: int = 0) -> None:
        if whole_number("n", n, 2 * FOLDS) % FOLDS:
            raise ValueError(
                f"The {FOLDS} folds are equal, so n must be a multiple of {FOLDS}: {n=}."
            )
        check_seed(seed)
        size = (6 * FOLDS * whole_number("sets", sets, 1) + n) * COUNTS[-1]
        require_room(size, "The simulation", "Use a smaller n or fewer sets.")
        rng = np.random.default_rng(seed)
        self.rho = rng.uniform(0, 0.6 * useful, (sets, COUNTS[-1]))
        self.n, self.seed = n, seed
        # Of shape (sums, folds, sets, candidates).
        by_fold = np.stack([_sums(*self._draw(number)) for number in range(sets)], axis=2)
        total = by_fold.sum(axis=1, keepdims=True)
        self.outer = _error(_line(total - by_fold), by_fold)
        self.cv = self.outer.mean(axis=0)
        self.inner = np.empty_like(self.outer)
        for fold in range(FOLDS):
            others = np.delete(by_fold, fold, axis=1)
            trained = _line(total - by_fold[:, [fold]] - others)
            self.inner[fold] = _error(trained, others).mean(axis=0)
        intercept, slope = _line(total[:, 0])
        self.true = 1 - 2 * slope * self.rho + slope**2 + intercept**2

    def _draw(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        rng, rho = np.random.default_rng([self.seed, self.n, number]), self.rho[number]
        y = rng.standard_normal((self.n, 1))
        return rho * y + np.sqrt(1 - rho**2) * rng.standard_normal((self.n, len(rho))), y

    def data_set(self, number: int) -> pd.DataFrame:
        """One of the data sets, with the columns x1, x2, ... and y."""
        x, y = self._draw(number)
        return pd.DataFrame(x).rename(columns=lambda column: f"x{column + 1}").assign(y=y)

    def scores(self, count: int) -> pd.DataFrame:
        """For each data set, three errors of the winner among the first ``count`` candidates."""
        winner = self.cv[:, :count].argmin(axis=1, keepdims=True)
        choices = self.inner[..., :count].argmin(axis=2, keepdims=True)
        errors = [
            np.take_along_axis(self.cv, winner, axis=1),
            np.take_along_axis(self.outer, choices, axis=2).mean(axis=0),
            np.take_along_axis(self.true, winner, axis=1),
        ]
        return pd.DataFrame(np.hstack(errors), columns=SCORES)

    def means(self) -> pd.DataFrame:
        """The means of `scores`, with one row for each number of candidates."""
        index = pd.Index(COUNTS, name="candidates")
        return pd.DataFrame([self.scores(count).mean() for count in COUNTS], index)


def _sums(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each fold's means of x, y, x², xy and y², after a 1: all that a straight line needs."""
    x, y = x.reshape(FOLDS, -1, x.shape[1]), y.reshape(FOLDS, -1, 1)
    means = (term.mean(axis=1) for term in (x, y, x * x, x * y, y * y))
    return np.array(np.broadcast_arrays(1, *means))


def _line(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    x, y, xx, xy = sums[1:5] / sums[0]
    slope = (xy - x * y) / (xx - x * x)
    return y - slope * x, slope


def _error(line: tuple[np.ndarray, np.ndarray], means: np.ndarray) -> np.ndarray:
    (a, b), (_, x, y, xx, xy, yy) = line, means
    return yy + a * (a - 2 * y) + b * (b * xx + 2 * (a * x - xy))
