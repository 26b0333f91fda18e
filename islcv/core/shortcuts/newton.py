"""Logistic and Poisson fits for many splits at once, by Newton steps from the fit to all rows.

Each split keeps the Hessian that it has at the start, and steps until its own gradient vanishes.
One step would be an approximation; converged, the answer is the refit's.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from islcv import parallel
from islcv.core import limits
from islcv.core.shortcuts.least_squares import MOST_MAGNIFICATION, batches, inverse_factors
from islcv.core.splits import Splits

MOST_STEPS = 40
TOLERANCE = 1e-8  # the most that a last step may change any row's linear predictor


class Canonical(NamedTuple):
    """A family under its canonical link, where the gradient is ``X'(y - mean)``."""

    mean: Callable[[np.ndarray], np.ndarray]  # overwrites the linear predictor
    slope: Callable[[np.ndarray], np.ndarray]  # the mean's first derivative, given the mean
    bend: Callable[[np.ndarray], np.ndarray]  # and its second


def _logistic(linear: np.ndarray) -> np.ndarray:
    odds_against = np.exp(np.negative(linear, out=linear), out=linear)
    return np.reciprocal(np.add(odds_against, 1, out=linear), out=linear)


FAMILIES = {
    ("Binomial", "Logit"): Canonical(
        _logistic, lambda p: p * (1 - p), lambda p: p * (1 - p) * (1 - 2 * p)
    ),
    ("Poisson", "Log"): Canonical(lambda linear: np.exp(linear, out=linear), np.copy, np.copy),
}


@np.errstate(all="ignore")
def maximum(
    columns: np.ndarray, y: np.ndarray, guess: np.ndarray, family: Canonical
) -> np.ndarray | None:
    """The fit to all the rows, a block at a time. None if it runs away, as under separation."""
    for _ in range(MOST_STEPS // 2):
        gradient, hessian = np.zeros(len(guess)), np.zeros((len(guess),) * 2)
        for block in limits.blocks(len(y), len(guess), least=1024):
            x = columns[:, block]
            mean = family.mean(guess @ x)
            gradient += x @ (y[block] - mean)
            hessian += (x * family.slope(mean)) @ x.T
        if not np.isfinite(hessian).all():
            return None
        least, most = np.linalg.eigvalsh(hessian)[[0, -1]]
        if least * MOST_MAGNIFICATION**2 <= most:
            return None
        step = np.linalg.solve(hessian, gradient)
        guess = guess + step
        if np.abs(step @ columns).max() < TOLERANCE:
            return guess
    return None


class Likelihood:
    """The log likelihood of all the rows, near its maximum, in a basis where its Hessian is -I."""

    def __init__(
        self, columns: np.ndarray, y: np.ndarray, start: np.ndarray, family: Canonical
    ) -> None:
        self.y, self.family, self.linear = y, family, start @ columns
        self.mean = family.mean(self.linear.copy())
        self.weights = family.slope(self.mean)
        self.whitener = inverse_factors(((columns * self.weights) @ columns.T)[None])[0]
        self.x = self.whitener @ columns
        self._with_start = np.vstack([self.x, self.linear])
        self._target, self._first = self.x @ y, self.x @ (y - self.mean)
        squares = np.square(self.x).sum(axis=0)
        self._longest = np.sqrt(squares.max())
        self.tolerance = TOLERANCE / self._longest  # the same, as a length of step
        self._fourth = np.linalg.norm((self.x * (self.weights * squares)) @ self.x.T, 2)

    def gradients(self, moves: np.ndarray) -> np.ndarray:
        """The gradient after each move from the start.

        Leaving out one of many rows moves the fit so little that a Taylor series is provably within
        the tolerance. It needs no pass over the rows, so the time stays in step with their number.
        """
        lengths, width = np.linalg.norm(moves, axis=1), len(self.x)
        remainder = self._fourth * lengths**3 * np.exp(self._longest * lengths) / 6
        near = remainder < self.tolerance if width**2 < len(self.y) else lengths == 0
        gradients = self._first - moves
        if (moved := near & (lengths > 0)).any():
            pairs = (moves[moved, :, None] * moves[moved, None]).reshape(-1, width**2)
            gradients[moved] -= pairs @ self._third / 2
        far = np.flatnonzero(~near)
        steps = np.column_stack([moves[far], np.ones(len(far))])
        for block in limits.blocks(len(far), len(self.y), least=4):
            means = self.family.mean(steps[block] @ self._with_start)
            gradients[far[block]] = self._target - means @ self.x.T
        return gradients

    @cached_property
    def _third(self) -> np.ndarray:
        bent = self.x * self.family.bend(self.mean)
        return np.vstack([(bent * column) @ self.x.T for column in self.x])


def folds(
    columns: np.ndarray, y: np.ndarray, start: np.ndarray, family: Canonical, splits: Splits
) -> tuple[np.ndarray, np.ndarray]:
    """Each split's coefficients, and whether they converged."""
    likelihood = Likelihood(columns, y, start, family)
    moves, converged = np.zeros((len(splits), len(start))), np.zeros(len(splits), dtype=bool)
    work = list(batches(splits, len(start)))
    for batch, places in parallel.progress(work, len(work), "Fitting"):
        with np.errstate(all="ignore"):  # A split that diverges is refitted.
            moves[batch], converged[batch] = _climb(likelihood, splits.held_out[places])
    return start + np.where(converged[:, None], moves, 0) @ likelihood.whitener, converged


def _climb(likelihood: Likelihood, tests: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Step a batch of splits, whose held-out rows are ``tests``, until each has settled."""
    x = likelihood.x.take(tests, axis=1).swapaxes(0, 1)
    y, linear = likelihood.y[tests], likelihood.linear[tests]
    inverse = inverse_factors(np.eye(x.shape[1]) - (x * likelihood.weights[tests][:, None]) @ x.mT)
    covariance = inverse.mT @ inverse
    settled, moves = np.zeros(len(tests), dtype=bool), np.zeros(x.shape[:2])
    active = np.flatnonzero(np.trace(covariance, axis1=1, axis2=2) < MOST_MAGNIFICATION)
    for _ in range(MOST_STEPS):
        held_out, moved = x[active], moves[active]
        means = likelihood.family.mean(linear[active] + (moved[:, None] @ held_out)[:, 0])
        # The training rows' gradient is that of all the rows, less the held-out rows' part.
        gradients = (
            likelihood.gradients(moved)[..., None] - held_out @ (y[active] - means)[..., None]
        )
        steps = (covariance[active] @ gradients)[..., 0]
        moves[active] += steps
        settled[active] = np.linalg.norm(steps, axis=1) < likelihood.tolerance
        active = active[~settled[active]]
        if not len(active):
            break
    return moves, settled
