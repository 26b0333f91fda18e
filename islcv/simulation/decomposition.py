"""A polynomial's test error, taken apart by refitting it to many training sets."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from islcv.core.arguments import check_seed, whole_number
from islcv.core.limits import require_room
from islcv.simulation.curves import NOISE, check_degrees, check_noise, legendre, true_curve


@dataclass(frozen=True, eq=False, repr=False)
class BiasVariance:
    """The result of `bias_variance`.

    Attributes
    ----------
    x : ndarray
        The ``n`` evenly spaced values that every training set shares.
    y : ndarray
        The responses, one row a training set.
    errors : DataFrame
        One row a degree. "bias²", "variance" and "noise" are averages over ``x``. "test" is
        measured apart from them, on new responses at ``x``, so their sum is a check on it.
    """

    x: np.ndarray
    y: np.ndarray
    errors: pd.DataFrame

    def fits(self, degree: int, x: ArrayLike) -> np.ndarray:
        """Every training set's fit of this degree at ``x``: one row a training set."""
        check_degrees([degree], len(self.x))
        weights = legendre(np.asarray(x, float), degree) @ np.linalg.pinv(legendre(self.x, degree))
        return self.y @ weights.T

    def __repr__(self) -> str:
        return self.errors.round(2).to_string()


def bias_variance(
    truth: str,
    n: int,
    degrees: Iterable[int],
    *,
    noise: float = NOISE,
    sets: int = 1000,
    seed: int = 0,
) -> BiasVariance:
    """Fit polynomials to many training sets that share their ``x`` and differ in their noise.

    Parameters
    ----------
    truth : {"nearly straight", "curved", "wiggly"}
    n : int
        The rows in a training set, evenly spaced from 0 to 1.
    degrees : iterable of int
        From 0 to 25, and below ``n``.
    noise : float
        The SD of the noise.
    sets : int
        How many training sets. Simulation adds about variance / sets to the squared bias.
    seed : int

    Examples
    --------
    >>> errors = bias_variance("curved", n=30, degrees=[1, 3, 12]).errors
    >>> errors.variance.round(1).tolist()
    [0.1, 0.1, 0.4]
    """
    n, sets = whole_number("n", n, 2), whole_number("sets", sets, 2)
    degrees = check_degrees(degrees, n)
    check_noise(noise)
    check_seed(seed)
    require_room(n * (2 * sets + max(degrees)), "The simulation", "Use a smaller n or fewer sets.")
    x = np.linspace(0, 1, n)
    f = true_curve(truth, x)
    y, new_y = f + noise * np.random.default_rng(seed).standard_normal((2, sets, n))

    # In an orthonormal basis a sum of squares over x is a sum over coefficients, and each degree
    # adds one coefficient. So running sums give every degree, and no fit need be evaluated.
    q = np.linalg.qr(legendre(x, max(degrees))).Q
    coefficients = y @ q
    mean_fits = np.cumsum(q * coefficients.mean(axis=0), axis=1)
    gains = np.mean(coefficients * (2 * (new_y @ q) - coefficients), axis=0)
    parts = {
        "bias²": np.mean((mean_fits - f[:, None]) ** 2, axis=0),
        "variance": coefficients.var(axis=0).cumsum() / n,
        "noise": np.full(q.shape[1], float(noise) ** 2),
        "test": np.maximum(np.mean(new_y**2) - gains.cumsum() / n, 0),
    }
    errors = {name: part[degrees] for name, part in parts.items()}
    return BiasVariance(x, y, pd.DataFrame(errors, index=pd.Index(degrees, name="degree")))
