import sys

import numpy as np
import pandas as pd
import pytest

from islcv.exercises import exercise


@exercise(lambda: [([1.0, 2.0, 6.0],), ([4.0, 8.0],)], hint="Is `a<b`?")
def centre(values: list[float]) -> np.ndarray:
    # Subtract the mean.
    return np.array(values) - np.mean(values)


@pytest.mark.parametrize(
    "container", [list, tuple, iter, pd.Series, pd.DataFrame, lambda v: dict(enumerate(v))]
)
def test_any_container_will_do(container):
    assert centre.check(lambda values: container(centre.solution(values))).status == "correct"


def test_an_answer_may_change_its_arguments():
    def answer(values):
        centred = centre.solution(values)
        values.clear()
        return centred

    assert centre.check(answer).status == "correct"


def test_a_blank_left_in_the_middle_is_not_attempted():
    def answer(values):
        mean = ...
        return np.array(values) - mean

    assert centre.check(answer).status == "not attempted"


def misspelt(values):
    return pd.Series(values).meen()


@pytest.mark.parametrize(
    ("answer", "status", "message"),
    [
        (misspelt, "error", "in the line `return pd.Series(values).meen()`"),
        (lambda: 1, "error", "Keep the arguments"),
        (lambda values: sys.exit(), "error", "SystemExit"),
        (3.0, "error", "without calling it"),
        (lambda values: 3.0, "wrong", "expected 3 values, and your function returned one number"),
        (lambda values: "text", "wrong", "returned a str"),
        (lambda values: [np.nan] * len(values), "wrong", "a different result"),
        (lambda values: {1, "a"}, "wrong", "cannot read"),
    ],
)
def test_a_bad_answer_is_explained_and_never_raises(answer, status, message):
    feedback = centre.check(answer)
    assert feedback.status == status
    assert message in feedback.message


def test_a_typo_above_a_blank_is_shown_with_its_line():
    def answer(values):
        _ = np.meen(values)
        return ...

    feedback = centre.check(answer)
    assert feedback.status == "error"
    assert "`_ = np.meen(values)`" in feedback.message


LESSONS_VALUES = np.array([5.0, 7.0])


@exercise(lambda: [([1.0, 2.0, 7.0],), ([4.0, 8.5, 1.0],)], hint="")
def spread(values: list[float]) -> float:
    return np.std(values)


def looks_up_a_missing_key(values):
    return {}["mpg"]


@pytest.mark.parametrize(
    ("answer", "said", "unsaid"),
    [
        (lambda values: np.var(values), "gives 6.888889 where 2.624669", "lesson"),
        (lambda values: sum(values), "gives 10 where", "round"),
        (lambda values: round(np.std(values), 2), "rounded", "lesson"),
        (lambda values: np.std([v for v in LESSONS_VALUES]), "reads `LESSONS_VALUES`", "round"),
        (looks_up_a_missing_key, "KeyError", "passes in"),
        (lambda values: print(np.std(values)), "returns nothing", "..."),
    ],
)
def test_a_hint_is_given_only_where_it_is_true(answer, said, unsaid):
    message = spread.check(answer).message
    assert said in message
    assert unsaid not in message


def test_only_the_essence_is_judged():
    @exercise(lambda: [(4,), (10,)], hint="", essence=lambda rows, n: len(set(rows)))
    def halve(n):
        return range(n // 2)

    assert halve.check(lambda n: range(0, n, 2)).status == "correct"
    assert halve.check(lambda n: [0] * (n // 2)).status == "wrong"


def test_the_solution_is_shown_as_a_student_would_write_it():
    assert centre.worked_solution.splitlines()[:2] == [
        "def centre(values):",
        "    # Subtract the mean.",
    ]


def test_help_is_folded_away_and_text_stays_text():
    def answer(values):
        raise ValueError("<script>")

    page = centre.check(answer)._repr_html_()
    assert page.count("<details>") == 2
    assert "<script>" not in page
    assert "<code>a&lt;b</code>" in page
