"""Lesson 00: the option marked right in its check is what Python gives."""

import nbformat
import numpy as np
import pandas as pd

from islcv.exercises.questions import read_questions
from tools.refresh import NOTEBOOKS


def right_labels():
    cells = nbformat.read(NOTEBOOKS / "00-python.ipynb", as_version=4).cells
    questions = read_questions(cells)
    return [option.label for asked in questions for option in asked.options if option.is_right]


def two_orders():
    rng = np.random.default_rng(0)
    return rng.permutation(100).tolist(), rng.permutation(100).tolist()


def test_the_right_options_are_what_python_gives(check_quotes):
    check_quotes("00")
    row, share, orders, squares, shapes = right_labels()
    X, b = np.ones((3, 2)), np.ones(2)
    assert row == f"The row labelled {pd.DataFrame({'a': 0}, index=[2, 0, 1]).iloc[0].name}"
    assert share == str((np.array([1, 5, 7, 9]) > 4).mean())
    assert orders == "Two orders, the same two on every run"
    assert two_orders() == two_orders() != two_orders()[::-1]
    assert squares == f"<code>{ {d: d**2 for d in range(1, 3)} }</code>"
    assert shapes == f"{(X * b).shape} and {(X @ b).shape}"
