"""Ridge and the lasso at every penalty, from one decomposition or one path for each split."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from islcv import parallel
from islcv.core import limits
from islcv.core.shortcuts.least_squares import MOST_MAGNIFICATION, inverse_factors
from islcv.core.splits import Splits
from islcv.core.tables.table import ALL

Found = tuple[np.ndarray, np.ndarray]  # predictions, one row a penalty, and which of them to trust

WORST_CONDITION = 1e9  # An eigenvalue this much smaller than the largest has seven right digits.
FEWEST = 4  # With fewer penalties than this, it is as quick to fit each.
SLACK = 1e-7  # in the lasso's conditions for a minimum, as a share of the penalty


class Fold(NamedTuple):
    """A split, centred on its training rows. The response is the last column of each array.

    With more columns than rows it keeps the training ``rows``, and otherwise their ``gram`` matrix.
    """

    n: int  # training rows
    means: np.ndarray
    test: np.ndarray
    gram: Any = None
    rows: Any = None

    @classmethod
    def of_rows(cls, train: np.ndarray, test: np.ndarray) -> "Fold":
        """From copies of the training and held-out rows, which it overwrites."""
        count, means = len(train), train.mean(axis=0)
        train -= means
        test -= means
        if count <= len(means):
            return cls(count, means, test, rows=train)
        return cls(count, means, test, gram=train.T @ train)

    def standardised(self) -> "Fold":
        """The same behind a StandardScaler, which leaves a constant column alone."""
        squares = (
            self.gram.diagonal() if self.gram is not None else np.square(self.rows).sum(axis=0)
        )
        sd = np.sqrt(squares / self.n)
        sd[sd <= self.n * np.finfo(float).eps * np.abs(self.means)] = sd[-1] = 1
        if self.gram is None:
            return self._replace(test=self.test / sd, rows=self.rows / sd)
        return self._replace(test=self.test / sd, gram=self.gram / sd / sd[:, None])

    def predict(self, coefficients: np.ndarray) -> np.ndarray:
        """The held-out predictions, for coefficients with one row a penalty."""
        return coefficients @ self.test[:, :-1].T + self.means[-1]


def side_by_side(x: Any, y: np.ndarray | float) -> np.ndarray | None:
    """The predictors and then the response, as a copy that the methods here may overwrite.

    None if a number is missing, or its square overflows.
    """
    data = np.empty((len(x), x.shape[1] + 1))
    data[:, :-1], data[:, -1] = x, y
    return data if np.vdot(data, data) < 1e200 else None


def folds(data: np.ndarray, splits: Splits) -> Iterator[Fold]:
    """Every split. Where it can, it takes the held-out rows from the Gram matrix of them all."""
    if not splits.trains_on_the_rest or splits.n - splits.sizes.max() <= data.shape[1]:
        yield from (Fold.of_rows(data[train], data[test]) for train, test in splits)
        return
    centre = np.ones(len(data)) @ data / len(data)
    centred = data - centre
    total, sums = centred.T @ centred, np.ones(len(data)) @ centred
    for split, size in enumerate(splits.sizes):
        test, count = centred.take(splits.held_out[splits.span(split)], axis=0), splits.n - size
        shift = (sums - np.ones(size) @ test) / count
        gram = total - test.T @ test - count * shift * shift[:, None]
        if (gram.diagonal() * MOST_MAGNIFICATION >= total.diagonal()).all():
            test -= shift
            yield Fold(count, centre + shift, test, gram)
        else:  # The held-out rows had nearly all of some column's spread.
            yield Fold.of_rows(*(data[rows] for rows in splits[split]))


@np.errstate(divide="ignore", invalid="ignore")
def ridge(fold: Fold, alphas: np.ndarray) -> Found:
    """Along each eigenvector, ridge divides by the eigenvalue plus the penalty."""
    reach = np.vdot(*[fold.test[:, :-1]] * 2)  # A far held-out row magnifies rounding too.
    if fold.gram is None:
        x, y = fold.rows[:, :-1], fold.rows[:, -1]
        kernel, held = x @ x.T, fold.test[:, :-1] @ x.T
        predicted, trusted = _by_kernel(kernel, held, y, alphas, kernel.trace() + reach)
        return predicted + fold.means[-1], trusted
    gram, moments = fold.gram[:-1, :-1], fold.gram[-1, :-1]
    values, vectors = np.linalg.eigh(gram)
    coefficients = moments @ vectors / (values + alphas[:, None]) @ vectors.T
    trusted = values[-1] + reach + alphas < WORST_CONDITION * (values[0] + alphas)
    for places, factors, condition in _one_by_one(gram, alphas, ~trusted):
        coefficients[places] = ((factors @ moments)[:, None] @ factors)[:, 0]
        trusted[places] = condition < WORST_CONDITION
    return fold.predict(coefficients), trusted


def fit_ridge(model: Any, x: np.ndarray, y: np.ndarray) -> bool:
    """Give a ``Ridge`` the attributes that its fit would, unless rounding could tell them apart."""
    if (data := side_by_side(x, y)) is None:
        return False
    fold = Fold.of_rows(data, data[:0])
    x, y, is_wide = data[:, :-1], data[:, -1], fold.gram is None
    products, right = (x @ x.T, y) if is_wide else (fold.gram[:-1, :-1], fold.gram[-1, :-1])
    if products.trace() > WORST_CONDITION * model.alpha:
        return False
    solved = np.linalg.solve(products + model.alpha * np.eye(len(products)), right)
    model.coef_ = solved @ x if is_wide else solved
    model.intercept_ = fold.means[-1] - fold.means[:-1] @ model.coef_
    model.n_features_in_, model.n_iter_ = x.shape[1], None
    model.solver_ = "cholesky" if model.solver == "auto" else model.solver
    return True


def _one_by_one(
    gram: np.ndarray, alphas: np.ndarray, wanted: Any
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yield some penalties' places, inverse Cholesky factors, and how much they magnify rounding.

    Beside a column in large units, small eigenvalues are lost. These factors do not mind units.
    """
    places = np.flatnonzero(wanted)
    for block in limits.blocks(len(places), gram.size):
        matrices = gram + alphas[places[block], None, None] * np.eye(len(gram))
        sizes = np.sqrt(matrices.diagonal(axis1=1, axis2=2))[:, None]
        factors = inverse_factors(matrices / sizes / sizes.mT)
        yield places[block], factors / sizes, np.square(factors).sum(axis=(1, 2))


