"""Grading again: after marking by hand, an interruption, a late file or a mended source."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
import zipfile
from functools import partial

import psutil
import pytest

from islcv.grading.reporting.records import FORMAT, GRADED, Result, Store
from islcv.grading.running import sandbox
from islcv.grading.running.scoring import Marker
from islcv.seeds import VARIABLE

from .homework import Work, grade, gradebook, marks_of, source_notebook, write_source


@pytest.fixture
def reruns(monkeypatch):
    """The seed of each submission that is run, as opposed to read back."""
    seeds, score = [], Marker.score
    monkeypatch.setattr(Marker, "score", lambda *given: seeds.append(given[2]) or score(*given))
    return seeds


def test_a_term_of_regrades(source, tmp_path, reruns):
    download, output = tmp_path / "download.zip", tmp_path / "out"
    with zipfile.ZipFile(download, "w") as archive:
        archive.writestr("ann_1_5_hw1.ipynb", Work(source).json())
        archive.writestr("zoë_LATE_2_6_hw1 (2).ipynb", Work(source, a2="").json())
        archive.writestr("cy_3_7_hw1.pdf", "%PDF")
    assert grade(source, download, "-o", output) == 0
    seed = json.loads((output / "run.json").read_text())["seed"]
    assert reruns == [seed, seed]

    def scores():
        return {student: row["score"] for student, row in gradebook(output).items()}

    assert scores() == {"ann_1": "6", "cy_3": "", "zoë_2": "4"}

    # Marks by hand join the total, overrule a test, and can grade a file that would not run.
    marks = (output / "marks.csv").read_text("utf-8-sig").replace("1,why,,4,", "1,why,3.5,4,Nice")
    marks += "zoë_2,q2,1\n" + "".join(f"cy_3,{name},1\n" for name in ("q1", "q2", "q3", "why"))
    (output / "marks.csv").write_text(marks, "utf-8")
    assert grade(source, download, "-o", output) == 0
    marked = {"ann_1": "9.5", "cy_3": "4", "zoë_2": "5"}
    assert (scores(), len(reruns)) == (marked, 2)
    assert "Nice" in (output / "feedback" / "ann_1.html").read_text("utf-8")

    # A late file alone leaves the class in place, and a changed answer is pointed out.
    late = Work(source, why="I have changed my mind.").save(tmp_path / "ann_LATE_1_9_hw1.ipynb")
    assert grade(source, late, "-o", output) == 0
    assert scores() == marked
    assert "changed after it was marked" in (output / "summary.html").read_text("utf-8")

    # A mended source re-runs on the same seed. A grade that it has not redone is withdrawn.
    mended = source_notebook()
    mended.cells[4].metadata.nbgrader.points = 2
    assert grade(write_source(source.parent, mended), late, "-o", output) == 0
    assert reruns == [seed] * 4
    assert (scores()["ann_1"], scores()["zoë_2"]) == ("10.5", "")
    assert (output / "marks.csv").read_text("utf-8") == marks


def test_the_first_download_does_not_undo_a_resubmission(source, tmp_path):
    first, output = Work(source, a3="").save(tmp_path / "download" / "ann.ipynb"), tmp_path / "out"
    late = Work(source).save(tmp_path / "late" / "ann.ipynb")

    def score(*arguments):
        assert grade(source, *arguments, "-o", output) == 0
        return gradebook(output)["ann"]["score"]

    assert [score(first), score(late), score(first)] == ["3", "6", "6"]
    assert "download/ann.ipynb. To go back" in (output / "summary.html").read_text("utf-8")
    assert score(first, late) == "6"
    assert list(gradebook(output)) == ["ann"]
    assert [score(first, "--seed=5"), score(late)] == ["", "6"]
    assert score(first, "--fresh") == "3"


@pytest.mark.usefixtures("no_kernels")
def test_a_renamed_file_is_not_counted_twice_unseen(source, tmp_path):
    work = Work(source).save(tmp_path / "final.ipynb")
    assert grade(source, work, "-o", tmp_path / "out") == 0
    assert grade(source, work.rename(tmp_path / "dana.ipynb"), "-o", tmp_path / "out") == 0
    assert "the same file as dana" in (tmp_path / "out" / "summary.html").read_text("utf-8")


@pytest.mark.usefixtures("cold")
def test_a_regrade_is_identical_and_one_file_suits_gradescope(source, tmp_path, monkeypatch):
    if sys.platform == "linux":  # too long a path for a socket, which only Linux's kernels use
        (tmp_path / ("long" * 40)).mkdir()
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path / ("long" * 40)))
    random = "import random\nprint(np.random.rand(), random.random(), set('abcdefg'))"
    work, output = Work(source).add("a1", random).save(tmp_path / "ann.ipynb"), tmp_path / "out"
    written = []
    for _ in range(2):
        assert grade(source, work, "-o", output, "--fresh") == 0
        written.append({file: file.read_bytes() for file in output.rglob("*.*")})
    assert written[0] == written[1]
    assert json.loads((output / "results.json").read_text())["score"] == 6


def is_alive(process):
    """A dead orphan may stay in the table for long, and `psutil.wait_procs` would wait for it."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.skipif(bool(sandbox.why_unavailable()), reason="no isolation here")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_an_interruption_keeps_finished_grades_and_leaves_no_kernel(
    source, tmp_path, reruns, capsys, stop
):
    handed_in, output = tmp_path / "in", tmp_path / "out"
    Work(source).save(handed_in / "ann.ipynb")
    Work(source, a2="import time; time.sleep(600)").save(handed_in / "bo.ipynb")
    command = ["grade", source, handed_in, "-o", output, "--jobs=2"]
    # A shell makes its background jobs ignore Ctrl-C, and their children inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    arguments = [sys.executable, "-m", "islcv", *command]
    with psutil.Popen(arguments, stderr=subprocess.PIPE, preexec_fn=heed) as grader:
        while not Store(output).get("ann"):
            assert grader.poll() is None
            time.sleep(0.05)
        assert grade(*command[1:]) == 1
        assert "Another `islcv grade`" in capsys.readouterr().err
        kernels = grader.children(recursive=True)
        grader.send_signal(getattr(signal, stop))
        assert b"Traceback" not in grader.communicate()[1]
    deadline = time.monotonic() + 3
    while alive := list(filter(is_alive, kernels)):
        assert time.monotonic() < deadline, alive
        time.sleep(0.02)
    assert Store(output).get("bo") is None
    Work(source).save(handed_in / "bo.ipynb")
    assert grade(*command[1:]) == 0
    assert len(reruns) == 1
    assert [marks_of(row) for row in gradebook(output).values()] == ["123", "123"]


