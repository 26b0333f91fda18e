"""The exam: its score, the sections that it names, and the numbers in its cases."""

import re

import numpy as np
import pytest

from islcv.widgets.lesson15 import SECTION_LINK, Exam
from tools.refresh import lessons


def position(question, *, right):
    return [option.is_right for option in question.options].index(right)


def test_every_lesson_is_examined_and_each_wrong_option_names_a_section():
    wrong = [o for question in Exam().questions for o in question.options if not o.is_right]
    links = [SECTION_LINK.search(option.explanation)[0] for option in wrong]
    examined = {re.search(r"\((.+)#", link)[1] for link in links}
    assert examined == {path.name for path in lessons()[1:-1]}


def test_the_score_counts_right_picks_and_names_what_was_missed():
    exam = Exam()
    for number, question in enumerate(exam.questions):
        exam.pick(position(question, right=number not in (0, 2)))
    report = exam.report()
    assert "28 of 30" in report
    assert re.findall(r"- \[(.+)\]", report) == ["10 · Grouped folds", "09 · The right way"]


def test_a_double_click_answers_one_question():
    exam = Exam()
    button = exam.box.children[1].children[0].children[0]
    button.click()
    button.click()
    assert exam.picks == [0]


def test_the_numbers_in_its_cases(check_quotes):
    check_quotes("15")
    x, y = np.array([np.sqrt(3), 1]), np.array([8, 0])
    slope = x @ y / (x @ x)
    assert (x[0] ** 2 / (x @ x), y[0] - slope * x[0]) == pytest.approx((3 / 4, 2))
    assert y[0] - y[1] / x[1] * x[0] == pytest.approx(8)
    rng = np.random.default_rng(0)
    folds = rng.permuted(np.tile(np.arange(300) < 12, (500, 1)), axis=1).reshape(500, 10, 30)
    assert (folds.sum(axis=2) == 0).any(axis=1).mean() > 0.9
