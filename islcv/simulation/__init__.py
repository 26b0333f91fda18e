"""Data from a known truth, where we can draw as many new rows as we like.

``curves`` draws one data set. ``decomposition`` refits a model to many, to find its bias and
variance. ``worlds`` cross-validates many, to find the bias and variance of the estimate, and
``trees`` does so for a tree. ``contests`` tunes on many, to find how optimistic a winner is.
"""

from islcv.simulation.contests import Contests
from islcv.simulation.curves import (
    NOISE,
    TRUTHS,
    draw,
    polynomial_errors,
    polynomial_fits,
    true_curve,
)
from islcv.simulation.decomposition import BiasVariance, bias_variance
from islcv.simulation.trees import tree_estimates
from islcv.simulation.worlds import CoinWorld, LinearWorld, World

__all__ = [
    "NOISE",
    "TRUTHS",
    "BiasVariance",
    "CoinWorld",
    "Contests",
    "LinearWorld",
    "World",
    "bias_variance",
    "draw",
    "polynomial_errors",
    "polynomial_fits",
    "tree_estimates",
    "true_curve",
]
