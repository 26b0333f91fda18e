"""Write results in the form that Gradescope reads."""

import json
from pathlib import Path, PurePosixPath
from typing import Any

from islcv.grading.reporting.grades import Grade
from islcv.grading.reporting.records import file_stem, write_whole
from islcv.grading.source.homework import Homework


def write_results(output: Path, homework: Homework, grades: list[Grade]) -> None:
    (output / "results.json").unlink(missing_ok=True)
    only = _only_submission(homework, grades)
    for grade in grades:
        results = json.dumps(_results(homework, grade), indent=1)
        write_whole(output / "gradescope" / file_stem(grade.student) / "results.json", results)
        if grade is only:  # Gradescope grades one submission at a time, and looks here
            write_whole(output / "results.json", results)


def _only_submission(homework: Homework, grades: list[Grade]) -> Grade | None:
    """Among one student's loose files: the one that is the assignment, or else has its name."""
    if len(grades) > 1 and any(grade.sender.system or "/" in grade.file for grade in grades):
        return None
    found = [grade for grade in grades if grade.score is not None] or grades
    if len(found) > 1:
        found = [grade for grade in found if PurePosixPath(grade.file).name == homework.path.name]
    return found[0] if len(found) == 1 else None


def _results(homework: Homework, grade: Grade) -> dict[str, Any]:
    if grade.score is None:  # with no score, Gradescope shows an error instead of a 0
        return {"output": f"Not graded: {grade.status}.", "output_format": "text"}
    tests = []
    for name, out_of in homework.points.items():
        mark, reason = grade.points[name], grade.reasons.get(name, "")
        said = "Not marked yet." if mark is None else f"{reason} {grade.comments[name]}".strip()
        score = {} if mark is None else {"score": mark}
        tests.append({"name": name, **score, "max_score": out_of, "output": said})
    return {"score": grade.score, "test_output_format": "text", "tests": tests}
