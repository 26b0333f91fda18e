"""Write the gradebook and the pages."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from statistics import mean, median
from typing import Any

import nbformat

from islcv.grading.folder import Settings
from islcv.grading.lms.delivery import Delivery, write_delivery
from islcv.grading.reporting import gradescope
from islcv.grading.reporting.grades import Grade
from islcv.grading.reporting.marks import as_text, csv_text
from islcv.grading.reporting.pages import TEMPLATES, number
from islcv.grading.reporting.records import GRADED, Result, Shown, Store, file_stem, write_whole
from islcv.grading.reporting.similarity import near_identical
from islcv.grading.source.assignment import GRADEBOOK_COLUMNS
from islcv.grading.source.homework import Homework, Question
from islcv.grading.submissions.names import CANVAS

_BINS = 10


def write_reports(
    store: Store,
    homework: Homework,
    grades: list[Grade],
    settings: Settings,
    delivery: Delivery | None,
) -> None:
    output = store.output
    _write_gradebook(output / "grades.csv", homework, grades)
    gradescope.write_results(output, homework, grades)
    for grade, result in _with_results(grades, store):
        page = output / "feedback" / f"{file_stem(grade.student)}.html"
        _render(page, "feedback.html", homework, grade=grade, cells=result.cells)
    for question in homework.questions:
        if question.by_hand:
            page = output / "written" / f"{question.name}.html"
            answers = _answers(question, grades, store)
            _render(page, "written.html", homework, question=question, answers=answers)
            _write_marking_notebook(output / "marking.ipynb")
    write_delivery(delivery, output)
    _render(
        output / "summary.html",
        "summary.html",
        homework,
        grades=grades,
        seed=settings.seed,
        delivery=delivery,
        late={grade.student: _lateness(grade, settings.due, delivery) for grade in grades},
        alike=near_identical(store, homework),
        **_spread(homework, grades),
    )


def _with_results(grades: list[Grade], store: Store) -> Iterator[tuple[Grade, Result]]:
    return ((grade, record.result) for grade in grades if (record := store.get(grade.student)))


def _render(path: Path, template: str, homework: Homework, **values: Any) -> None:
    path.parent.mkdir(exist_ok=True)
    with open(path, "w", encoding="utf-8") as page:
        page.writelines(TEMPLATES.get_template(template).generate(homework=homework, **values))


def _write_gradebook(path: Path, homework: Homework, grades: list[Grade]) -> None:
    extras = sorted({name for grade in grades for name in grade.adjustments})
    rows = [
        [*map(as_text, (grade.student, grade.file, grade.status))]
        + [number(mark) for mark in (grade.score, homework.max_score, *grade.points.values())]
        + [number(grade.adjustments.get(name)) for name in extras]
        for grade in grades
    ]
    header = [*GRADEBOOK_COLUMNS, *map(as_text, homework.points), *extras]
    # Without the byte-order mark, Excel garbles accents.
    write_whole(path, csv_text([header, *rows]), "utf-8-sig")


def _write_marking_notebook(path: Path) -> None:
    if not path.exists():
        cell = nbformat.v4.new_code_cell("from islcv.grading import mark\n\nmark()", id="mark")
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
        write_whole(path, nbformat.writes(notebook))


def _answers(
    question: Question, grades: list[Grade], store: Store
) -> Iterator[tuple[Grade, list[Shown]]]:
    for grade, result in _with_results(grades, store):
        if grade.status == GRADED or result.cells:
            yield grade, result.answer(question.name)


def _lateness(grade: Grade, due: str, delivery: Delivery | None) -> str:
    """What the download or the sheet says about a late submission."""
    sender = grade.sender
    if sender.system != CANVAS and due and sender.when[4:5] == "-":
        minutes = (
            datetime.fromisoformat(sender.when) - datetime.fromisoformat(due)
        ).total_seconds() / 60
        if minutes >= 1:
            return f"Late by {minutes // 60:.0f} h {minutes % 60 // 1:.0f} min"
    if delivery and (person := delivery.matched.get(grade.student)) and person.status:
        return person.status
    return "Late" * sender.late


def _spread(homework: Homework, grades: list[Grade]) -> dict[str, Any]:
    scores = [grade.score for grade in grades if grade.score is not None]
    bins = [
        min(int(_BINS * score / (homework.max_score or 1) + 1e-9), _BINS - 1) for score in scores
    ]
    questions = []
    for question in homework.questions:
        marks = [mark for grade in grades if (mark := grade.points[question.name]) is not None]
        if marks and question.points:
            questions.append((mean(marks) / question.points, len(marks), question))
    return {
        "scores": scores,
        "median": median(scores) if scores else None,
        "histogram": [bins.count(position) for position in range(_BINS)],
        "hardest": sorted(questions, key=lambda row: row[0]),
    }
