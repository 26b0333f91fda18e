"""The source changes after release, and the students' copies still hold the old cells."""

import pytest
from nbformat.v4 import new_code_cell

from islcv.grading.reporting.records import Store

from .homework import Work, cell, grade, gradebook, source_notebook, write_source

START = "xs = [1, 2, -1, 99]\nys = [5, 6]"
SCHEME = "# Draw it.\n### BEGIN MARK SCHEME\nprint('scheme' + '_marker')\n### END MARK SCHEME"
# The set-up cells as released, and as mended.
MENDS = {
    "changed": ([f"{START}\nxs.remove(99)"], [f"{START}\nxs.remove(-1)"]),
    "line removed": ([f"{START}\nxs.remove(-1)\nys[0] = 0"], [f"{START}\nxs.remove(-1)"]),
    "cell removed": ([START, "xs.remove(-1)", "ys.clear()"], [START, "xs.remove(-1)"]),
}


def notebook_with(cells):
    notebook = source_notebook()
    task = cell(SCHEME, "task", points=1)
    task.metadata.nbgrader.update(task=True, grade=False)
    notebook.cells[2:2] = [new_code_cell(text, id=f"given-{n}") for n, text in enumerate(cells)]
    notebook.cells += [
        cell("assert (xs, ys, result > 0) == ([1, 2, 99], [5, 6], 1)", "q4", points=5)
    ]
    notebook.cells.append(task)
    return notebook


@pytest.mark.parametrize("mend", MENDS)
def test_an_old_line_never_runs_and_a_mark_scheme_never_shows(tmp_path, mend):
    released, mended = map(notebook_with, MENDS[mend])
    source = write_source(tmp_path / "course", released)
    Work(source).save(tmp_path / "in" / "untouched.ipynb")
    edited = Work(source, a1="result = fmean(x)")
    edited.cells[2].source += "\nfrom statistics import fmean"
    edited.save(tmp_path / "in" / "edited.ipynb")
    Work(source).without_metadata().save(tmp_path / "in" / "bare.ipynb")
    assert grade(write_source(source.parent, mended), tmp_path / "in", "-o", tmp_path / "out") == 0
    scores = {name: row["score"] for name, row in gradebook(tmp_path / "out").items()}
    assert (scores["untouched"], scores["edited"]) == ("11", "11")
    assert Store(tmp_path / "out").get("untouched").result.notes == []
    # With no checksum, a cell that was removed cannot be told from one that the student added.
    assert (
        scores["bare"] == "11"
        or "Marks were lost" in Store(tmp_path / "out").get("bare").result.notes[0]
    )
    assert "scheme_marker" not in (tmp_path / "out/feedback/untouched.html").read_text("utf-8")
