"""Write the gradebook, the pages and Gradescope's results."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from typing import Any

import jinja2

from islcv.grading.reporting.grades import Grade
from islcv.grading.reporting.marks import csv_text
from islcv.grading.reporting.records import GRADED, Record, Shown, Store, file_stem, write_whole
from islcv.grading.source.assignment import GRADEBOOK_COLUMNS, Assignment, Part

_BINS = 10


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("islcv.grading.reporting"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.filters.update(number=number, stem=file_stem)


def write_reports(
    output: Path, assignment: Assignment, grades: list[Grade], store: Store, seed: int
) -> None:
    _write_gradebook(output / "grades.csv", assignment, grades)
    (output / "results.json").unlink(missing_ok=True)
    for grade, record in _with_records(grades, store):
        stem = file_stem(grade.student)
        page = output / "feedback" / f"{stem}.html"
        _render(page, "feedback.html", assignment, grade=grade, result=record.result)
        results = json.dumps(_gradescope(assignment, grade, record), indent=1)
        write_whole(output / "gradescope" / stem / "results.json", results)
        if len(grades) == 1:  # Gradescope grades one submission at a time, and looks here
            write_whole(output / "results.json", results)
    for question in assignment.questions:
        if question.by_hand:
            page = output / "written" / f"{question.name}.html"
            answers = _answers(question, grades, store)
            _render(page, "written.html", assignment, question=question, answers=answers)
    summary = _summary(assignment, grades)
    _render(
        output / "summary.html", "summary.html", assignment, grades=grades, seed=seed, **summary
    )


def _with_records(grades: list[Grade], store: Store) -> Iterator[tuple[Grade, Record]]:
    return ((grade, record) for grade in grades if (record := store.get(grade.student)))


def _render(path: Path, template: str, assignment: Assignment, **values: Any) -> None:
    path.parent.mkdir(exist_ok=True)
    with open(path, "w", encoding="utf-8") as page:
        page.writelines(_PAGES.get_template(template).generate(assignment=assignment, **values))


def _write_gradebook(path: Path, assignment: Assignment, grades: list[Grade]) -> None:
    rows = [
        [grade.student, grade.file, grade.status]
        + [number(mark) for mark in (grade.score, assignment.max_score, *grade.points.values())]
        for grade in grades
    ]
    # Without the byte-order mark, Excel garbles accents.
    write_whole(path, csv_text([[*GRADEBOOK_COLUMNS, *assignment.points], *rows]), "utf-8-sig")


def _answers(
    question: Part, grades: list[Grade], store: Store
) -> Iterator[tuple[Grade, list[Shown]]]:
    for grade, record in _with_records(grades, store):
        if grade.status == GRADED or record.result.cells:
            yield grade, record.result.answer(question.name)


def _gradescope(assignment: Assignment, grade: Grade, record: Record) -> dict[str, Any]:
    if grade.score is None:  # with no score, Gradescope shows an error instead of a 0
        return {"output": f"Not graded: {grade.status}.", "output_format": "text"}
    tests = []
    for name, out_of in assignment.points.items():
        mark = grade.points[name]
        reason = record.result.reasons.get(name, "") if mark != out_of else ""
        said = "Not marked yet." if mark is None else f"{reason} {grade.comments[name]}".strip()
        score = {} if mark is None else {"score": mark}
        tests.append({"name": name, **score, "max_score": out_of, "output": said})
    return {"score": grade.score, "test_output_format": "text", "tests": tests}


def _summary(assignment: Assignment, grades: list[Grade]) -> dict[str, Any]:
    scores = [grade.score for grade in grades if grade.score is not None]
    bins = [
        min(int(_BINS * score / (assignment.max_score or 1) + 1e-9), _BINS - 1) for score in scores
    ]
    questions = []
    for question in assignment.questions:
        marks = [mark for grade in grades if (mark := grade.points[question.name]) is not None]
        if marks and question.points:
            questions.append((mean(marks) / question.points, len(marks), question))
    return {
        "scores": scores,
        "median": median(scores) if scores else None,
        "histogram": [bins.count(position) for position in range(_BINS)],
        "hardest": sorted(questions, key=lambda row: row[0]),
    }
