"""A student's grade: what the tests gave, joined with the marks given by hand."""

from dataclasses import dataclass

from islcv.grading.reporting.marks import BONUS, PENALTY, MarksFile
from islcv.grading.reporting.records import GRADED, Record, Result
from islcv.grading.source.homework import Homework, qualified
from islcv.grading.submissions.names import Sender


@dataclass(frozen=True)
class Grade:
    """One row of the gradebook. None stands for a mark that is not known, which is never 0.

    `adjustments` holds any penalty, as a negative number, and any bonus.
    """

    student: str
    sender: Sender
    file: str
    other_files: list[str]
    status: str
    points: dict[str, float | None]
    adjustments: dict[str, float]
    comments: dict[str, str]
    reasons: dict[str, str]
    notes: list[str]

    @property
    def score(self) -> float | None:
        total = sum(filter(None, [*self.points.values(), *self.adjustments.values()]))
        return max(total, 0) if self.status == GRADED else None

    @property
    def unmarked(self) -> list[str]:
        return [
            name for name, mark in self.points.items() if mark is None and self.status == GRADED
        ]

    @property
    def needs_a_look(self) -> bool:
        return self.status != GRADED or bool(self.notes)


def grade_of(record: Record, homework: Homework, marks: MarksFile) -> Grade:
    """A mark given by hand wins over a test's. Marking every question grades an ungraded file."""
    result = record.result
    absent = [notebook for notebook in homework.notebooks if notebook not in record.attempts]
    missed = [question.name for question in homework.questions if question.notebook in absent]
    tested = result.points | dict.fromkeys(missed, 0.0)
    extras = {
        name: sign for name, sign in ((PENALTY, -1), (BONUS, 1)) if name not in homework.points
    }
    given = {name: marks.get(record.student, name) for name in [*homework.points, *extras]}
    points = {
        name: tested.get(name) if given[name].points is None else given[name].points
        for name in homework.points
    }
    used = [attempt.file for _, attempt in sorted(record.attempts.items())]
    notes = [*record.notes, *_choices(record, used), *result.notes, *_changes(record, marks)]
    notes += [f"{notebook} was not handed in, and its questions have 0." for notebook in absent]
    status = result.status
    if status != GRADED and None not in points.values():
        status, notes = GRADED, [*notes, f"Marked wholly by hand ({status})."]
    return Grade(
        student=record.student,
        sender=record.sender,
        file="; ".join(used),
        other_files=[file for file in record.files if file not in used],
        status=status,
        points=points,
        adjustments={
            name: sign * size for name, sign in extras.items() if (size := given[name].points)
        },
        comments={name: mark.comment for name, mark in given.items()},
        reasons=_reasons(result, homework, points, missed),
        notes=notes,
    )


def _reasons(
    result: Result, homework: Homework, points: dict[str, float | None], missed: list[str]
) -> dict[str, str]:
    """Why marks were lost, for the questions on which they still are."""
    written = (each.name for each in homework.questions if each.by_hand)
    blank = [name for name in written if name in result.points and not points[name]]
    reasons = result.reasons | dict.fromkeys(blank, "It is blank.")
    reasons |= {name: "Not handed in." for name in missed if not points[name]}
    return {
        name: why for name, why in reasons.items() if points.get(name) != homework.points.get(name)
    }


def _choices(record: Record, used: list[str]) -> list[str]:
    notes = [
        f"This file replaces {location}. To go back, grade that one with --fresh."
        for attempt in record.attempts.values()
        for location in attempt.replaced.values()
    ]
    if unused := [file for file in record.rivals if file not in used]:
        notes.append(f"Used {', '.join(used)}. Not used: {', '.join(unused)}.")
        notes += ["If each file is another student's, add --each-file."] * (len(unused) > 1)
    return notes


def _changes(record: Record, marks: MarksFile) -> list[str]:
    return [
        f"The answer to {name} changed after it was marked. The mark still counts."
        for notebook, attempt in record.attempts.items()
        for question, earlier in attempt.marked_before_change.items()
        if marks.get(record.student, name := qualified(notebook, question)).points == earlier
    ]
