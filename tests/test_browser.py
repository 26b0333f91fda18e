"""Every lesson in real JupyterLab, over two days. Choose one with ``-k lesson01``."""

import re
import shutil
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from islcv.widgets.lesson15 import Exam
from islcv.widgets.live import WAKE, WIDGET_VIEW
from tools import browser
from tools.refresh import METADATA, lessons

pytestmark = pytest.mark.skipif(
    browser.find_chromium() is None,
    reason="no Chromium for the browser test: put it on the PATH, or name it in CHROMIUM",
)
PICTURES = ".jp-OutputArea img:is([alt], [title]):visible"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def lab():
    with browser.jupyterlab() as lab:
        yield lab


@pytest.fixture(scope="class")
def next_day(lab):
    lab.restart()
    return lab


def with_each_code_cell_twice(path, folder):
    lesson, cells = nbformat.read(path, as_version=4), []
    for cell in lesson.cells:
        cells.append(cell)
        if cell.cell_type == "code":
            cells.append(deepcopy(cell))
            cells[-1].id = f"{cell.id}-again"
    lesson.cells = cells
    nbformat.write(lesson, folder / path.name)
    return folder / path.name


def said(path):
    """Each cell's text output."""
    outputs = (cell.get("outputs", []) for cell in nbformat.read(path, as_version=4).cells)
    texts = (
        [o.get("text") or o.get("data", {}).get("text/plain", "") for o in os] for os in outputs
    )
    return [re.sub("Timing: .*", "", "".join(text)) for text in texts]


def count(text, path):
    return path.read_text(encoding="utf-8").count(text)


class TwoDays:
    """The second test opens what the first one saved."""

    def test_it_reads_and_runs_each_cell_twice_and_moves(self, lab, path):
        copy = with_each_code_cell_twice(path, lab.folder)
        stored, pictures = said(copy), count('"image/png":', copy)
        with lab.open(copy) as lesson:
            expect(lesson.page.locator(PICTURES)).to_have_count(pictures)
            assert lesson.page.locator(".jp-Notebook details[open]").count() == 0
            option = lesson.page.locator(".jp-RenderedMarkdown details:has(strong)").first
            expect(option.locator("strong").first).to_be_hidden()
            option.locator("summary").click()
            expect(option.locator("strong").first).to_be_visible()

            with lesson.out_of_sight():
                lesson.run_all()
            expect(lesson.page.locator(PICTURES)).to_have_count(pictures)
            assert WAKE not in lesson.page.inner_text(".jp-Notebook")
            assert len(lesson.widgets()) == count(f"picture. {WAKE}", copy)
            for widget in lesson.widgets()[1::2]:
                assert browser.controls(widget)
                for control in browser.controls(widget):
                    before = browser.picture(widget)
                    browser.move(widget, control)
                    assert browser.picture(widget) != before
            assert lesson.errors() == []
            lesson.save()
        assert said(copy) == stored

    def test_the_next_day_it_shows_every_picture_and_how_to_wake_it(self, next_day, path):
        copy = next_day.folder / path.name
        with next_day.open(copy) as lesson:
            expect(lesson.page.locator(PICTURES)).to_have_count(count('"image/png":', copy))
            dead = lesson.page.locator(".jp-OutputArea-output", has_text="model not found")
            expect(dead).to_have_count(count(f'"{WIDGET_VIEW}":', copy))
            text = lesson.page.inner_text(".jp-Notebook")
            assert text.count(WAKE) == count(WAKE, copy)
            assert "model not found" not in text


def every(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: f"lesson{path.name[:2]}")


# Two classes, so that two workers share the lessons.
@every(lessons()[::2])
class TestEvenLessons(TwoDays):
    pass


@every(lessons()[1::2])
class TestOddLessons(TwoDays):
    pass


EVERY_CONTROL = """
from islcv.widgets import *

class Sum(Explorer):
    alt = "A level line."
    def compute(self, **values): return 1 / (5 - sum(values.values()))
    def backdrop(self, figure): self.ax = figure.subplots()
    def draw(self, result): self.ax.axhline(result)
    def readout(self, result): return str(result)

Sum(a=choice("a", [0, 1], 0), b=switch("b"), c=steps("c", [0, 1], 0), d=reshuffle())
"""


def test_every_kind_of_control_moves_and_a_live_error_is_shown(lab, tmp_path):
    path = tmp_path / "controls.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(EVERY_CONTROL)], metadata=METADATA), path)
    with lab.open(path) as lesson:
        lesson.run_all()
        (widget,) = lesson.widgets()
        for control in browser.controls(widget):
            browser.move(widget, control)
        assert lesson.errors() == []
        widget.locator("button").click()
        lesson.page.locator(".islcv-error").wait_for()
        assert lesson.errors() == ["ZeroDivisionError: division by zero"]


def test_the_exam_gives_a_score_and_opens_a_section_to_read_again(lab):
    questions = Exam().questions
    shutil.copy(lessons()[10], lab.folder)
    with lab.open(lessons()[15]) as lesson:
        lesson.run_all()
        exam = lesson.page.locator(".islcv-live")
        for number, question in enumerate(questions, 1):
            expect(exam).to_contain_text(f"Question {number}.")
            right = [option.is_right for option in question.options].index(True)
            exam.locator(".widget-hbox button").nth(right - 1 if number == 1 else right).click()
            exam.locator("button.mod-primary").click()
        expect(exam).to_contain_text("Your score: 29 of 30.")
        exam.get_by_role("link").click()
        heading = lesson.page.get_by_role("heading", name="Grouped folds")
        expect(heading).to_be_in_viewport()
