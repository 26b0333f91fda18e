"""What a student sees after a check."""

from dataclasses import dataclass
from html import escape
from typing import Literal

from islcv.core.drawing.style import FIT, MUTED, TEST, VALIDATION

Status = Literal["correct", "not attempted", "wrong", "error"]
HEADINGS = {
    "correct": ("Correct.", FIT),
    "not attempted": ("Not attempted.", MUTED),
    "wrong": ("Not yet.", VALIDATION),
    "error": ("Your code stopped.", TEST),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """A verdict, with the hint and the solution folded away. Folding needs no kernel."""

    status: Status
    message: str
    hint: str
    solution: str

    def __repr__(self) -> str:
        return f"{HEADINGS[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        heading, color = HEADINGS[self.status]
        return (
            f'<div style="border-left:5px solid {color};padding-left:12px">'
            f"<p><strong>{heading}</strong> {_with_code(self.message)}</p>"
            f"<details><summary>Hint</summary><p>{_with_code(self.hint)}</p></details>"
            f"<details><summary>Solution</summary><pre>{escape(self.solution)}</pre></details>"
            "</div>"
        )


def _with_code(text: str) -> str:
    """Escape the text, and set whatever stands between backticks as code."""
    parts = escape(text).split("`")
    return "".join(f"<code>{part}</code>" if i % 2 else part for i, part in enumerate(parts))
