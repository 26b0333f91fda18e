"""Known curves, noisy rows drawn from them, and polynomials fitted to those rows."""

from collections.abc import Callable, Iterable
from numbers import Real

import numpy as np
import pandas as pd
from numpy.polynomial.legendre import legvander
from numpy.typing import ArrayLike

from islcv.core.arguments import check_seed, whole_number
from islcv.core.limits import require_room

NOISE = 1.0
HIGHEST_DEGREE = 25
TRUTHS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "nearly straight": lambda x: 2 + 6 * x + 0.3 * np.sin(np.pi * x),
    "curved": lambda x: 3 + 4 * x + 2.5 * np.sin(2 * np.pi * x),
    "wiggly": lambda x: 4 + 2 * x + 2.5 * np.sin(4 * np.pi * x),
}
# Lessons loop over thousands of small tables, and making their headings takes longer than a fit.
_COLUMNS, _ERRORS = pd.Index(["x", "y"]), pd.Index(["training", "test"])


def true_curve(truth: str, x: ArrayLike) -> np.ndarray:
    """The mean of ``y`` at each ``x`` from 0 to 1: "nearly straight", "curved" or "wiggly".

    Examples
    --------
    >>> true_curve("curved", [0, 0.25])
    array([3. , 6.5])
    """
    if truth not in TRUTHS:
        raise ValueError(f"There is no truth called {truth!r}. Choose from {list(TRUTHS)}.")
    return TRUTHS[truth](np.asarray(x, dtype=float))


def draw(truth: str, n: int, *, noise: float = NOISE, seed: int = 0) -> pd.DataFrame:
    """Draw ``n`` rows: ``x`` uniform on 0 to 1, and ``y`` the truth plus noise with SD ``noise``.

    Examples
    --------
    >>> draw("curved", 30, seed=1).shape
    (30, 2)
    """
    require_room(whole_number("n", n, 1), "That many rows", "Use a smaller n.")
    check_noise(noise)
    check_seed(seed)
    rng = np.random.default_rng(seed)
    x = rng.random(n)
    y = true_curve(truth, x) + noise * rng.standard_normal(n)
    return pd.DataFrame(np.array([x, y]).T, columns=_COLUMNS.copy(deep=True), copy=False)


def polynomial_fits(train: pd.DataFrame, x: ArrayLike, degrees: Iterable[int]) -> pd.DataFrame:
    """Fit a polynomial of each degree to ``train``, and predict at ``x``: one column a degree.

    Examples
    --------
    >>> parabola = pd.DataFrame({"x": [0, 0.5, 1], "y": [0, 1, 4]})
    >>> polynomial_fits(parabola, [0.25], degrees=[1, 2]).round(2).to_numpy()
    array([[0.67, 0.25]])
    """
    _check_rows("train", train)
    x, seen = np.array(x, dtype=float, ndmin=1), train["x"].to_numpy()
    degrees = check_degrees(degrees, len(np.unique(seen)))
    predicted = _predictions(seen, train["y"].to_numpy(), x, degrees)
    return pd.DataFrame(predicted, index=x, columns=pd.Index(degrees, name="degree"))


def polynomial_errors(
    train: pd.DataFrame, test: pd.DataFrame, degrees: Iterable[int]
) -> pd.DataFrame:
    """The training MSE and the test MSE of a polynomial of each degree: one row a degree.

    Examples
    --------
    >>> train, test = draw("curved", 30, seed=1), draw("curved", 1000, seed=2)
    >>> list(polynomial_errors(train, test, degrees=[1, 3]))
    ['training', 'test']
    """
    _check_rows("train", train)
    _check_rows("test", test)
    x, y = (np.concatenate([rows[name].to_numpy(float) for rows in (train, test)]) for name in "xy")
    n = len(train)
    degrees = check_degrees(degrees, len(np.unique(x[:n])))
    squares = (y[:, None] - _predictions(x[:n], y[:n], x, degrees)) ** 2
    errors = np.column_stack([squares[:n].mean(axis=0), squares[n:].mean(axis=0)])
    return pd.DataFrame(errors, pd.Index(np.array(degrees), name="degree"), _ERRORS.copy(deep=True))


def _predictions(x: np.ndarray, y: np.ndarray, new: np.ndarray, degrees: list[int]) -> np.ndarray:
    # In an orthonormal basis each degree adds one term to the fit before it, so one QR serves all.
    columns = legendre(np.concatenate([x, new]), max(degrees))
    q, r = np.linalg.qr(columns[: len(x)])
    terms = columns[len(x) :] @ np.linalg.inv(r) * (q.T @ y)
    return terms.cumsum(axis=1)[:, degrees]


def legendre(x: np.ndarray, degree: int) -> np.ndarray:
    """One column for each degree up to ``degree``, well conditioned for ``x`` from 0 to 1."""
    return legvander(2 * x - 1, degree)


def check_degrees(degrees: Iterable[int], distinct: int) -> list[int]:
    """The degrees as a list, if ``distinct`` values of x can determine each of them."""
    listed = list(degrees) if isinstance(degrees, Iterable) else []
    if not listed:
        raise ValueError(f"degrees must list one or more, such as [1, 3], but {degrees=}.")
    listed = [whole_number("degree", degree, 0, HIGHEST_DEGREE) for degree in listed]
    if max(listed) >= distinct:
        raise ValueError(
            f"With {distinct} distinct values of x, choose degrees from 0 to {distinct - 1}, "
            f"not {listed}."
        )
    return listed


def _check_rows(name: str, rows: pd.DataFrame) -> None:
    if not isinstance(rows, pd.DataFrame) or "x" not in rows or "y" not in rows:
        raise ValueError(
            f"{name} must be a table with the columns x and y, as simulation.draw gives. "
            "For other data, use islcv.fit or islcv.cross_validate."
        )
    if rows.empty:
        raise ValueError(f"{name} has no rows. Leave at least one on each side of the split.")


def check_noise(noise: float) -> None:
    """The noise is given by its SD."""
    if not isinstance(noise, Real) or not 0 <= float(noise) < np.inf:
        raise ValueError(f"noise is an SD, so it must be a number of at least 0, but {noise=}.")
