"""Write the student copy of an assignment, once its tests have been proved."""

from pathlib import Path

import nbformat

from islcv.grading.reporting.records import write_whole
from islcv.grading.running import sandbox
from islcv.grading.running.launcher import Launcher
from islcv.grading.running.rerun import Limits
from islcv.grading.running.scoring import prepare
from islcv.grading.source.assignment import read_assignment, student_copy
from islcv.grading.source.support import copy_files


def release(source: Path, output: Path, *, limits: Limits, seeds: int) -> list[Path]:
    """Write the student copy and the files that it needs, and return their paths.

    The solution must earn full marks on the students' seed and on `seeds` others, and the blank
    must earn none. They run as submissions will, so that what passes here passes in grading.
    """
    assignment = read_assignment(source)
    folder, copy = assignment.path.parent, output / source.name
    if output.resolve() == folder or (copy.exists() and copy.samefile(source)):
        raise ValueError(
            f"The student copy would overwrite {source}. Choose another folder with -o."
        )
    with Launcher() as launcher:
        confined = sandbox.why_unavailable() is None
        marker = prepare(assignment, launcher, limits, confined=confined, private=[output])
        for seed in [None, *range(1, seeds + 1)]:
            marker.prove_solution(seed)
        marker.prove_blank()
    write_whole(copy, nbformat.writes(student_copy(assignment)) + "\n")
    files = sorted(marker.showing.files)
    copy_files(files, folder, output)
    return [copy, *(output / file.relative_to(folder) for file in files)]
