"""What a grading run stores in its output folder, for a regrade to pick up from."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from islcv.grading.source.homework import qualified
from islcv.grading.submissions.names import Sender
from islcv.grading.submissions.uploads import Upload

FORMAT = 2
GRADED = "graded"


@dataclass
class Shown:
    """A student's cell as the pages show it. `question` is set on an answer to mark by hand.

    `markup` has outputs such as tables, each with its MIME type. `pictures` were pasted in.
    """

    heading: str
    question: str
    is_code: bool
    source: str
    output: str
    images: list[str]
    markup: list[tuple[str, str]] = field(default_factory=list)
    pictures: dict[str, str] = field(default_factory=dict)


@dataclass
class Result:
    status: str
    points: dict[str, float] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    cells: list[Shown] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    met_a_limit: bool = False

    def answer(self, question: str) -> list[Shown]:
        return [cell for cell in self.cells if cell.question == question]


@dataclass
class Attempt:
    """The file that counts for one notebook, with digests of it and of what it was graded under.

    `location` is the file's full path. `replaced` has the same for the student's files from
    earlier runs, by their digests.
    """

    file: str
    location: str
    sender: Sender
    worth: int
    content: str
    conditions: str
    limits: dict[str, int]
    result: Result
    marked_before_change: dict[str, float] = field(default_factory=dict)
    replaced: dict[str, str] = field(default_factory=dict)


@dataclass
class Record:
    """One student. `files` are all that they handed in, and `rivals` might have counted."""

    student: str
    attempts: dict[str, Attempt] = field(default_factory=dict)
    within: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    rivals: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def sender(self) -> Sender:
        senders = [attempt.sender for attempt in self.attempts.values()]
        return max(senders, key=lambda each: (bool(each.system), each.late, each.moment))

    @property
    def result(self) -> Result:
        """The results of all the notebooks as one. It has the points of those that were graded."""
        whole = Result(GRADED)
        for notebook, attempt in sorted(self.attempts.items()):
            part, lead = attempt.result, f"{notebook}: " * bool(notebook)
            if part.status == GRADED:
                whole.points |= {qualified(notebook, q): each for q, each in part.points.items()}
            elif whole.status == GRADED:
                whole.status = lead + part.status
            whole.reasons |= {qualified(notebook, q): each for q, each in part.reasons.items()}
            whole.cells += [
                replace(c, question=qualified(notebook, c.question)) for c in part.cells
            ]
            whole.notes += [lead + note for note in part.notes]
        return whole


def digest(*pieces: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in pieces)).hexdigest()


def content_of(upload: Upload) -> str:
    try:
        return digest(upload.read())
    except ValueError as error:
        return str(error)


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
        self.output = output
        self._run = output / "run.json"
        self._folder = output / "records"

    def __iter__(self) -> Iterator[Record]:
        return map(self.read, self.paths())

    def paths(self) -> list[Path]:
        return sorted(self._folder.glob("*.json"))

    def path(self, student: str) -> Path:
        return self._folder / f"{file_stem(student)}.json"

    def get(self, student: str) -> Record | None:
        return self.read(self.path(student)) if self.path(student).exists() else None

    def read(self, path: Path) -> Record:
        fields = read_json(path)
        if fields.pop("format") != FORMAT:
            raise ValueError(
                f"{path} is older than the run.json beside it. Delete it, and regrade."
            )
        for each in fields["attempts"].values():
            each.update(sender=Sender(**each["sender"]), result=result_from(each["result"]))
        fields["attempts"] = {name: Attempt(**each) for name, each in fields["attempts"].items()}
        return Record(**fields)

    def save(self, record: Record) -> None:
        write_json(self.path(record.student), asdict(record))

    def last_run(self) -> dict[str, Any]:
        return read_json(self._run) if self._run.exists() else {}

    def save_run(self, **settings: Any) -> None:
        write_json(self._run, settings)


def write_json(path: Path, fields: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"format": FORMAT, **fields}, indent=1, ensure_ascii=False))


def read_json(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(path.read_text(encoding="utf-8"))
    except ValueError:
        fields = None
    if not isinstance(fields, dict) or fields.get("format") not in range(1, FORMAT + 1):
        raise ValueError(
            f"{path} is damaged, or not in format {FORMAT} or older, which this version of islcv "
            "reads. Grade into a new folder, and copy marks.csv there."
        )
    return fields


def result_from(fields: dict[str, Any]) -> Result:
    return replace(Result(**fields), cells=[Shown(**cell) for cell in fields["cells"]])
