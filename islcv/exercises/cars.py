"""The data and the fits that the exercises of lessons 01 to 04 share."""

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial


def made_up_cars(n: int, seed: int) -> pd.DataFrame:
    """Made-up cars with Auto's columns, so that no number from the lesson is right for them."""
    rng = np.random.default_rng(seed)
    horsepower = rng.uniform(50, 220, n)
    mpg = 5 + 1900 / horsepower + rng.normal(0, 3, n)
    return pd.DataFrame({"mpg": mpg, "horsepower": horsepower, "year": rng.integers(70, 83, n)})


def polynomial_residuals(train: pd.DataFrame, test: pd.DataFrame, degree: int) -> pd.Series:
    """The test rows' residuals from a polynomial fitted to the training rows."""
    return test.mpg - Polynomial.fit(train.horsepower, train.mpg, degree)(test.horsepower)


def polynomial_mse(train: pd.DataFrame, test: pd.DataFrame, degree: int) -> float:
    """The mean square of `polynomial_residuals`."""
    return np.mean(polynomial_residuals(train, test, degree) ** 2)
