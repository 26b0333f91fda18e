"""What is read from a student's code without running it."""

import pytest

from islcv.grading.source.notebooks import Cell
from islcv.grading.submissions import rules

SETUP = "rng = default_rng(assignment_seed(1))\ndays = draw_days(rng)\nfolds = 5"


@pytest.mark.parametrize(
    ("code", "replaced"),
    [
        ("days = draw_days(1)", "days"),
        ("def assignment_seed(s): return s", "assignment_seed"),
        ("assignment_seed = int", "assignment_seed"),
        ("rng = default_rng(1)\ndays = draw_days(rng)", "days"),
        ("days = days.sort_values('hires')", None),
        ("days = draw_days(assignment_seed(1))", None),
        ("rng = np.random.default_rng(0)", None),
        ("folds = 10\nmean = days.mean()\nmean = 0", None),
        ("def f():\n    days = 3", None),
    ],
)
def test_replacing_the_seeded_data(code, replaced):
    assert rules.replaced_data({0: SETUP, 1: code}, given={0}).get(1) == replaced


@pytest.mark.parametrize(
    ("above", "answer", "used"),
    [
        ("import islcv", "e = islcv.cross_validate(m, d).error", "islcv.cross_validate"),
        ("from islcv import cross_validate as cv", "e = cv(m, d)", "islcv.cross_validate"),
        ("from islcv import *", "e = cross_validate(m, d)", "islcv.cross_validate"),
        ("", "def f(d):\n    import islcv as i\n    return i.r.cv_glm(d)", "islcv.r.cv_glm"),
        ("import islcv\ndef g(d): return islcv.loo()", "def f(d): return g(d)", "islcv.loo"),
        ("import islcv\ng = islcv.kfold", "f = g", "islcv.kfold"),
        ("import islcv", "f = getattr(islcv, 'loo')", "islcv"),
        ("from sklearn.model_selection import KFold", "KFold()", "sklearn.model_selection.KFold"),
        ("import islcv\nerror = islcv.loo()", "def f(error): return error", None),
        ("import islcv\nchecked = islcv.loo()", "e = 1  # not islcv.loo()", None),
        ("import islcv\nfrom islcv import plots", "islcv.load('Auto'); plots.show('')", None),
        ("def cross_validate(): ...", "cross_validate()", None),
    ],
)
def test_ready_made_methods(above, answer, used):
    assert rules.borrowed(answer, [above], scratch=True) == ([used] if used else [])
    assert rules.borrowed(answer, [above], scratch=False) == []


def test_an_exercises_solution_counts_in_any_question():
    code = "from islcv.exercises import lesson04\nf = lesson04.folds.solution"
    assert rules.borrowed(code, [], scratch=False) == ["islcv.exercises.lesson04.folds.solution"]


def test_the_title_the_section_or_a_tag_says_from_scratch():
    answer, tagged = Cell("", is_answer=True), Cell("", is_answer=True, tags=("from-scratch",))
    one, more, two = (Cell(t, False) for t in ("## 1\nWrite it from\nscratch.", "Hint.", "## 2"))
    cells = [one, more, answer, two, answer, tagged]
    assert rules.from_scratch([Cell("# Homework", False), *cells]) == {3, 6}
    assert rules.from_scratch([Cell("# All from scratch", False), *cells]) == {3, 5, 6}
