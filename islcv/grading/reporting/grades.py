"""A student's grade: what the tests gave, joined with the marks given by hand."""

from dataclasses import dataclass

from islcv.grading.reporting.marks import MarksFile
from islcv.grading.reporting.records import GRADED, Record
from islcv.grading.source.assignment import Assignment


@dataclass(frozen=True)
class Grade:
    """One row of the gradebook. None stands for a mark that is not known, which is never 0."""

    student: str
    file: str
    status: str
    points: dict[str, float | None]
    comments: dict[str, str]
    notes: list[str]

    @property
    def score(self) -> float | None:
        return sum(filter(None, self.points.values())) if self.status == GRADED else None

    @property
    def unmarked(self) -> list[str]:
        return [
            name for name, mark in self.points.items() if mark is None and self.status == GRADED
        ]

    @property
    def needs_a_look(self) -> bool:
        return self.status != GRADED or bool(self.notes)


def grade_of(record: Record, assignment: Assignment, marks: MarksFile) -> Grade:
    """A mark given by hand wins over a test's. Marking every question grades an ungraded file."""
    result = record.result
    given = {name: marks.get(record.student, name) for name in assignment.points}
    tested = result.points if result.status == GRADED else {}
    points = {
        name: tested.get(name) if mark.points is None else mark.points
        for name, mark in given.items()
    }
    notes = record.notes + result.notes
    notes += [
        f"The answer to {name} changed after it was marked. The mark still counts."
        for name, earlier in record.marked_before_change.items()
        if name in given and given[name].points == earlier
    ]
    notes += [
        f"This file replaces {location}. To go back, grade that one with --fresh."
        for location in record.replaced.values()
    ]
    status = result.status
    if status != GRADED and None not in points.values():
        status, notes = GRADED, [*notes, f"Marked wholly by hand ({status})."]
    comments = {name: mark.comment for name, mark in given.items()}
    return Grade(record.student, record.file, status, points, comments, notes)
