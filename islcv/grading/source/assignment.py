"""A source notebook in nbgrader's format: its questions, and what students may see of it."""

import ast
import math
import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from islcv.grading.source import syntax
from islcv.grading.source.notebooks import (
    Cell,
    cells_of,
    checksum,
    nbgrader_metadata,
    nbgrader_salt,
    parse,
)

CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"
_MARKER = re.compile("(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
GRADEBOOK_COLUMNS = ("student", "file", "status", "score", "max_score")


class Role(Enum):
    GIVEN = auto()  # prose, set-up code, and tasks marked by hand
    ANSWER = auto()
    TEST = auto()


@dataclass(frozen=True)
class Part:
    """One cell of the source: as the instructor wrote it, and as the student gets it."""

    cell: Cell
    role: Role
    released: str
    points: float | None
    heading: str
    skipped: bool

    @property
    def name(self) -> str:
        return self.cell.grade_id

    @property
    def by_hand(self) -> bool:
        return self.points is not None and self.role is not Role.TEST

    @property
    def withheld(self) -> str:
        """The lines that students do not get: a solution, hidden tests or a mark scheme."""
        shown = set(self.released.splitlines()) - {""}
        lines = (line for line in self.cell.text.splitlines() if line not in shown)
        return "\n".join(line for line in lines if not _MARKER.search(line)).strip("\n")

    @property
    def hints(self) -> set[str]:
        """The messages of a test that its author wrote for the student's eyes."""
        nodes = syntax.nodes(self.cell.text)
        strings = (node.value for node in nodes if isinstance(node, ast.Constant))
        return {text for text in strings if isinstance(text, str) and text.startswith("Hint:")}


@dataclass(frozen=True)
class Assignment:
    path: Path
    notebook: NotebookNode
    parts: list[Part]

    @property
    def questions(self) -> list[Part]:
        return [part for part in self.parts if part.points is not None]

    @property
    def points(self) -> dict[str, float]:
        return {part.name: part.points for part in self.parts if part.points is not None}

    @property
    def max_score(self) -> float:
        return sum(self.points.values())

    @property
    def title(self) -> str:
        return next((part.heading for part in self.parts if part.heading), "")


def read_assignment(path: Path) -> Assignment:
    """Read a source notebook, and refuse one that would leak or be graded wrongly."""
    try:
        notebook = parse(path.read_bytes())
        assignment = Assignment(path.resolve(), notebook, _parts(notebook))
        _check(assignment)
    except ValueError as error:
        raise ValueError(f"{path.name} cannot be used as a source notebook: {error}.") from None
    return assignment


def _parts(notebook: NotebookNode) -> list[Part]:
    parts, heading = [], ""
    for number, (node, cell) in enumerate(zip(notebook.cells, cells_of(notebook), strict=True), 1):
        flags = nbgrader_metadata(node)
        role = Role.GIVEN
        if flags.get("solution"):
            role = Role.ANSWER
        elif flags.get("grade") and cell.is_code:
            role = Role.TEST
        try:
            released = _released(cell, role, is_task=bool(flags.get("task")))
            points = (
                _points(flags.get("points")) if flags.get("grade") or flags.get("task") else None
            )
        except ValueError as error:
            raise ValueError(f"cell {number} {error}") from None
        heading = [heading, *Cell(released, cell.is_code).headings][-1]
        skipped = "skip-execution" in node.metadata.get("tags", []) and role is Role.GIVEN
        parts.append(Part(cell, role, released, points, heading, skipped))
    return parts


def _points(value: str | float | None) -> float:
    if not re.fullmatch(r"[\d.]+", str(value)) or not math.isfinite(float(str(value))):
        raise ValueError(f"is graded, but its points are {value!r}; give a number, 0 or more")
    return float(str(value))


def _released(cell: Cell, role: Role, *, is_task: bool) -> str:
    stub = CODE_STUB if cell.is_code else TEXT_STUB
    if role is Role.ANSWER and "BEGIN SOLUTION" not in cell.text:
        return stub
    text = _cut(cell.text, "SOLUTION", stub, role is Role.ANSWER, "an answer")
    text = _cut(text, "HIDDEN TESTS", "", role is Role.TEST, "a test")
    text = _cut(text, "MARK SCHEME", "", is_task, "a task")
    if typo := re.search(
        r"(?im)^[ \t]*[#=]+ *(begin|end)[ _]+(solution|hidden|mark.scheme).*", text
    ):
        raise ValueError(f"has a misspelt marker, {typo[0].strip()!r}")
    if cell.is_code and re.search(r"(?m)^[ \t]*#+ *(HASHED )?AUTOTEST", cell.text):
        raise ValueError(
            "has an AUTOTEST line; run `nbgrader generate_assignment --source_with_tests`"
            " and use the notebook that it writes"
        )
    return text.rstrip() if role is Role.TEST else text  # no blank lines where hidden tests stood


def _cut(text: str, region: str, stub: str, allowed: bool, kind: str) -> str:
    """Replace each region between BEGIN and END markers by the stub, as nbgrader does."""
    kept, inside = [], False
    for line in text.split("\n"):
        begins, ends = f"BEGIN {region}" in line, f"END {region}" in line
        if (begins or ends) and not allowed:
            raise ValueError(f"has a {region} marker, but is not marked as {kind} cell")
        if (begins and inside) or (ends and not inside):
            raise ValueError(f"has BEGIN {region} and END {region} markers that do not pair up")
        if begins:
            indent = line[: len(line) - len(line.lstrip())]
            kept += [indent + stub_line for stub_line in stub.splitlines()]
        elif not inside:
            kept.append(line)
        inside = begins or (inside and not ends)
    if inside:
        raise ValueError(f"has BEGIN {region} without END {region}")
    return "\n".join(kept)


def _check(assignment: Assignment) -> None:
    language = assignment.notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise ValueError(f"it is in {language}, and only Python is graded")
    if not assignment.questions:
        raise ValueError("no cell has points; mark the tests in nbgrader's cell metadata")
    answers = [part for part in assignment.parts if part.role is Role.ANSWER]
    if answers and all(part.cell.text == part.released for part in answers):
        raise ValueError("it holds no solutions, so it looks like the student copy")
    names = [p.name for p in assignment.parts if p.points is not None or p.role is Role.ANSWER]
    for name, count in Counter(names).items():
        if count > 1 or not re.fullmatch(r"[\w-]+", name) or name in GRADEBOOK_COLUMNS:
            raise ValueError(
                f"the grade_id {name!r} is repeated or not allowed; give each cell its own, of "
                f"letters, digits, - and _, other than {', '.join(GRADEBOOK_COLUMNS)}"
            )


def student_copy(assignment: Assignment) -> NotebookNode:
    """The notebook to hand out. It is built up from what is safe, not stripped of what is not."""
    source = assignment.notebook
    metadata = {key: source.metadata[key] for key in ("kernelspec",) if key in source.metadata}
    cells = [
        _student_cell(node, part, f"cell-{number}")
        for number, (node, part) in enumerate(zip(source.cells, assignment.parts, strict=True))
    ]
    return nbformat.v4.new_notebook(cells=cells, metadata=metadata)


def _student_cell(node: NotebookNode, part: Part, spare_id: str) -> NotebookNode:
    kept = {key: node.metadata[key] for key in ("tags", "slideshow") if key in node.metadata}
    cell = nbformat.from_dict(
        {"cell_type": node.cell_type, "id": part.cell.id or spare_id, "source": part.released}
    )
    cell.metadata = nbformat.from_dict(kept)
    if part.cell.is_code:
        cell.update(outputs=[], execution_count=None)
    if shown := {
        name: image
        for name, image in node.get("attachments", {}).items()
        if f"attachment:{name}" in part.released
    }:
        cell.attachments = shown
    flags = nbgrader_metadata(node)
    if part.name and (flags.get("locked") or part.role is not Role.GIVEN or part.by_hand):
        cell.metadata.deletable = False
        if part.role is not Role.ANSWER:
            cell.metadata.editable = False
        digest = checksum(part.released + nbgrader_salt(node))
        cell.metadata.nbgrader = {**flags, "cell_type": node.cell_type, "checksum": digest}
    else:  # so that grading can tell the student's changes from those made to the source later
        cell.metadata.islcv = {"checksum": checksum(part.released)}
    return cell
