import subprocess
import sys

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from tools.refresh import NOTEBOOKS, refresh

CELLS = [
    "import time\nprint(f'Timing: {time.time_ns()} ns')\nprint('MSE', 19.25)",
    "from islcv.widgets.lesson01 import DegreeExplorer\nDegreeExplorer()",
]


def write(path, sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return path


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("lesson") / "lesson.ipynb", CELLS)
    refresh(path)
    return path


def test_a_second_refresh_changes_nothing(refreshed):
    before = refreshed.read_bytes()
    refresh(refreshed)
    assert refreshed.read_bytes() == before
    assert b"image/png" in before
    assert b"vnd.jupyter.widget" not in before


def test_a_failing_notebook_is_left_as_it_was(tmp_path):
    path = write(tmp_path / "broken.ipynb", ["1 / 0"])
    before = path.read_bytes()
    with pytest.raises(CellExecutionError):
        refresh(path)
    assert path.read_bytes() == before


def test_nbval_forgives_a_timing_and_fails_a_changed_number(refreshed, tmp_path):
    text = refreshed.read_text(encoding="utf-8")
    changed = text.replace("MSE 19.25", "MSE 19.26").replace("test MSE 2.45", "test MSE 2.46")
    cells = [cell for version in (text, changed) for cell in nbformat.reads(version, 4).cells]
    for number, cell in enumerate(cells):
        cell.id = str(number)
    nbformat.write(new_notebook(cells=cells), tmp_path / "twice.ipynb")
    project = ["-c", "pyproject.toml", "-p", "conftest", "-p", "no:cacheprovider"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", *project, "--rootdir", tmp_path, "-rf", tmp_path],
        cwd=NOTEBOOKS.parent,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert "2 failed, 2 passed" in run.stdout, run.stdout + run.stderr
    assert "twice.ipynb::Cell 2" in run.stdout
    assert "twice.ipynb::Cell 3" in run.stdout
