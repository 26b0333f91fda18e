"""Grading against `nbgrader autograde`, and how it grows with the class.

Run as ``python -m benchmarks.grading``. Both tools grade the same notebooks as whole commands,
start-up included, on two cores, and must give the same marks. nbgrader grades one notebook at a
time and has no option for more; its CPU time is printed too, for a comparison core for core.
"""

import argparse
import contextlib
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil

from benchmarks.race import duration, header, line
from islcv.datasets import shipped
from islcv.grading.source.assignment import Role, read_assignment, student_copy

SEED = 7


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def write_class(source: Path, folder: Path, students: int) -> None:
    """Two in three students leave one question blank. No two notebooks are the same."""
    assignment = read_assignment(source)
    answers = [n for n, part in enumerate(assignment.parts) if part.role is Role.ANSWER]
    for student in range(students):
        notebook = student_copy(assignment)
        skipped = answers[student % len(answers)] if student % 3 else None
        for number in answers:
            if number != skipped:
                notebook.cells[number].source = f"{assignment.parts[number].cell.text}\n# {student}"
        path = folder / f"student{student:03}" / "hw" / source.name
        path.parent.mkdir(parents=True)
        nbformat.write(notebook, path)


def measure(folder: Path, *command: object) -> Cost:
    """Run a module's command line. Memory is its processes' total, a shared page once."""
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    environment = os.environ | threads | {"PATH": search, "ISLCV_SEED": str(SEED)}
    arguments = [sys.executable, "-m", *map(str, command)]
    with open(folder / "log.txt", "w", encoding="utf-8") as log:
        start, busy, peak = time.perf_counter(), _busy_seconds(), 0
        process = psutil.Popen(arguments, cwd=folder, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, _memory(process))
            with contextlib.suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                process.wait(1)
    if process.returncode:
        raise RuntimeError((folder / "log.txt").read_text(encoding="utf-8"))
    return Cost(time.perf_counter() - start, _busy_seconds() - busy, peak / 2**20)


def _busy_seconds() -> float:
    # The whole machine's, because a killed kernel's time is charged to no parent.
    times = psutil.cpu_times()
    return times.user + times.system


def _memory(process: psutil.Process) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for each in [process, *process.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                memory = each.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
    return total


def with_islcv(source: Path, course: Path) -> tuple[Cost, dict[str, float]]:
    cost = measure(
        course, "islcv", "grade", source, "submitted", "-o", "out", "--jobs=2", f"--seed={SEED}"
    )
    with open(course / "out" / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return cost, {row["student"]: float(row["score"]) for row in csv.DictReader(file)}


def with_nbgrader(source: Path, course: Path) -> tuple[Cost, dict[str, float]]:
    from nbgrader.api import Gradebook

    (course / "source" / "hw").mkdir(parents=True)
    shutil.copy(source, course / "source" / "hw")
    measure(course, "nbgrader", "generate_assignment", "hw")
    cost = measure(course, "nbgrader", "autograde", "hw")
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        return cost, {each.student_id: each.score for each in book.assignment_submissions("hw")}


def _report(label: str, cost: Cost) -> None:
    line(label, duration(cost.seconds), duration(cost.cpu_seconds), f"{cost.peak_mb:.0f} MB")


def main(students: int = 40, source: Path | None = None) -> None:
    source = (
        source or shipped("notebooks") / "assignments/source/a1-three-methods.ipynb"
    ).resolve()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    header(f"Grading `{source.stem}`", "Time", "CPU time", "Peak memory")
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        write_class(source, small / "submitted", students)
        write_class(source, large / "submitted", 10 * students)
        ours, our_marks = with_islcv(source, small)
        _report(f"islcv, {students}", ours)
        theirs, their_marks = with_nbgrader(source, small)
        _report(f"nbgrader, {students}", theirs)
        if our_marks != their_marks:
            raise RuntimeError(f"The marks differ: {our_marks} against {their_marks}.")
        tenfold, _ = with_islcv(source, large)
        _report(f"islcv, {10 * students}", tenfold)
    print(f"\nThe same marks, {theirs.seconds / ours.seconds:.1f} times as fast as nbgrader.")
    print(
        f"Ten times the class takes {tenfold.seconds / ours.seconds:.1f} times as long, "
        f"in {tenfold.peak_mb / ours.peak_mb:.2f} times the memory."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=40, help="the size of the smaller class")
    parser.add_argument("--source", type=Path, help="a source notebook that needs no other file")
    main(**vars(parser.parse_args()))
