"""Find the widget that a cell shows, and make it as the notebook does, with no kernel."""

import ast
import re
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from io import StringIO
from typing import Any, NamedTuple

import matplotlib
import nbformat
from nbformat import NotebookNode

from islcv.datasets import shipped
from islcv.widgets import Explorer, explorers


class Recipe(NamedTuple):
    """A widget, and the cells that make it if it is given arguments. The last one is the call."""

    widget: type[Explorer]
    code: tuple[str, ...] = ()

    def make(self) -> Explorer:
        """A new widget, as the reader of the notebook first sees it."""
        if not self.code:
            return self.widget()
        names: dict[str, Any] = {}
        matplotlib.use("agg")  # The cells draw, and must open no window.
        with matplotlib.rc_context(), redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            for source in self.code[:-1]:
                exec(source, names)
            return eval(self.code[-1], names)


def pictured(output: NotebookNode) -> type[Explorer] | None:
    """The widget, if any, of which this output is the still picture."""
    return _widgets_by_alt().get(output.get("data", {}).get("text/plain"))


def recipe(cells: list[NotebookNode]) -> Recipe | None:
    """How to make the widget that the last of these cells shows, if that can be done safely.

    Arguments depend on the cells above. Those are run only if they are the course's own, word for
    word, so that building a folder never runs the code in it.
    """
    widget = next(filter(None, map(pictured, cells[-1].get("outputs", []))), None)
    if widget is None:
        return None
    with suppress(SyntaxError, IndexError):  # IPython's magics; a cell that was emptied
        last = ast.unparse(ast.parse(cells[-1].source).body[-1])
        if re.fullmatch(rf"(\w+\.)*{widget.__name__}\(\)", last):
            return Recipe(widget)
    code = _code(cells)
    is_the_courses = any(lesson[: len(code)] == code for lesson in _shipped_code())
    return Recipe(widget, code) if is_the_courses else None


def _code(cells: list[NotebookNode]) -> tuple[str, ...]:
    return tuple(cell.source for cell in cells if cell.cell_type == "code" and cell.source.strip())


@cache
def _shipped_code() -> list[tuple[str, ...]]:
    lessons = shipped("notebooks").glob("*.ipynb")
    return [_code(nbformat.read(lesson, as_version=4).cells) for lesson in lessons]


@cache
def _widgets_by_alt() -> dict[str, type[Explorer]]:
    return {widget.alt: widget for widget in explorers()}