def test_two_run_at_once_under_a_progress_bar_and_a_fault_costs_one(
    source, tmp_path, monkeypatch, capsys
):
    both = threading.Barrier(2, timeout=30)

    def score(*_):
        return Result(GRADED) if both.wait() else 1 / 0

    monkeypatch.setattr(Marker, "score", score)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    files = [Work(source).save(tmp_path / f"{name}.ipynb") for name in ("ann", "bo")]
    assert grade(source, *files, "-o", tmp_path / "out", "--jobs=2") == 0
    assert "2/2" in capsys.readouterr().err
    statuses = {row["status"] for row in gradebook(tmp_path / "out").values()}
    assert statuses == {GRADED, "the grader failed on it: ZeroDivisionError"}


def test_a_notebook_out_of_time_has_no_score(source, tmp_path):
    slow = Work(source).add("q1", "import time; time.sleep(600)").save(tmp_path / "ann.ipynb")
    assert grade(source, slow, "-o", tmp_path / "out", "--timeout=1", "--cell-timeout=1") == 0
    row = gradebook(tmp_path / "out")["ann"]
    assert (row["status"], row["score"]) == ("ran for more than 1 s in all", "")


def slow_answer(delay):
    """A right answer that is slow in the run that gives the marks, which alone sets the seed."""
    return f"import os, time\nif {VARIABLE!r} in os.environ: exec({delay!r})\nresult = x.mean()"


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to one core")
def test_a_busy_machine_costs_nothing(source, tmp_path):
    pin = f"import os, time\nos.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\n"
    work = "began, end = time.time(), time.process_time() + 0.6\n"
    work += "while time.process_time() < end: pass\nassert time.time() - began > 1\n"
    file = Work(source, a1=slow_answer(pin + work)).save(tmp_path / "ann.ipynb")
    busy = [sys.executable, "-Sc", pin + "while True: pass"]
    with contextlib.ExitStack() as closing:
        for _ in range(2):  # a session each, or the scheduler would give the two one share
            rival = closing.enter_context(subprocess.Popen(busy, start_new_session=True))
            closing.callback(rival.kill)
        assert grade(source, file, "-o", tmp_path / "out", "--cell-timeout=1") == 0
    assert marks_of(gradebook(tmp_path / "out")["ann"]) == "123"


