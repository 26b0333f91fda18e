"""Write the student copy of an assignment, once its tests have been proved."""

from pathlib import Path

import nbformat

from islcv.grading.reporting.records import write_whole
from islcv.grading.running import sandbox
from islcv.grading.running.launcher import Launcher
from islcv.grading.running.rerun import Limits
from islcv.grading.running.scoring import Marker, prepare
from islcv.grading.source.assignment import student_copy
from islcv.grading.source.homework import read_homework
from islcv.grading.source.support import copy_files


def release(
    source: Path, output: Path, *, limits: Limits, seeds: int
) -> tuple[list[Path], list[Path]]:
    """Write the student copies and their files. Return those, and the files that are withheld.

    The solution must earn full marks on the students' seed and on `seeds` others, and the blank
    must earn none. They run as submissions will, so that what passes here passes in grading.
    """
    assignments = list(read_homework(source).notebooks.values())
    folder = assignments[0].path.parent
    copies = [output / assignment.path.name for assignment in assignments]
    for copy in copies:
        if output.resolve() == folder or (copy.exists() and copy.samefile(folder / copy.name)):
            raise ValueError(
                f"The student copy would overwrite {source}. Choose another folder with -o."
            )
    with Launcher() as launcher:
        confined = sandbox.why_unavailable() is None
        markers = [
            prepare(each, launcher, limits, confined=confined, private=[output])
            for each in assignments
        ]
        for marker in markers:
            _prove(marker, seeds)
    for copy, assignment in zip(copies, assignments, strict=True):
        write_whole(copy, nbformat.writes(student_copy(assignment)) + "\n")
    files = sorted({file for marker in markers for file in marker.showing.files})
    copy_files(files, folder, output)
    withheld = {file for marker in markers for file in marker.marking.files} - {*files}
    return [*copies, *(output / file.relative_to(folder) for file in files)], sorted(withheld)


def _prove(marker: Marker, seeds: int) -> None:
    for seed in [None, *range(1, seeds + 1)]:
        marker.prove_solution(seed)
    marker.prove_handout()
    marker.prove_blank()
