"""Every held-out least-squares prediction from one fit to all the rows.

Nested models share the work. ``nested`` has one row a model, with 1 for each basis vector that the
model uses, so a product with it takes the running sums that give every model at once.
"""

from collections.abc import Iterator

import numpy as np

from islcv.core import limits
from islcv.core.models.orthonormal import Basis
from islcv.core.splits import Splits

# Taking rows away magnifies rounding error by 1 / (1 - leverage). Past this factor, refit.
MOST_MAGNIFICATION = 1e5


def leave_one_out(basis: Basis, y: np.ndarray, nested: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The prediction for each row by the fit without it, and whether it can be trusted.

    The held-out residual is the ordinary residual divided by one minus the leverage. The basis is
    used up.
    """
    coefficients = nested * (basis.whitener @ (basis.columns @ y))
    predicted = _room_for_predictions(basis, len(nested))
    trusted = np.empty(predicted.shape, dtype=bool)
    for block in limits.blocks(len(y), 2 * sum(nested.shape), least=1024):
        q = basis.whitener @ basis.columns[:, block]
        residuals = y[block] - coefficients @ q
        room = 1 - nested @ np.square(q, out=q)
        np.greater(room, 1 / MOST_MAGNIFICATION, out=trusted[:, block])
        with np.errstate(divide="ignore", invalid="ignore"):
            np.subtract(y[block], np.divide(residuals, room, out=room), out=predicted[:, block])
    return predicted, trusted


def folds(
    basis: Basis, y: np.ndarray, nested: np.ndarray, splits: Splits
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Predictions for the held-out rows, whether to trust each split, and its coefficients."""
    models, width = nested.shape
    moments = basis.columns @ y
    predicted = np.empty((models, len(splits.held_out)))
    trusted = np.empty((models, len(splits)), dtype=bool)
    coefficients = np.empty((len(splits), models, width))
    for batch, places in batches(splits, width):
        rows = splits.held_out[places]
        x = basis.columns.take(rows, axis=1).swapaxes(0, 1)
        training_moments = moments - (x @ y[rows][..., None])[..., 0]
        coefficients[batch], trusted[:, batch] = _solve(basis, x @ x.mT, training_moments, nested)
        predicted[:, places] = (coefficients[batch] @ basis.whitener @ x).swapaxes(0, 1)
    return predicted, trusted, coefficients


def large_folds(
    basis: Basis, y: np.ndarray, nested: np.ndarray, spans: list[slice], grams: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """As `folds`, for rows that stand fold by fold, so none is gathered. Uses up the basis.

    The first ``k`` spans are held out in turn.
    """
    moments = np.array([basis.columns[:, span] @ y[span] for span in spans])
    coefficients, trusted = _solve(basis, grams[:k], moments.sum(axis=0) - moments[:k], nested)
    predicted = _room_for_predictions(basis, len(nested))[:, : spans[k - 1].stop]
    for span, weights in zip(spans[:k], coefficients @ basis.whitener, strict=True):
        x, out = basis.columns[:, span], predicted[:, span]
        for block in limits.blocks(x.shape[1], sum(nested.shape), least=1024):
            out[:, block] = weights @ x[:, block]
    return predicted, trusted


def _room_for_predictions(basis: Basis, models: int) -> np.ndarray:
    """The basis's own memory if it is about the right size, which halves what many rows take.

    The caller must read each block of the basis before it writes there, and never after.
    """
    width, count = basis.columns.shape
    return basis.columns[:models] if models <= width < 2 * models else np.empty((models, count))


def _solve(
    basis: Basis, held_out_grams: np.ndarray, training_moments: np.ndarray, nested: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Every model's coefficients on a batch of splits, and whether to trust them.

    In an orthonormal basis the training rows' Gram matrix is the identity less the held-out rows'.
    The leading part of its Cholesky factor is the factor for each smaller model.
    """
    whitener = basis.whitener
    inverse = inverse_factors(np.eye(len(whitener)) - whitener @ held_out_grams @ whitener.T)
    solved = inverse @ (training_moments @ whitener.T)[..., None]
    trusted = nested @ np.square(inverse).sum(axis=2).T < MOST_MAGNIFICATION
    return (nested * solved.mT) @ inverse, trusted


def batches(splits: Splits, width: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield some splits of one size, and their places in ``held_out``, one row a split."""
    for size in np.unique(splits.sizes):
        alike = np.flatnonzero(splits.sizes == size)
        for block in limits.blocks(len(alike), width * max(size, width)):
            yield alike[block], splits.bounds[alike[block], None] + np.arange(size)


def inverse_factors(gram: np.ndarray) -> np.ndarray:
    """Invert the Cholesky factors of matrices with eigenvalues from 0 to 1.

    A singular matrix gets an inverse large enough to be distrusted.
    """
    try:
        factors = np.linalg.cholesky(gram)
    except np.linalg.LinAlgError:
        singular = np.linalg.eigvalsh(gram)[:, 0] < 1e-10
        gram[singular] = np.eye(gram.shape[1]) / MOST_MAGNIFICATION**2
        factors = np.linalg.cholesky(gram)
    count, width, _ = factors.shape
    if count < max(2 * width, 40):
        return np.tril(np.linalg.inv(factors))
    # For many small matrices, forward substitution on all of them at once is four times as quick.
    inverse = np.zeros_like(factors)
    for i in range(width):
        inverse[:, i, :i] = -(factors[:, i, None, :i] @ inverse[:, :i, :i])[:, 0]
        inverse[:, i, i] = 1
        inverse[:, i, : i + 1] /= factors[:, i, i, None]
    return inverse
