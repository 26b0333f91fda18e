"""Read a multiple-choice question from the Markdown cell that holds it.

The cell is the only source. Each option is a ``<details>`` element that folds open to its own
explanation, which needs no kernel and no script.
"""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

PREDICT, RIGHT, WRONG = "> **Predict.**", "**Right.**", "**No.**"
OPTION = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)


class Option(NamedTuple):
    """An answer, as HTML, and the Markdown that follows its verdict."""

    label: str
    is_right: bool
    explanation: str


class Question(NamedTuple):
    """The Markdown that asks, and the answers to pick from."""

    stem: str
    options: list[Option]

    @property
    def is_prediction(self) -> bool:
        """Whether the cells that follow run the experiment that answers it."""
        return PREDICT in self.stem


def read_question(source: str) -> Question | None:
    """The question in a Markdown cell, or None if no fold in it opens with a verdict.

    Examples
    --------
    >>> question = read_question('''How many fits does LOOCV define on 5 rows?
    ... <details><summary>One</summary> **No.** Each row has a turn.</details>
    ... <details><summary>Five</summary> **Right.** One for each row.</details>''')
    >>> question.options[1]
    Option(label='Five', is_right=True, explanation='One for each row.')
    """
    folds = list(OPTION.finditer(source))
    bodies = [fold[2].strip() for fold in folds]
    if not any(body.startswith((RIGHT, WRONG)) for body in bodies):
        return None
    options = []
    for fold, body in zip(folds, bodies, strict=True):
        verdict = RIGHT if body.startswith(RIGHT) else WRONG
        if not body.startswith(verdict):
            raise ValueError(f"The option {fold[1]!r} must open with {RIGHT} or {WRONG}")
        options.append(Option(fold[1].strip(), verdict == RIGHT, body[len(verdict) :].strip()))
    if sum(option.is_right for option in options) != 1:
        raise ValueError(f"Exactly one option of a question must open with {RIGHT}")
    if stray := OPTION.sub("", source[folds[0].start() :]).strip():
        raise ValueError(f"A question ends with its options. Give {stray!r} a cell of its own.")
    return Question(source[: folds[0].start()].strip(), options)


def read_questions(cells: Iterable[Any]) -> list[Question]:
    """The questions among a notebook's cells, in order."""
    found = (read_question(cell.source) for cell in cells if cell.cell_type == "markdown")
    return [question for question in found if question]
