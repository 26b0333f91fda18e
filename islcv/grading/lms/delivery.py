"""What goes back to the learning management system: its sheet filled in, and the feedback."""

import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from islcv.grading.lms.matching import ClassList
from islcv.grading.lms.sheets import Person, Sheet
from islcv.grading.reporting.grades import Grade
from islcv.grading.reporting.records import file_stem, write_whole
from islcv.grading.submissions.names import BRIGHTSPACE, CANVAS, MOODLE, Sender

_FILES = ("gradebook.csv", "feedback.zip")


@dataclass
class Delivery:
    """`marks` are by row of the sheet, and `pages` gives each student's name in the zip.

    `matched` has the sheet's people by student. `absent` are those that no file may belong to.
    """

    sheet: Sheet
    scale: float
    marks: dict[int, str] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)
    matched: dict[str, Person] = field(default_factory=dict)
    absent: list[Person] = field(default_factory=list)
    unmatched: list[tuple[Grade, str]] = field(default_factory=list)
    held_back: list[tuple[Grade, str]] = field(default_factory=list)
    remarks: list[tuple[Grade, str]] = field(default_factory=list)

    def describe(self, output: Path) -> str:
        sheet = self.sheet
        scaled = f", scaled to its maximum of {sheet.maximum:g}" * (self.scale != 1)
        counts = {
            "Left empty": len(self.held_back),
            "Matched to nobody": len(self.unmatched),
            "Handed in nothing": len(self.absent),
        }
        return (
            f"Filled in {len(self.marks)} of {len(sheet.people)} marks in {sheet.system}'s column "
            f"{sheet.column.title!r}{scaled}: {output / 'upload'}"
        ) + "".join(f"\n  {what}: {count}" for what, count in counts.items() if count)


def plan_delivery(sheet: Sheet, grades: list[Grade], max_score: float) -> Delivery:
    delivery, class_list = Delivery(sheet, sheet.maximum / (max_score or 1)), ClassList(sheet)
    candidates = {grade.student: class_list.candidates(grade.sender) for grade in grades}
    claims = Counter(people[0] for people in candidates.values() if len(people) == 1)
    for grade in grades:
        people = candidates[grade.student]
        if not people:
            by_name = sheet.system == grade.sender.system == BRIGHTSPACE
            advice = " Export the sheet with first and last names, if it lacks them." * by_name
            delivery.unmatched.append((grade, f"It matches nobody in the sheet.{advice}"))
        elif len(people) > 1:
            why = f"{len(people)} people in the sheet have this name, so it is given to neither."
            delivery.unmatched.append((grade, why))
        elif claims[people[0]] > 1:
            whom = people[0].name or people[0].id
            why = f"Another submission also matches {whom}, so neither is given to them."
            delivery.unmatched.append((grade, why))
        else:
            delivery.matched[grade.student] = people[0]
            _fill_in(delivery, grade, people[0])
    seen = {person for people in candidates.values() for person in people}
    delivery.absent = [person for person in sheet.people if person not in seen]
    return delivery


def _fill_in(delivery: Delivery, grade: Grade, person: Person) -> None:
    sheet, before = delivery.sheet, delivery.sheet.mark(person)
    if grade.score is None or grade.unmarked or before.upper() == "EX":
        why = "Not graded." if grade.score is None else "It lacks marks by hand."
        why = "The sheet excuses them." if before.upper() == "EX" else why
        delivery.held_back.append((grade, why + f" Its {before!r} stays." * bool(before)))
        return
    score = grade.score * delivery.scale
    if sheet.system == MOODLE and score > sheet.maximum + 1e-9:
        score = sheet.maximum
        delivery.remarks.append((grade, "Cut to the maximum: Moodle skips a mark above it."))
    delivery.marks[person.row] = sheet.written(score)
    if (
        re.fullmatch(r"\d+([.,]\d+)?", before)
        and abs(float(before.replace(",", ".")) - score) > 0.01
    ):
        delivery.remarks.append((grade, f"It replaces the {before} that the sheet had."))
    if page := _page_name(sheet.system, grade, person):
        delivery.pages[grade.student] = page
    else:
        delivery.remarks.append((grade, "Canvas has no file of theirs to attach the feedback to."))


def _page_name(system: str, grade: Grade, person: Person) -> str:
    """The name by which the system's importer finds the student."""
    sender = grade.sender if grade.sender.system == system else Sender("")
    if system == CANVAS:  # it takes the first two numbers for the student and their attachment
        return f"{sender.prefix}feedback.html" if re.search(r"_\d+_\d+_$", sender.prefix) else ""
    if system == MOODLE:  # it splits at _, and takes the second part for the participant
        name = re.sub(r"[_/\\]", " ", sender.name or person.name)
        ending = "file" if sender.prefix.endswith("_file") else "file_"
        return f"{name}_{person.id}_assignsubmission_{ending}/feedback.html"
    return f"{file_stem(grade.student)}.html"


def write_delivery(delivery: Delivery | None, output: Path) -> None:
    """Write `upload/`. With no sheet, remove what an earlier run wrote: its marks may be stale."""
    sheet, archive = (output / "upload" / name for name in _FILES)
    sheet.unlink(missing_ok=True)
    archive.unlink(missing_ok=True)
    if delivery is None:
        return
    write_whole(sheet, delivery.sheet.filled(delivery.marks), delivery.sheet.encoding)
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as pages:
        for student, name in delivery.pages.items():
            pages.write(output / "feedback" / f"{file_stem(student)}.html", name)
