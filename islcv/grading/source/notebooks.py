"""Read a notebook that may be anything, into plain cells."""

import contextlib
import hashlib
import re
from dataclasses import dataclass, field
from typing import Any

import nbformat
from nbformat import NotebookNode

# The pages give each question's marks themselves.
_HEADING = re.compile(r"^#+ +(.+?)(?: \([\d.]+ (?:mark|point)s?\))? *$", re.MULTILINE)
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")


@dataclass(frozen=True)
class Cell:
    """What grading needs of a cell. Its outputs are left behind, so they cannot count.

    A cell that was handed out carries a `checksum` of its text then, followed by `salt`.
    `pictures` are those pasted into it, as data URLs by name. `drew` says that it shows a figure.
    """

    text: str
    is_code: bool = True
    grade_id: str = ""
    id: str = ""
    is_answer: bool = False
    checksum: str = ""
    salt: str = ""
    tags: tuple[str, ...] = ()
    pictures: dict[str, str] = field(default_factory=dict)
    drew: bool = False

    def began_as(self, text: str) -> bool:
        return self.checksum == checksum(text + self.salt)

    @property
    def is_untouched(self) -> bool:
        return self.began_as(self.text)

    @property
    def headings(self) -> list[str]:
        return [] if self.is_code else _HEADING.findall(self.text)


def parse(content: bytes) -> NotebookNode:
    """Read a notebook of any version as version 4, or say why it is not one."""
    if content.startswith(b"%PDF"):
        raise ValueError("a PDF, not a notebook")
    if content.lstrip().startswith(b"<"):
        raise ValueError("a web page or a link, not a notebook")
    if not content.strip():
        raise ValueError("an empty file")
    # nbformat.reads also validates, which only logs, and makes up ids for cells that lack them.
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
        cells_of(notebook)
    except (UnicodeDecodeError, nbformat.reader.NotJSONError, RecursionError):
        raise ValueError("corrupt, or not a notebook: it is not valid JSON in UTF-8") from None
    except (nbformat.ValidationError, ValueError, TypeError, AttributeError, KeyError):
        raise ValueError("corrupt, or not a notebook: its JSON holds no readable cells") from None
    return notebook


def nbgrader_metadata(cell: NotebookNode) -> dict[str, Any]:
    return _table(cell.get("metadata", {}).get("nbgrader"))


def cells_of(notebook: NotebookNode) -> list[Cell]:
    return [_cell(node) for node in notebook.cells]


def checksum(text: str) -> str:
    return hashlib.md5(text.encode("utf-8", "replace"), usedforsecurity=False).hexdigest()


def nbgrader_salt(node: NotebookNode) -> str:
    """What nbgrader puts after a cell's text, in the digest by which it tells a changed cell."""
    flags = nbgrader_metadata(node)
    graded, answer = bool(flags.get("grade")), bool(flags.get("solution"))
    locked = not answer and (graded or bool(flags.get("locked")))
    fields = [node.cell_type, graded, answer, locked, flags.get("grade_id")]
    with contextlib.suppress(TypeError, ValueError):
        fields += [float(flags.get("points", ""))] if graded else []
    return "".join(map(str, fields))


def _cell(node: NotebookNode) -> Cell:
    flags, metadata = nbgrader_metadata(node), node.get("metadata", {})
    tags = metadata.get("tags")
    return Cell(
        text=_text(node.source),
        is_code=node.cell_type == "code",
        grade_id=str(flags.get("grade_id") or ""),
        id=str(node.get("id") or ""),
        is_answer=bool(flags.get("solution")),
        checksum=str(flags.get("checksum") or _table(metadata.get("islcv")).get("checksum", "")),
        salt=nbgrader_salt(node) if flags.get("checksum") else "",
        tags=tuple(map(str, tags)) if isinstance(tags, list) else (),
        pictures={
            _text(name): f"data:{kind};base64,{_text(str(bundle[kind]))}"
            for name, bundle in _table(node.get("attachments")).items()
            for kind in _PICTURES
            if kind in _table(bundle)
        },
        drew=any(
            kind.startswith("image/") or "plotly" in kind
            for output in node.get("outputs") or []
            for kind in _table(_table(output).get("data"))
        ),
    )


def _text(text: str) -> str:
    # JSON can hold half a surrogate pair, which no file or kernel accepts.
    return text.encode("utf-8", "replace").decode("utf-8")


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
