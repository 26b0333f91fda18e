"""Read a notebook that may be anything, into plain cells."""

from dataclasses import dataclass
from typing import Any

import nbformat
from nbformat import NotebookNode


@dataclass(frozen=True)
class Cell:
    """What grading needs of a cell. Outputs and tags are left behind, so they cannot count."""

    text: str
    is_code: bool = True
    grade_id: str = ""
    id: str = ""


def parse(content: bytes) -> NotebookNode:
    """Read a notebook of any version as version 4, or say why it is not one."""
    if content.startswith(b"%PDF"):
        raise ValueError("a PDF, not a notebook")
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
    metadata = cell.get("metadata", {}).get("nbgrader")
    return metadata if isinstance(metadata, dict) else {}


def cells_of(notebook: NotebookNode) -> list[Cell]:
    return [
        Cell(
            # JSON can hold half a surrogate pair, which no file or kernel accepts.
            text=cell.source.encode("utf-8", "replace").decode("utf-8"),
            is_code=cell.cell_type == "code",
            grade_id=str(nbgrader_metadata(cell).get("grade_id") or ""),
            id=str(cell.get("id") or ""),
        )
        for cell in notebook.cells
    ]
