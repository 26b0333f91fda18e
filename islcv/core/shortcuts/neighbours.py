"""Nearest neighbours for every k from one search: each k adds a few more to a running tally."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from islcv.core.models.base import Output, Response, Said

TIE = 1e-12  # Squared distances are rounded on the scale of the points' squared lengths.


def every_k(
    model: Any,
    ks: np.ndarray,
    x: np.ndarray,
    response: Response,
    test: np.ndarray,
    outputs: Sequence[Output],
) -> Iterator[tuple[int, Said]]:
    """Fit ``model``, and yield a place in ``ks`` and what that k says, unless only a refit can."""
    model.set_params(n_neighbors=int(ks.min())).fit(x, response.values)
    distances, nearest = model.kneighbors(test, min(int(ks.max()) + 1, len(x)))
    squares, longest = np.square(distances), np.einsum("ij,ij->i", x, x).max()
    tied = np.diff(squares, append=np.inf) <= TIE * (longest + squares)
    tree = getattr(model, "_tree", None)
    tally, counted = _tally(response, nearest[:, :0]), 0
    for place, k in sorted(enumerate(ks.tolist()), key=lambda pair: pair[1]):
        tally, counted = tally + _tally(response, nearest[:, counted:k]), k
        found = tally
        if (rows := tied[:, k - 1]).any():
            # Which of two equally near rows is the k-th depends on how the search goes. A tree
            # searches row by row, so it can be asked again; from half the rows up, none is built.
            if tree is None or k >= len(x) // 2:
                continue
            found = tally.copy()
            found[rows] = _tally(response, tree.query(test[rows], k, return_distance=False))
        yield place, {output: _verdict(found / k, response, output) for output in outputs}


def _tally(response: Response, neighbours: np.ndarray) -> np.ndarray:
    """For each row, the sum of its neighbours' responses, or their votes for each class."""
    values = response.values[neighbours]
    if response.classes is None:
        return values.sum(axis=1)
    count, classes = len(values), len(response.classes)
    cells = values + classes * np.arange(count)[:, None]
    return np.bincount(cells.ravel(), minlength=count * classes).reshape(count, classes)


def _verdict(means: np.ndarray, response: Response, output: Output) -> np.ndarray:
    if response.classes is None:
        return means
    if output == "prediction":
        in_order = np.argsort(response.classes)  # A tied vote goes to the label that sorts first.
        return in_order[means[:, in_order].argmax(axis=1)]
    return means[:, 1] if means.shape[1] == 2 else means
