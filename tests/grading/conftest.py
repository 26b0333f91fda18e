from contextlib import nullcontext

import pytest

from islcv.grading.reporting import feedback
from islcv.grading.reporting.records import GRADED, Result
from islcv.grading.running import sandbox
from islcv.grading.running.launcher import Launcher
from islcv.grading.running.scoring import Marker
from islcv.grading.submissions import alignment

from .homework import RIGHT, write_source

COMMANDS = [f"islcv.grading.{name}.Launcher" for name in ("classroom", "check", "source.release")]


@pytest.fixture
def source(tmp_path):
    return write_source(tmp_path / "course")


@pytest.fixture(scope="session")
def launcher():
    with Launcher() as launcher:
        yield launcher


@pytest.fixture(scope="module", autouse=True)
def warm(request):
    """Every command forks its kernels from one template, whose start costs a second."""
    with pytest.MonkeyPatch.context() as patch:
        if not getattr(request.module, "OWN_LAUNCHER", False):
            for name in COMMANDS:
                patch.setattr(name, lambda: nullcontext(request.getfixturevalue("launcher")))
        yield


@pytest.fixture
def cold(monkeypatch):
    for name in COMMANDS:
        monkeypatch.setattr(name, Launcher)


@pytest.fixture
def no_kernels(monkeypatch):
    """Score by reading, for the tests of everything around the run: `aN` as in RIGHT earns `qN`."""

    def score(marker, cells, seed):
        if not alignment.resembles(marker.assignment, cells):
            return Result("does not look like this assignment")
        layout = alignment.align(marker.assignment, cells)
        right = {cell.grade_id for cell in cells if cell.text == RIGHT.get(cell.grade_id)}
        points = {t.name: t.points * (f"a{t.name[1:]}" in right) for t in layout.tests.values()}
        return Result(GRADED, points, cells=feedback.shown(layout, marker.assignment, {}))

    monkeypatch.setattr(Marker, "score", score)
    monkeypatch.setattr(Marker, "prove_solution", lambda *_: None)
    monkeypatch.setattr(sandbox, "readable_paths", lambda *_: [])