def wide_ridge(data: np.ndarray, splits: Splits, alphas: np.ndarray) -> Iterator[Found]:
    """Each split's results, from one table of the products of every pair of rows."""
    x, y = data[:, :-1] - data[:, :-1].mean(axis=0), data[:, -1]
    kernel = x @ x.T
    for train, test in splits:
        part = kernel.take(np.append(train, test), axis=0).take(train, axis=1)
        part -= part[: len(train)].mean(axis=0)  # Together, these centre on the training rows.
        part -= part.mean(axis=1, keepdims=True)
        own, held, mean = *np.split(part, [len(train)]), y[train].mean()
        predicted, trusted = _by_kernel(own, held, y[train] - mean, alphas, kernel.trace())
        yield predicted + mean, trusted


def _by_kernel(
    kernel: np.ndarray, held: np.ndarray, y: np.ndarray, alphas: np.ndarray, size: float
) -> Found:
    """``held @ inv(kernel + alpha I) @ y``, where the kernel's rounding goes with ``size``.

    A tridiagonal form serves as well as an eigendecomposition, at a fifth of the cost.
    """
    from scipy.linalg import lapack

    if len(y) < 2:
        return np.zeros((len(alphas), len(held))), np.ones(len(alphas), dtype=bool)
    turns, diagonal, beside, tau, _ = lapack.dsytrd(kernel, lower=1, lwork=32 * len(y))
    sides = np.vstack([y, held]).T
    sides[1:] = lapack.dormqr("L", "T", turns[1:, :-1], tau, sides[1:], 64 * (len(held) + 66))[0]
    least = size / WORST_CONDITION
    diagonals = diagonal + np.maximum(alphas, least)[:, None]  # All penalties make one system.
    besides, right = np.tile(np.append(beside, 0), len(alphas)), np.tile(sides[:, 0], len(alphas))
    *_, solved, failed = lapack.dptsv(diagonals.ravel(), besides[:-1], right)
    return solved.reshape(diagonals.shape) @ sides[:, 1:], (alphas >= least) & (not failed)


