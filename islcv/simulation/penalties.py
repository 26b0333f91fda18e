"""Ridge and the lasso on the diabetes patients, with 64 predictors: all that one path shows."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

import islcv

STEPS = 21
ALPHAS = {"ridge": np.geomspace(1, 10_000, STEPS), "lasso": np.geomspace(0.2, 64, STEPS)}


class PenaltyPath(NamedTuple):
    """One entry, or one row of ``coefficients``, for each penalty, from weak to strong."""

    alphas: np.ndarray
    coefficients: np.ndarray
    df: np.ndarray
    errors: dict[str, np.ndarray]


@cache
def patients() -> pd.DataFrame:
    """Ten measurements, their squares and their products, all scaled, and the response ``y``."""
    from sklearn.datasets import load_diabetes
    from sklearn.preprocessing import PolynomialFeatures

    diabetes = load_diabetes(as_frame=True)
    products = PolynomialFeatures(2, include_bias=False).set_output(transform="pandas")
    x = products.fit_transform(diabetes.data).drop(columns="sex^2")
    return ((x - x.mean()) / x.std()).assign(y=diabetes.target)


def penalty_path(method: str, n: int) -> PenaltyPath:
    """Fit and cross-validate "ridge" or "lasso" at every penalty, on the first ``n`` patients."""
    from sklearn.linear_model import Lasso, Ridge

    rows, alphas = patients().head(n), ALPHAS[method]
    models = islcv.grid(Ridge() if method == "ridge" else Lasso(), alpha=alphas)
    cv = islcv.cross_validate(models, rows, islcv.kfold(5), target="y")
    centred = rows.to_numpy() - rows.to_numpy().mean(axis=0)
    x, y = centred[:, :-1], centred[:, -1]
    coefficients, df = (_ridge if method == "ridge" else _lasso)(x, y, alphas)
    training = np.mean((y - coefficients @ x.T) ** 2, axis=1)
    with np.errstate(divide="ignore"):
        errors = {"training": training, "GCV": training / (1 - df / n) ** 2}
    return PenaltyPath(alphas, coefficients, df, errors | {"CV": cv.error.to_numpy()})


def _ridge(x: np.ndarray, y: np.ndarray, alphas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(x.T @ x)
    inverse = 1 / (values + alphas[:, None])
    return (inverse * (y @ x @ vectors)) @ vectors.T, 1 + inverse @ values


def _lasso(x: np.ndarray, y: np.ndarray, alphas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.linear_model import lars_path

    knots, _, path = lars_path(x, y, Gram="auto", method="lasso", alpha_min=alphas.min())
    coefficients = np.transpose([np.interp(-alphas, -knots, column) for column in path])
    return coefficients, 1 + (np.abs(coefficients) > 1e-9).sum(axis=1)
