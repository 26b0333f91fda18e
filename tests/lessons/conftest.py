"""Hold the numbers that questions quote to the computation."""

import re

import nbformat
import pytest

from islcv.exercises.questions import read_questions
from tools.refresh import NOTEBOOKS

NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?(?:%|(?<=\d))")


def sections(lesson):
    found = [[]]
    for cell in lesson.cells:
        if cell.cell_type == "markdown" and re.search("(?m)^## ", cell.source):
            found.append([])
        found[-1].append(cell)
    return found


def printed(cells):
    """Stored text, which nbval holds to the code. A picture's text is only its description."""
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    shown = [output for output in outputs if "image/png" not in output.get("data", {})]
    return [output.get("text") or output.data.get("text/plain", "") for output in shown]


def numbers(texts):
    return set(NUMBER.findall(" ".join(texts)))


@pytest.fixture
def check_quotes():
    """Each decimal or percentage in an explanation is given, printed nearby, or ``computed``."""

    def check(number, *computed):
        (path,) = NOTEBOOKS.glob(f"{number}-*.ipynb")
        loose = set()
        for cells in sections(nbformat.read(path, as_version=4)):
            for question in read_questions(cells):
                labels, _, explanations = zip(*question.options, strict=True)
                held = numbers([question.stem, *labels, *printed(cells), *computed])
                loose |= {n for n in numbers(explanations) - held if "." in n or "%" in n}
        assert not loose, f"Nothing holds {sorted(loose)} to a computation."

    return check
