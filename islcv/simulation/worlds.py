"""Many fresh data sets, cross-validated at once, to see how the estimate itself behaves."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import pandas as pd

from islcv.core.arguments import check_seed, whole_number
from islcv.core.limits import require_room
from islcv.core.splits import Splits, draw


class World(ABC):
    """Data sets of ``n`` independent rows, and a learner whose true error on them is known.

    All the data sets are split at the same row positions. Their rows are in random order, so
    that is as good as shuffling each one.
    """

    def __init__(self, n: int, columns: int, sets: int, seed: int) -> None:
        self.n, self.sets = whole_number("n", n, 2), whole_number("sets", sets, 2)
        check_seed(seed)
        size = self.sets * max(self.n, columns) * columns
        require_room(size, "The simulation", "Use a smaller n or fewer sets.")

    @abstractmethod
    def data_set(self, number: int) -> pd.DataFrame:
        """One of the data sets, counted from 0. The response is ``y``."""

    @abstractmethod
    def true_error(self, rows: int) -> float:
        """The test error of a fit to this many rows, averaged over all possible training sets."""

    @abstractmethod
    def _held_out_errors(self, splits: Splits) -> np.ndarray:
        """Of shape (data sets, splits)."""

    def fold_errors(self, splits: Any) -> pd.DataFrame:
        """The held-out error of each split: one row a data set, one column a split."""
        errors = pd.DataFrame(self._held_out_errors(self._draw(splits)))
        return errors.rename_axis(index="data set", columns="split")

    def estimates(self, splits: Any) -> pd.Series:
        """Each data set's error over its pooled held-out rows, as `cross_validate` gives it."""
        drawn = self._draw(splits)
        pooled = np.average(self._held_out_errors(drawn), axis=1, weights=drawn.sizes)
        return pd.Series(pooled).rename_axis("data set")

    def _draw(self, splits: Any) -> Splits:
        drawn = draw(splits, pd.DataFrame({"row": range(self.n)}))
        require_room(self.sets * len(drawn), "The fold errors", "Use fewer splits or sets.")
        return drawn

    def _position(self, number: int) -> int:
        return whole_number("number", number, 0, self.sets - 1)


class LinearWorld(World):
    """Least squares, with an intercept, where ``y`` is the sum of the predictors plus noise.

    The predictors and the noise are independent and standard normal. The error is the MSE.

    Parameters
    ----------
    n, predictors : int
        The size of each data set.
    sets : int
        How many data sets.
    seed : int

    Examples
    --------
    >>> import islcv
    >>> world = LinearWorld(n=40, predictors=10, sets=500)
    >>> print(f"{world.true_error(40):.1f} {world.estimates(islcv.loo()).mean():.1f}")
    1.4 1.4
    """

    def __init__(self, n: int, predictors: int, *, sets: int = 2000, seed: int = 0) -> None:
        self.predictors = whole_number("predictors", predictors, 1)
        super().__init__(n, predictors + 1, sets, seed)
        x = np.random.default_rng(seed).standard_normal((sets, n, predictors + 1))
        # The first column serves as the noise, and then makes way for the intercept.
        self._rows = np.concatenate([x, x.sum(axis=2, keepdims=True)], axis=2)
        self._rows[..., 0] = 1
        self._x, self._y = self._rows[..., :-1], self._rows[..., -1:]
        self._sums = self._rows.mT @ self._rows  # of squares and products: all that a fit needs

    def data_set(self, number: int) -> pd.DataFrame:
        number = self._position(number)
        names = [f"x{column + 1}" for column in range(self.predictors)]
        return pd.DataFrame(self._x[number, :, 1:], columns=names).assign(y=self._y[number, :, 0])

    def true_error(self, rows: int) -> float:
        self._require_rows(whole_number("rows", rows, 1))
        # Exact for normal predictors, from the mean of an inverse Wishart matrix.
        return (1 + 1 / rows) * (rows - 2) / (rows - self.predictors - 2)

    def _require_rows(self, rows: int) -> None:
        if rows < self.predictors + 3:
            raise ValueError(
                f"Least squares on {self.predictors} predictors has no finite mean error unless it "
                f"trains on {self.predictors + 3} rows or more, but here it would train on {rows}. "
                "Use more rows, more folds or fewer predictors."
            )

    def _held_out_errors(self, splits: Splits) -> np.ndarray:
        self._require_rows(min(len(train) for train, _ in splits))
        if splits.trains_on_the_rest and splits.sizes.max() == 1:
            return self._leave_one_out()[:, splits.held_out]
        errors = []
        for train, test in splits:
            held_out = self._rows.take(test, axis=1)
            if splits.trains_on_the_rest and len(test) < len(train):
                sums = self._sums - held_out.mT @ held_out
            else:
                training = self._rows.take(train, axis=1)
                sums = training.mT @ training
            coefficients = np.linalg.solve(sums[:, :-1, :-1], sums[:, :-1, -1:])
            misses = held_out[..., -1:] - held_out[..., :-1] @ coefficients
            errors.append(np.mean(misses**2, axis=(1, 2)))
        return np.transpose(errors)

    def _leave_one_out(self) -> np.ndarray:
        x, y = self._x, self._y
        weights = x @ np.linalg.inv(self._sums[:, :-1, :-1])
        residuals = (y - weights @ self._sums[:, :-1, -1:])[..., 0]
        return (residuals / (1 - np.vecdot(weights, x))) ** 2


class CoinWorld(World):
    """A learner that jumps: of many rules, it keeps the one with the fewest training mistakes.

    The response and every rule's guess are fair coin flips, so the true error, which is the share
    of wrong guesses, is always 0.5. A tie goes to the first rule.

    Parameters
    ----------
    n, rules : int
        The size of each data set: a rule is a column of guesses.
    sets : int
        How many data sets.
    seed : int

    Examples
    --------
    >>> import islcv
    >>> print(f"{CoinWorld(n=40, rules=50, sets=500).estimates(islcv.kfold(5)).mean():.1f}")
    0.5
    """

    def __init__(self, n: int, rules: int, *, sets: int = 2000, seed: int = 0) -> None:
        self.rules = whole_number("rules", rules, 1)
        super().__init__(n, rules + 1, sets, seed)
        flips = np.random.default_rng(seed).integers(2, size=(n, sets, rules + 1), dtype=np.int8)
        self._guesses, self._y = flips[..., 1:], flips[..., :1]

    def data_set(self, number: int) -> pd.DataFrame:
        number = self._position(number)
        names = [f"rule{column + 1}" for column in range(self.rules)]
        table = pd.DataFrame(self._guesses[:, number], columns=names)
        return table.assign(y=self._y[:, number, 0]).astype(int)

    def true_error(self, rows: int) -> float:
        whole_number("rows", rows, 1)
        return 0.5

    def _held_out_errors(self, splits: Splits) -> np.ndarray:
        wrong = self._guesses != self._y
        total = wrong.sum(axis=0, dtype=np.int32)
        errors = np.empty((self.sets, len(splits)))
        for split, (train, test) in enumerate(splits):
            held_out = wrong[test].sum(axis=0, dtype=np.int32)
            training = total - held_out if splits.trains_on_the_rest else wrong[train].sum(axis=0)
            errors[:, split] = held_out[np.arange(self.sets), training.argmin(axis=1)] / len(test)
        return errors
