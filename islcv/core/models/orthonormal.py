"""An orthonormal basis for a design's columns: the one piece of linear algebra behind every fit.

Columns are taken in order, so the first few basis vectors span the first few columns. A column
that the earlier ones determine is dropped, by a test that does not depend on its units.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from islcv.core import limits

# The share of a column that earlier columns leave unexplained. Below the first figure it is
# rounding error; above the second it is information; in between nobody can tell.
ROUNDING, INFORMATION = 1e-14, 1e-11


class Basis(NamedTuple):
    """The orthonormal vectors are the rows of ``whitener @ columns``, which is rarely formed."""

    columns: np.ndarray
    whitener: np.ndarray
    transform: np.ndarray  # from the design's own columns to the orthonormal ones
    kept: np.ndarray  # the positions of the columns that add something
    relations: dict[int, np.ndarray]  # for each dropped column, a combination that is zero

    def nested(self, widths: np.ndarray) -> np.ndarray:
        """For each width, 1 for the vectors that span that many of the design's first columns."""
        return (self.kept < widths[:, None]).astype(float)


@np.errstate(over="ignore", invalid="ignore")  # Extreme units go by the QR route, which scales.
def gram_matrices(design: np.ndarray, spans: list[slice]) -> np.ndarray:
    """The products of every pair of columns, summed over each span of rows."""
    return np.array([design[:, span] @ design[:, span].T for span in spans])


def orthonormalise(
    design: np.ndarray, name_of: Callable[[int], str], gram: np.ndarray | None = None
) -> Basis:
    """Find the basis of a design of shape (columns, rows), which may be overwritten."""
    kept, relations = np.arange(len(design)), dict[int, np.ndarray]()
    first, condition = _whitener(gram_matrices(design, [slice(None)])[0] if gram is None else gram)
    if condition < 1e3 + 10 * len(design):
        return Basis(design, first, first, kept, relations)
    # Going through the Gram matrix squares the condition number. A first pass improves the
    # columns, by QR if need be, so that a second loses nothing.
    if not condition < 1e10:
        first, kept, relations = _independent_columns(design, name_of)
    for block in limits.blocks(design.shape[1], len(design), least=1024):
        design[: len(kept), block] = first @ design[:, block]
    columns = design[: len(kept)]
    second, _ = _whitener(columns @ columns.T)
    return Basis(columns, second, second @ first, kept, relations)


def _whitener(gram: np.ndarray) -> tuple[np.ndarray, float]:
    """The inverse Cholesky factor, and about how much rounding it magnifies."""
    sizes = np.sqrt(np.diag(gram))
    if not ((sizes > 1e-140) & (sizes < 1e140)).all():
        return gram, np.inf
    try:
        inverse = np.tril(np.linalg.inv(np.linalg.cholesky(gram / sizes / sizes[:, None])))
    except np.linalg.LinAlgError:
        return gram, np.inf
    return inverse / sizes, float(np.vdot(inverse, inverse))


def _independent_columns(
    design: np.ndarray, name_of: Callable[[int], str]
) -> tuple[np.ndarray, np.ndarray, dict[int, np.ndarray]]:
    """Gram-Schmidt on the triangle of a QR, keeping the recipe for each vector."""
    width, count = design.shape
    low, high = design.min(axis=1), design.max(axis=1)
    scale = np.maximum(high, -low)
    for column in np.flatnonzero(~np.isfinite(scale)).tolist():
        raise ValueError(f"{name_of(column)} overflows. Use larger units, or a lower power.")
    scale[scale == 0] = 1
    barely_varies = (low < high) & (high - low < INFORMATION * scale)
    triangle: Any = np.empty((0, width))
    for block in limits.blocks(count, width, least=8 * width):
        triangle = np.linalg.qr(np.vstack([triangle, design[:, block].T / scale]), mode="r")
    norms = np.linalg.norm(triangle, axis=0)
    norms[norms == 0] = 1
    vectors, recipes = np.zeros((len(triangle),) * 2), np.zeros((len(triangle), width))
    kept, relations = list[int](), {}
    for column, vector in enumerate((triangle / norms).T):
        rank, recipe = len(kept), np.eye(1, width, column)[0]
        for _ in range(2):
            part = vectors[:rank] @ vector
            vector, recipe = vector - part @ vectors[:rank], recipe - part @ recipes[:rank]
        size = np.linalg.norm(vector)
        unexplained = size / np.linalg.norm(recipe)
        if unexplained < ROUNDING * max(1, np.sqrt(count) / 50) and not barely_varies[column]:
            relations[column] = recipe / norms / scale
        elif unexplained < INFORMATION:
            raise ValueError(
                f"{name_of(column)} is so nearly determined by the other predictors that rounding "
                "error would decide the fit. Use poly(x, degree) for powers, subtract a typical "
                "value from a column of huge numbers, or leave that predictor out."
            )
        else:
            vectors[rank], recipes[rank] = vector / size, recipe / size
            kept.append(column)
    return recipes[: len(kept)] / norms / scale, np.array(kept, dtype=int), relations
