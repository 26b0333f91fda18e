"""Lesson 03's exercises: the leverage formula, a hidden outlier, and labels taken for positions."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import islcv
from islcv.exercises import exercise
from islcv.exercises.cars import made_up_cars, polynomial_mse

# A function to write


def _columns() -> Iterator[tuple[Any, ...]]:
    for n in (12, 25, 40):
        cars = made_up_cars(n, seed=80 + n)
        yield cars.horsepower.to_numpy(), cars.mpg.to_numpy()


def _residuals(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return y - np.polyval(np.polyfit(x, y, 1), x)


def _room(x: np.ndarray) -> np.ndarray:
    """One minus each row's leverage."""
    return 1 - (1 + (x - x.mean()) ** 2 / x.var()) / len(x)


@exercise(
    _columns,
    hint="A line's design matrix has two columns: ones, and `x`. "
    "Divide each residual by its own `1 - h`, then square, then average.",
)
def line_loocv(x: np.ndarray, y: np.ndarray) -> float:
    X = np.column_stack([np.ones(len(x)), x])
    H = X @ np.linalg.inv(X.T @ X) @ X.T
    return np.mean(((y - H @ y) / (1 - np.diag(H))) ** 2)


line_loocv.mistake(
    "That is the training error. Divide each residual by `1 - h` first.",
    lambda x, y: np.mean(_residuals(x, y) ** 2),
)
line_loocv.mistake(
    "You square the residual but not `1 - h`. Divide first, and square the result.",
    lambda x, y: np.mean(_residuals(x, y) ** 2 / _room(x)),
)
line_loocv.mistake(
    "You multiply by `1 - h`, which shrinks the residuals. Leaving a row out makes them grow.",
    lambda x, y: np.mean((_residuals(x, y) * _room(x)) ** 2),
)
line_loocv.mistake(
    "Your leverages lack the `1 / n` that every row has.",
    lambda x, y: np.mean((_residuals(x, y) / (_room(x) + 1 / len(x))) ** 2),
)
line_loocv.mistake(
    "Your line has no intercept. The design matrix needs a column of ones.",
    lambda x, y: np.mean(((y - x * (x @ y) / (x @ x)) / (1 - x**2 / (x @ x))) ** 2),
)
line_loocv.mistake(
    "That is the RMSE. Leave out the square root.",
    lambda x, y: np.sqrt(np.mean((_residuals(x, y) / _room(x)) ** 2)),
)


# In scikit-learn


def _mistyped() -> Iterator[tuple[Any, ...]]:
    line = LinearRegression()
    curve = make_pipeline(FunctionTransformer(np.reciprocal), LinearRegression())
    typos = [
        # An extra digit gives a row so much leverage that its ordinary residual is small.
        (line, 4, "horsepower", 10),
        (line, 8, "horsepower", 10),
        # These values are not extreme in their own column, so only a model can find them.
        (line, 6, "mpg", 0.1),
        (line, 2, "horsepower", 3),
        (line, 1, "mpg", 0.3),
        # A line misses this one, so the model that is passed in must be used.
        (curve, 5, "mpg", 1.5),
    ]
    for seed, (model, row, column, factor) in enumerate(typos, start=71):
        cars = made_up_cars(12, seed=seed).sort_values("horsepower", ignore_index=True)
        cars.loc[row, column] *= factor
        cars = cars.set_axis(range(100, 112)).sample(frac=1, random_state=seed)
        yield model, cars[["horsepower"]], cars.mpg


def _held_out(model: Any, X: pd.DataFrame, y: pd.Series) -> pd.Series:
    return y - cross_val_predict(model, X, y, cv=LeaveOneOut())


@exercise(
    _mistyped,
    hint="`cross_val_predict` gives each row's held-out prediction. "
    "A Series' `.idxmax()` is the label of its largest value.",
)
def worst_row(model: Any, X: pd.DataFrame, y: pd.Series) -> Any:
    predicted = cross_val_predict(model, X, y, cv=LeaveOneOut())
    return (y - predicted).abs().idxmax()


worst_row.mistake(
    "That row has the largest ordinary residual. The mistyped row pulls the fit towards itself, "
    "so its own residual looks small. Hold each row out.",
    lambda model, X, y: (y - model.fit(X, y).predict(X)).abs().idxmax(),
)
worst_row.mistake(
    "That is the row's position. Return its label, from the index.",
    lambda *case: _held_out(*case).abs().argmax(),
)
worst_row.mistake(
    "You find only predictions that are too low. Drop the residuals' signs.",
    lambda *case: _held_out(*case).idxmax(),
)
worst_row.mistake(
    "That is the row that is predicted best. If you used scores, remember their minus sign.",
    lambda *case: _held_out(*case).abs().idxmin(),
)


# A bug to find


def _sorted_tables() -> Iterator[tuple[Any, ...]]:
    for degree in (2, 4):
        yield made_up_cars(20, seed=90 + degree).sort_values("horsepower"), degree


def _muddled(cars: pd.DataFrame, degree: int) -> np.floating:
    return np.mean([polynomial_mse(cars.drop(i), cars.iloc[[i]], degree) for i in range(len(cars))])


def _muddled_the_other_way(cars: pd.DataFrame, degree: int) -> np.floating:
    pairs = enumerate(cars.index)
    return np.mean([polynomial_mse(cars.drop(label), cars.loc[[i]], degree) for i, label in pairs])


@exercise(
    _sorted_tables,
    hint="`drop(i)` and `loc` find a row by its label, and `iloc` by its position. "
    "Sorting moves the rows, and each takes its label along.",
)
def loocv_mse(cars: pd.DataFrame, degree: int) -> float:
    squares = []
    for i in cars.index:
        train, test = cars.drop(i), cars.loc[[i]]
        fit = islcv.fit(f"mpg ~ poly(horsepower, {degree})", train)
        squares.append((test.mpg - fit.predict(test)).item() ** 2)
    return np.mean(squares)


loocv_mse.starter(_muddled)
loocv_mse.mistake(
    "That is the training error: every fit sees all the cars. Drop the car that you predict.",
    lambda cars, degree: polynomial_mse(cars, cars, degree),
)
loocv_mse.mistake(
    "Now you drop by position and predict by label. Find both rows in the same way.",
    _muddled_the_other_way,
)