@np.errstate(divide="ignore", invalid="ignore")  # Such a row is not trusted.
def ridge_leave_one_out(data: np.ndarray, alphas: np.ndarray) -> Found:
    """Each residual over one minus its leverage, as for least squares. Trust is row by row."""
    n, actual = len(data), data[:, -1].copy()
    data -= np.ones(n) @ data / n
    x, y = data[:, :-1], data[:, -1].copy()
    if n <= data.shape[1]:
        misses, trusted = _wide_leave_one_out(x @ x.T, y, alphas)
        return actual - misses, np.broadcast_to(trusted[:, None], misses.shape)
    predicted, trusted = np.empty((len(alphas), n)), np.empty((len(alphas), n), dtype=bool)

    def record(at: Any, rows: slice, fitted: Any, leverages: Any, condition: Any) -> None:
        room = np.subtract(1 - 1 / n, leverages, out=leverages)
        trusted[at, rows] = room > np.maximum(condition / WORST_CONDITION, 1 / MOST_MAGNIFICATION)
        fitted -= y[rows]
        predicted[at, rows] = np.add(np.divide(fitted, room, out=room), actual[rows], out=room)

    gram, moments = x.T @ x, y @ x
    values, vectors = np.linalg.eigh(gram)
    inverse = 1 / (values + alphas[:, None])
    coefficients, condition = (
        inverse * (moments @ vectors),
        np.abs(inverse[:, :1] / inverse[:, -1:]),
    )
    for rows in limits.blocks(n, len(alphas), least=256):
        turned = vectors.T @ x[rows].T
        record(ALL, rows, coefficients @ turned, inverse @ np.square(turned), condition)
    for batch in _one_by_one(gram, alphas, ~trusted.all(axis=1)):
        for place, factor, condition in zip(*batch, strict=True):
            q = factor @ x.T
            record(place, ALL, factor @ moments @ q, np.square(q).sum(axis=0), condition)
    return predicted, trusted


def _wide_leave_one_out(kernel: np.ndarray, y: np.ndarray, alphas: np.ndarray) -> Found:
    """The held-out residuals. Leverages are near 1 here, so it sums what the fit leaves out."""
    # The intercept's direction is given the one negative eigenvalue, so that it can be dropped.
    values, vectors = np.linalg.eigh(kernel - (kernel.trace() or 1) / len(y) ** 2)
    left, vectors = 1 / (values[1:] + alphas[:, None]), vectors[:, 1:]
    misses = (left * (y @ vectors)) @ vectors.T / (left @ np.square(vectors).T)
    return misses, values[-1] < WORST_CONDITION * alphas


def lasso(fold: Fold, alphas: np.ndarray) -> Found:
    """The coefficients are straight lines between the knots that least angle regression finds."""
    knots, path = _lasso_path(fold, alphas.min())
    place = np.interp(-alphas, -knots, np.arange(len(knots)))
    before, share = place.astype(int), place[:, None] % 1
    coefficients = (1 - share) * path[before] + share * path[np.ceil(place).astype(int)]
    residual = np.column_stack([-coefficients, np.ones(len(alphas))])
    pull = residual @ fold.gram if fold.rows is None else residual @ fold.rows.T @ fold.rows
    # At the minimum, the residuals pull on each column in use exactly as hard as the penalty does.
    # If they pull as hard on an unused one, there may be many minima, and the solver picks one.
    pull = pull[:, :-1] / (fold.n * alphas[:, None])
    right = np.where(coefficients, np.abs(pull - np.sign(coefficients)), np.abs(pull) - 1) < SLACK
    tied = ((coefficients == 0) & (np.abs(pull) > 1 - SLACK)).any(axis=1)
    if tied.any() and not _minima_agree(fold):
        right[tied] = False
    return fold.predict(coefficients), right.all(axis=1)


def _minima_agree(fold: Fold) -> bool:
    """Whether columns that cancel in training, as a full set of dummies does, cancel after it."""
    if fold.gram is None:
        return False
    gram = fold.gram[:-1, :-1]
    sizes = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1))
    shares, turns = np.linalg.eigh(gram / sizes / sizes[:, None])
    left = fold.test[:, :-1] / sizes @ turns[:, shares < 1 / WORST_CONDITION]
    return bool((np.abs(left) < 1 / WORST_CONDITION).all())


def _lasso_path(fold: Fold, least: float) -> tuple[np.ndarray, np.ndarray]:
    """The penalties at which a column enters or leaves, and the coefficients there."""
    from sklearn.linear_model import lars_path, lars_path_gram

    # Its tolerances are absolute, so the response is put in units of the least penalty.
    options = {
        "method": "lasso",
        "alpha_min": 0.99,
        "max_iter": 10 * min(fold.n, len(fold.means)),
    }
    with parallel.recording():  # Its warnings do not matter, as the answer is checked.
        if fold.gram is not None:
            moments, gram = fold.gram[-1, :-1] / least, fold.gram[:-1, :-1]
            knots, _, path = lars_path_gram(moments, gram, n_samples=fold.n, **options)
        else:
            knots, _, path = lars_path(fold.rows[:, :-1], fold.rows[:, -1] / least, **options)
    path[np.abs(path) < 1e-13 * np.abs(path).max(axis=1, keepdims=True)] = 0  # where one leaves
    return knots * least, path.T * least


METHODS: dict[str | None, Callable[[Fold, np.ndarray], Found]] = {"Ridge": ridge, "Lasso": lasso}
