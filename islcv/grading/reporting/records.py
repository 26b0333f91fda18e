"""What a grading run stores in its output folder, for a regrade to pick up from."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FORMAT = 1
GRADED = "graded"


@dataclass
class Shown:
    """A student's cell as the pages show it. `question` is set on an answer to mark by hand."""

    heading: str
    question: str
    is_code: bool
    source: str
    output: str
    images: list[str]


@dataclass
class Result:
    status: str
    points: dict[str, float] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    cells: list[Shown] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def answer(self, question: str) -> list[Shown]:
        return [cell for cell in self.cells if cell.question == question]


@dataclass
class Record:
    """One student's result, with digests of the file and of the conditions that gave it.

    `location` is the file's full path. `replaced` has the same for the student's files from
    earlier runs, by their digests.
    """

    student: str
    file: str
    content: str
    conditions: str
    result: Result
    notes: list[str] = field(default_factory=list)
    marked_before_change: dict[str, float] = field(default_factory=dict)
    location: str = ""
    replaced: dict[str, str] = field(default_factory=dict)


def digest(*pieces: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in pieces)).hexdigest()


def file_stem(student: str) -> str:
    """A name that is safe on any file system, and that no other student shares."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", student) and not _is_device(student):
        return student
    readable = re.sub(r"[^\w-]+", "_", student).strip("_-")[:50]
    return f"{readable}~{digest(student.encode())[:8]}"


def _is_device(name: str) -> bool:
    return bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", name))


def write_whole(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Write a file so that an interruption leaves the old one, never half of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_text(text, encoding=encoding, newline="")
    os.replace(draft, path)


class Store:
    """The records in an output folder. They are read one at a time, so a class may be any size."""

    def __init__(self, output: Path) -> None:
        self._run = output / "run.json"
        self._folder = output / "records"

    def __iter__(self) -> Iterator[Record]:
        return map(_record, sorted(self._folder.glob("*.json")))

    def path(self, student: str) -> Path:
        return self._folder / f"{file_stem(student)}.json"

    def get(self, student: str) -> Record | None:
        return _record(self.path(student)) if self.path(student).exists() else None

    def save(self, record: Record) -> None:
        _write(self.path(record.student), asdict(record))

    def last_run(self) -> dict[str, Any]:
        return _read(self._run) if self._run.exists() else {}

    def save_run(self, **settings: Any) -> None:
        _write(self._run, settings)


def _write(path: Path, fields: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"format": FORMAT, **fields}, indent=1, ensure_ascii=False))


def _read(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(path.read_text(encoding="utf-8"))
    except ValueError:
        fields = None
    if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
        raise ValueError(
            f"{path} is damaged, or not in format {FORMAT}, which this version of islcv reads. "
            "Grade into a new folder, and copy marks.csv there."
        )
    return fields


def _record(path: Path) -> Record:
    fields = _read(path)
    result = fields.pop("result")
    result["cells"] = [Shown(**cell) for cell in result["cells"]]
    return Record(**fields, result=Result(**result))
