"""Lesson 05's exercises: what more rows buy, when a larger model wins, and one fit seen twice."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

from islcv import simulation
from islcv.exercises import exercise

# A tweak


def _budgets() -> Iterator[tuple[Any, ...]]:
    yield from [(0.6, 0.9, 2.0, 3), (1.5, 0.2, 0.25, 10), (0.1, 0.4, 4.0, 0.5)]


@exercise(
    _budgets,
    hint="Set the widget to degree 12 and then to degree 1, and double the rows each time. "
    "Which parts change, and by what factor?",
)
def forecast(bias2: float, variance: float, noise: float, times: float) -> float:
    return bias2 + variance / times + noise


forecast.starter(lambda bias2, variance, noise, times: bias2 + variance + noise)
forecast.mistake(
    "You divided all three parts. No amount of training data removes the noise from a new row.",
    lambda bias2, variance, noise, times: (bias2 + variance + noise) / times,
)
forecast.mistake(
    "The noise belongs to the new row, so more training rows cannot shrink it.",
    lambda bias2, variance, noise, times: bias2 + (variance + noise) / times,
)
forecast.mistake(
    "More rows do not shrink the bias: a line stays a line, however many rows it sees.",
    lambda bias2, variance, noise, times: (bias2 + variance) / times + noise,
)
forecast.mistake(
    "It is the variance that more rows shrink, and not the bias.",
    lambda bias2, variance, noise, times: bias2 / times + variance + noise,
)
forecast.mistake(
    "The noise is still part of the test MSE. Add it.",
    lambda bias2, variance, noise, times: bias2 + variance / times,
)
forecast.mistake(
    "The square root is for an SD. A variance falls in proportion to the number of rows.",
    lambda bias2, variance, noise, times: bias2 + variance / np.sqrt(times) + noise,
)
forecast.mistake(
    "That makes the variance grow with the number of rows. It should shrink.",
    lambda bias2, variance, noise, times: bias2 + variance * times + noise,
)


# A function to write


def _biases() -> Iterator[tuple[Any, ...]]:
    bias2 = pd.Series([0.9, 0.31, 0.12, 0.05, 0.04], index=range(1, 6))
    yield from [(bias2, 9.0, 1, 3), (bias2, 2.5, 2, 5), (bias2 / 7, 0.6, 3, 4)]


@exercise(
    _biases,
    hint="Write each degree's test MSE as bias² + noise × (d + 1) / n + noise. "
    "Set the two equal, and solve for n.",
)
def break_even(bias2: pd.Series, noise: float, simple: int, flexible: int) -> float:
    bias_removed = bias2.loc[simple] - bias2.loc[flexible]
    return noise * (flexible - simple) / bias_removed


break_even.mistake(
    "The simple model has variance too. Only the extra coefficients count.",
    lambda bias2, noise, low, high: noise * (high + 1) / (bias2[low] - bias2[high]),
)
break_even.mistake(
    "The flexible model has bias too. Only the bias that it removes counts.",
    lambda bias2, noise, low, high: noise * (high - low) / bias2[low],
)
break_even.mistake(
    "`noise` is already a variance, so do not square it.",
    lambda bias2, noise, low, high: noise**2 * (high - low) / (bias2[low] - bias2[high]),
)
break_even.mistake(
    "That is the price of one coefficient. Count how many the flexible model adds.",
    lambda bias2, noise, low, high: noise / (bias2[low] - bias2[high]),
)
break_even.mistake(
    "A number of rows cannot be negative. The simple model has the larger bias.",
    lambda *case: -break_even.solution(*case),
)
break_even.mistake(
    "That is 1 / n. Turn the fraction upside down.", lambda *case: 1 / break_even.solution(*case)
)


# A bug to find


def _samples() -> Iterator[tuple[Any, ...]]:
    new = pd.DataFrame({"x": np.linspace(0.1, 0.9, 9)})
    tree = DecisionTreeRegressor(max_depth=3, random_state=0)
    for model, truth in [(LinearRegression(), "curved"), (tree, "wiggly")]:
        yield model, [simulation.draw(truth, 25, seed=seed) for seed in range(25)], new


@exercise(
    _samples,
    hint="What does `model.fit` return? Print `fitted[0] is fitted[1]`.",
    tolerance=0.05,  # Dividing by one fewer than the number of samples is right too.
)
def model_variance(model: Any, samples: list[pd.DataFrame], new: pd.DataFrame) -> float:
    # fit changes the model and returns that same object, so predict before the next fit.
    predictions = [model.fit(rows[["x"]], rows.y).predict(new[["x"]]) for rows in samples]
    return np.var(predictions, axis=0).mean()


def _predictions(model: Any, samples: list[pd.DataFrame], new: pd.DataFrame) -> np.ndarray:
    arrays = (rows[["x", "y"]].to_numpy() for rows in samples)  # Fits to arrays are quicker.
    return np.array([model.fit(xy[:, :1], xy[:, 1]).predict(new.to_numpy()) for xy in arrays])


model_variance.starter(lambda model, samples, new: 0.0)
model_variance.mistake(
    "That is how much one curve rises and falls. `axis=0` was right: look at `fitted`.",
    lambda model, samples, new: _predictions(model, samples[-1:], new).var(),
)
model_variance.mistake(
    "The fits now differ. Take the variance over the samples, at each x separately: `axis=0`.",
    lambda *case: _predictions(*case).var(axis=1).mean(),
)
model_variance.mistake(
    "That is the SD. It is the variance that adds to the squared bias and the noise.",
    lambda *case: _predictions(*case).std(axis=0).mean(),
)
model_variance.mistake(
    "The fits now differ, but you mixed all the x together. Take the variance at each x: `axis=0`.",
    lambda *case: _predictions(*case).var(),
)
