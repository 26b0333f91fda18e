"""What is set for one total: a source notebook, or a folder of them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from islcv.grading.source.assignment import Assignment, Role, read_assignment


@dataclass(frozen=True)
class Question:
    """A question as the pages and the marker see it. `text` and `scheme` are Markdown."""

    name: str
    notebook: str
    points: float
    heading: str
    by_hand: bool
    text: str
    scheme: str
    pictures: dict[str, str]


@dataclass(frozen=True)
class Homework:
    """`notebooks` are keyed by their file's stem, or by "" where there is only one."""

    path: Path
    notebooks: dict[str, Assignment]

    @cached_property
    def questions(self) -> list[Question]:
        return [
            _question(notebook, assignment, number)
            for notebook, assignment in self.notebooks.items()
            for number, part in enumerate(assignment.parts)
            if part.points is not None
        ]

    @property
    def points(self) -> dict[str, float]:
        return {question.name: question.points for question in self.questions}

    @property
    def max_score(self) -> float:
        return sum(self.points.values())

    @property
    def names(self) -> list[str]:
        """What the files and the folder are called, which therefore names no student."""
        paths = [assignment.path for assignment in self.notebooks.values()]
        return [*(path.stem for path in paths), paths[0].parent.name]


def read_homework(path: Path) -> Homework:
    files = sorted(path.glob("*.ipynb")) if path.is_dir() else [path]
    if not files:
        raise ValueError(f"There is no source notebook in {path}.")
    if len(files) == 1:
        return Homework(files[0].resolve(), {"": read_assignment(files[0])})
    return Homework(path.resolve(), {file.stem: read_assignment(file) for file in files})


def qualified(notebook: str, question: str) -> str:
    """A question's name in the gradebook: `part1.q1` where there are several notebooks."""
    return f"{notebook}.{question}" if notebook and question else question


def _question(notebook: str, assignment: Assignment, number: int) -> Question:
    part = assignment.parts[number]
    section = [each for each in assignment.parts[: number + 1] if each.heading == part.heading]
    asked = [each for each in section if each.role is Role.GIVEN and part.by_hand]
    text = [
        f"````\n{each.released}\n````" if each.cell.is_code else each.released
        for each in asked
        if not each.cell.is_code or each is part
    ]
    scheme = f"````\n{part.cell.text}\n````" if part.cell.is_code else part.withheld
    return Question(
        name=qualified(notebook, part.name),
        notebook=notebook,
        points=part.points or 0,
        heading=part.heading,
        by_hand=part.by_hand,
        text="\n\n".join(text),
        scheme=scheme if part.by_hand else "",
        pictures={name: url for each in [*asked, part] for name, url in each.cell.pictures.items()},
    )
