"""Orthogonal polynomials that keep their digits at any degree, by Arnoldi's method.

Each polynomial is the last one times ``x``, less its projection on all the earlier ones. But for
rounding only the last two projections are not zero, and they give the polynomials at new values.
"""

import numpy as np

MANY_ROWS = 5_000
BINS = 1024


class Polynomials:
    """The polynomials of degrees 0 to ``degree`` that are orthonormal over weighted points."""

    def __init__(self, points: np.ndarray, counts: np.ndarray, degree: int) -> None:
        weights = counts / counts.sum()
        self.centre = weights @ points
        self.spread = np.abs(points - self.centre).max() or 1.0
        self.points: np.ndarray | None = points
        self.at_points = np.ones((degree + 1, len(points)))
        self.steps: list[np.ndarray] = []
        x = (points - self.centre) / self.spread
        for k in range(1, degree + 1):
            earlier, values = self.at_points[:k], x * self.at_points[k - 1]
            projection = np.zeros(k)
            for _ in range(2):  # The second pass removes what rounding left of the first.
                part = earlier @ (weights * values)
                values -= part @ earlier
                projection += part
            size = np.sqrt(weights @ values**2)
            if size < 1e-12:
                break  # There are too few points, or some differ only by rounding.
            self.at_points[k] = values / size
            self.steps.append(np.append(-projection[-2:], 1) / size)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """Evaluate them, one row a degree."""
        if self.points is None:
            return self.replay(x)
        # At an isolated point the recurrence magnifies rounding, so known points are looked up.
        nearest = np.searchsorted(self.points[:-1], x)
        values, new = self.at_points.take(nearest, axis=1), self.points[nearest] != x
        if new.any():
            values[:, new] = self.replay(x[new])
        return values

    def replay(self, x: np.ndarray) -> np.ndarray:
        """Evaluate them by the recorded recurrence."""
        x = (x - self.centre) / self.spread
        values = np.empty((len(self.steps) + 1, len(x)))
        values[0] = 1
        for k, step in enumerate(self.steps, start=1):
            np.multiply(x, values[k - 1], out=values[k])
            values[k] = step @ values[k + 1 - len(step) : k + 1]
        return values


def learn(x: np.ndarray, degree: int, name: str, *, span_only: bool) -> Polynomials:
    """The orthogonal polynomials of the training values ``x``.

    With ``span_only``, any well-conditioned polynomials will do. For many rows, those of a
    histogram are far cheaper to find.
    """
    if span_only and len(x) > MANY_ROWS and (rough := _of_histogram(x, degree)):
        return rough
    points, counts = np.unique(x, return_counts=True)
    exact = Polynomials(points, counts, min(degree, len(points) - 1))
    if len(exact.steps) < degree:
        raise ValueError(
            f"A polynomial of degree {degree} needs {degree + 1} distinct values of {name}, but "
            f"the training rows have {len(exact.steps) + 1}. Use a lower degree."
        )
    return exact


def _of_histogram(x: np.ndarray, degree: int) -> Polynomials | None:
    low, high = x.min(), x.max()
    width = (high - low) / BINS or 1.0
    counts = np.bincount(((x - low) / width).astype(np.intp))
    occupied = np.flatnonzero(counts)
    points = low + (occupied + 0.5) * width
    rough = Polynomials(points, counts[occupied], degree)
    if len(points) < 4 * degree or len(rough.steps) < degree:
        return None
    rough.points = None
    return rough if np.abs(rough(points) - rough.at_points).max() < 1e-9 else None
