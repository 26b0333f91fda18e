"""Catch scikit-learn's LinearRegression when, without a word, it is not least squares.

On columns of very different sizes its dense solver discards directions that are small only by their
units, and its sparse solver stops before it reaches them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from islcv.core.models.orthonormal import orthonormalise
from islcv.core.models.parts import steps_of

ADVICE = (
    "because they differ so much in size, so its fit is not least squares. Use a formula "
    "such as 'y ~ poly(x, 10)'; or scale the numbers with StandardScaler(), before and after any "
    "powers; or use a lower degree."
)


def require_least_squares(estimator: Any, predictors: Callable[[], Any], y: np.ndarray) -> None:
    """Refuse a fitted estimator that ends in such a fit. ``predictors()`` gives what it saw."""
    *earlier, last = steps_of(estimator)
    if type(last).__name__ != "LinearRegression" or last.positive:
        return
    if getattr(last, "rank_", -1) >= last.n_features_in_:
        return
    seen = predictors()
    for step in earlier:
        if hasattr(step, "regressor_"):  # It transforms the response, and not the predictors.
            y = np.ravel(step.transformer_.transform(y[:, None]))
        else:
            seen = step.transform(seen)
    if hasattr(last, "rank_"):
        if _dropped_only_rounding(last, np.asarray(seen, float)):
            return
        design = np.vstack([np.ones((int(last.fit_intercept), len(y))), np.asarray(seen, float).T])
        rank = len(orthonormalise(design, lambda _: "A predictor").kept) - last.fit_intercept
        if last.rank_ < rank:
            raise ValueError(
                f"LinearRegression kept only {last.rank_} of {rank} independent columns, {ADVICE}"
            )
    elif _has_stopped_early(seen, last, y):
        raise ValueError(f"LinearRegression stopped early on sparse columns, {ADVICE}")


def _dropped_only_rounding(fit: Any, x: np.ndarray) -> bool:
    """Whether the directions that it dropped are nothing, even beside the smallest column."""
    squares = np.einsum("ij,ij->j", x, x)
    dropped = fit.singular_[fit.rank_ :].max(initial=0)
    return bool(dropped <= 1e-12 * np.sqrt(squares[x.any(axis=0)].min(initial=np.inf)))


def _has_stopped_early(sparse: Any, fit: Any, y: np.ndarray) -> bool:
    """Least squares leaves residuals that are at right angles to every column."""
    residuals = y - fit.predict(sparse)
    lengths = np.sqrt(np.ravel(sparse.multiply(sparse).sum(axis=0)))
    size = max(np.linalg.norm(residuals), 1e-2 * np.linalg.norm(y - y.mean()), 1e-6 * abs(y).max())
    return bool((np.abs(sparse.T @ residuals) > 0.05 * lengths * size).any())
