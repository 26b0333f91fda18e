"""One question's marking: reusable items, who has which, and the rows of marks.csv that follow.

marks.csv stays the one place for marks and comments. A mark there that is not what the student's
items add up to was typed by a person, and a change to an item leaves it alone.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from islcv.grading.reporting.marks import Mark, MarksFile, open_marks
from islcv.grading.reporting.records import read_json, write_json
from islcv.grading.source.homework import Question


@dataclass(frozen=True)
class Item:
    """A sentence and its worth: below 0 a deduction, and at 0 a comment. No text retires it."""

    text: str
    worth: float

    @property
    def line(self) -> str:
        return f"{self.text} ({self.worth:+g})" if self.worth else self.text


@dataclass
class Rubric:
    question: Question
    marks: MarksFile
    from_zero: bool = False
    items: list[Item] = field(default_factory=list)
    ticks: dict[str, list[int]] = field(default_factory=dict)

    def mark(self, student: str) -> float | None:
        return self.marks.get(student, self.question.name).points

    def own_comment(self, student: str) -> str:
        """What the comment says besides the student's items."""
        lines = self.marks.get(student, self.question.name).comment.splitlines()
        theirs = {item.line for item in self._items_of(student)}
        return "\n".join(line for line in lines if line not in theirs)

    def is_typed(self, student: str) -> bool:
        return self.mark(student) not in (None, self._total(student))

    def toggle(self, student: str, number: int) -> None:
        typed = self.mark(student) if self.is_typed(student) else None
        own = self.own_comment(student)
        self.ticks[student] = sorted({*self.ticks.get(student, [])} ^ {number})
        keeps = typed is not None and not self.items[number].worth  # a comment changes no mark
        self._save({student: (typed if keeps else self._total(student), own)})

    def set_mark(self, student: str, points: float | None) -> None:
        if points is not None and not 0 <= points <= self.question.points:
            raise ValueError(f"A mark here is a number from 0 to {self.question.points:g}.")
        self._save({student: (points, self.own_comment(student))})

    def set_comment(self, student: str, comment: str) -> None:
        self._save({student: (self.mark(student), comment.strip())})

    def add_item(self, student: str, item: Item) -> None:
        self.items.append(item)
        self.toggle(student, len(self.items) - 1)

    def change_item(self, number: int, item: Item) -> list[str]:
        """Update everyone who has the item, and return those of them who keep a typed mark."""
        holders = [student for student, numbers in self.ticks.items() if number in numbers]
        with self._updating(holders):
            self.items[number] = item
        return [student for student in holders if self.is_typed(student)]

    def start_from(self, *, zero: bool) -> None:
        with self._updating([student for student, numbers in self.ticks.items() if numbers]):
            self.from_zero = zero

    @contextmanager
    def _updating(self, students: list[str]) -> Iterator[None]:
        before = {s: (self.mark(s) != self._total(s), self.own_comment(s)) for s in students}
        yield
        self._save(
            {
                student: (self.mark(student) if keeps else self._total(student), own)
                for student, (keeps, own) in before.items()
            }
        )

    def _items_of(self, student: str) -> list[Item]:
        return [self.items[n] for n in self.ticks.get(student, []) if self.items[n].text]

    def _total(self, student: str) -> float | None:
        if not (items := self._items_of(student)):
            return None
        total = (0 if self.from_zero else self.question.points) + sum(i.worth for i in items)
        return round(min(max(total, 0), self.question.points), 4)

    def _save(self, rows: dict[str, tuple[float | None, str]]) -> None:
        marks = {}
        for student, (points, own) in rows.items():
            lines = [*(item.line for item in self._items_of(student)), own]
            marks[student] = Mark(points, "\n".join(lines).strip())
        self.marks.save(self.question.name, marks)


@contextmanager
def open_rubric(
    output: Path, question: Question, students: Collection[str], points: Mapping[str, float]
) -> Iterator[Rubric]:
    """The rubric as it is on disk now. No other marker writes until the block ends."""
    path = output / "rubrics" / f"{question.name}.json"
    with open_marks(output, students, points) as marks:
        rubric = Rubric(question, marks)
        if path.exists():
            stored = read_json(path)
            rubric.from_zero, rubric.items = (
                stored["from_zero"],
                [Item(**i) for i in stored["items"]],
            )
            rubric.ticks = {
                name: each for name, each in stored["ticks"].items() if name in students
            }
        before = _fields(rubric)
        yield rubric
        if _fields(rubric) != before:
            write_json(path, _fields(rubric))


def _fields(rubric: Rubric) -> dict[str, object]:
    items = [asdict(item) for item in rubric.items]
    return {"from_zero": rubric.from_zero, "items": items, "ticks": dict(rubric.ticks)}
