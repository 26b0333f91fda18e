"""Things that instructors' own notebooks do, and that the course's do not."""

import pytest
from nbformat.v4 import new_code_cell

from islcv.grading.running.rerun import Limits
from islcv.grading.running.scoring import prepare
from islcv.grading.source.assignment import read_assignment
from islcv.grading.source.notebooks import cells_of

from .homework import Work, cell, grade, gradebook, source_notebook, write_source

SCAFFOLD = "factor = 3\n### BEGIN SOLUTION\nshare = 1.0\n### END SOLUTION"
HIDDEN_SUM = "### BEGIN HIDDEN TESTS\nassert sum([share, share]) == 2\n### END HIDDEN TESTS"
QUESTIONS = ("credit", "summed", "tripled")
# The first answer, the cell that halves `size` as the student left it, and the marks.
CASES = {
    "right": ("factor = 3; share = 1.0", "size = size / 2", "111"),
    "skips_the_scaffolded_question": (None, "size = size / 2", "001"),
    "reformats_a_given_cell": ("factor = 3; share = 1.0", "size = size/2  # halved\nsize", "111"),
    "shadows_a_builtin": ("factor = 3; share = sum = 1.0", "size = size / 2", "111"),
    "earns_nan": ("factor = 3; share = np.float64('nan')", "size = size / 2", "001"),
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder, notebook = tmp_path_factory.mktemp("own"), source_notebook()
    notebook.cells += [
        new_code_cell("from toolkit import size"),
        cell("size = size / 2", "halve"),
        cell(SCAFFOLD, "b1", solution=True),
        cell("share", "credit", points=1),
        cell(HIDDEN_SUM, "summed", points=1),
        cell("triple = factor * size", "b2", solution=True),
        cell("assert triple == 12", "tripled", points=1),
    ]
    source = write_source(folder / "course", notebook)
    source.with_name("toolkit.py").write_text("size = 8")
    for name, (answer, halving, _) in CASES.items():
        work = Work(source, b1=answer, b2="triple = size * factor", halve=halving)
        work.save(folder / "in" / f"{name}.ipynb")
    assert grade(source, folder / "in", "-o", folder / "out") == 0
    return gradebook(folder / "out")


@pytest.mark.parametrize("name", CASES)
def test_marks(rows, name):
    assert "".join(rows[name][question] for question in QUESTIONS) == CASES[name][2]


def test_the_given_figure_is_drawn_once_and_shown_to_everyone(tmp_path, launcher):
    notebook = source_notebook()
    draw = "plt.figure(figsize=(1, 1)); plt.plot({}); show('A line.')"
    imports = "import matplotlib.pyplot as plt\nfrom islcv.plots import show"
    given = [imports, "%%capture\npass", "", draw.format("x"), "plt.plot([1]);"]
    notebook.cells[2:2] = map(new_code_cell, given)
    source = write_source(tmp_path, notebook)
    marker = prepare(read_assignment(source), launcher, Limits(), confined=False)
    work = Work(source, a1=f"{draw.format('-x')}\nplt.plot([2])\nresult = x.mean()")
    first, second = (marker.score(cells_of(work.notebook), 7).cells for _ in range(2))
    assert first == second
    assert [len(each.images) for each in second if each.images] == [1, 1, 2]