def test_a_longer_limit_reruns_only_who_met_it(source, tmp_path, reruns):
    Work(source).save(tmp_path / "in" / "ann.ipynb")
    slow = Work(source, a1=slow_answer("time.sleep(2.5)")).save(tmp_path / "in" / "bo.ipynb")

    def marks(*arguments):
        assert grade(source, *arguments, "-o", tmp_path / "out") == 0
        return [marks_of(row) for row in gradebook(tmp_path / "out").values()]

    assert marks(tmp_path / "in", "--cell-timeout=1") == ["123", "023"]
    assert marks(slow, "--cell-timeout=9") == marks(tmp_path / "in") == ["123", "123"]
    assert len(reruns) == 3


@pytest.mark.usefixtures("no_kernels")
@pytest.mark.parametrize("change", ["name", "title", "cells"])
def test_another_assignment_with_the_same_question_names_is_refused(
    source, tmp_path, capsys, change
):
    work, other = Work(source).save(tmp_path / "ann.ipynb"), source_notebook()
    assert grade(source, work, "-o", tmp_path / "out") == 0
    before = {file: file.read_bytes() for file in (tmp_path / "out").rglob("*.json")}
    for each in {"name": [], "title": other.cells[:1], "cells": other.cells[1:]}[change]:
        each.source = each.source.replace("1", "4").replace("2", "5").replace("3", "6")
    second = write_source(tmp_path / "week2", other)
    second = second.rename(second.with_name("hw2.ipynb")) if change == "name" else second
    assert grade(second, work, "-o", tmp_path / "out") == 1
    assert "holds the grades for hw1.ipynb" in capsys.readouterr().err
    assert {file: file.read_bytes() for file in before} == before


@pytest.mark.usefixtures("no_kernels")
@pytest.mark.parametrize("on_gradescope", [False, True])
def test_gradescope_gets_the_assignment_among_other_uploads(source, tmp_path, on_gradescope):
    folder = tmp_path / "submission"
    Work(source).save(folder / "hw1.ipynb")
    Work(source, a3="").save(folder / "old try.ipynb")
    (folder / "scratch.ipynb").write_text('{"nbformat": 4, "metadata": {}, "cells": []}')
    if on_gradescope:
        (tmp_path / "submission_metadata.json").write_text("{}")
        Work(source).save(folder / "hw1.ipynb").rename(folder / "renamed.ipynb")
    assert grade(source, *folder.iterdir(), "-o", tmp_path / "results") == 0
    assert json.loads((tmp_path / "results" / "results.json").read_text())["score"] == 6


@pytest.mark.usefixtures("no_kernels")
def test_a_spreadsheet_beside_the_marks_is_not_ignored(source, tmp_path, capsys):
    command = source, Work(source).save(tmp_path / "ann.ipynb"), "-o", tmp_path / "out"
    assert grade(*command) == 0
    (tmp_path / "out" / "marks.xlsx").write_text("")
    assert grade(*command) == 1
    assert "marks.xlsx would be ignored" in capsys.readouterr().err


def test_nobody_is_graded_when_the_solution_fails(source, tmp_path, capsys):
    work = Work(source).save(tmp_path / "ann.ipynb")
    source.with_name("offset.txt").unlink()
    assert grade(source, work, "-o", tmp_path / "out") == 1
    assert "does not earn full marks for q3" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        ({"format": FORMAT + 1}, "not in format"),
        ({"format": FORMAT, "assignment": "hw2.ipynb", "questions": []}, "grades for hw2.ipynb"),
    ],
)
def test_a_folder_of_other_results_is_left_alone(source, tmp_path, capsys, stored, message):
    (tmp_path / "run.json").write_text(json.dumps(stored))
    assert grade(source, source, "-o", tmp_path) == 1
    assert message in capsys.readouterr().err
