"""Arrange a lesson's blocks as a page to read."""

from collections.abc import Iterator
from typing import NamedTuple

from bs4 import Tag

from islcv.site.lessons import Cell, Lesson
from islcv.site.markup import HEADINGS, has_class, part


class Passage(NamedTuple):
    """A run of blocks, and the prediction that they answer, if any."""

    blocks: list[Tag]
    answers: str | None = None


def passages(lesson: Lesson) -> list[Passage]:
    """A page's body. A prediction's answer lasts until the next heading or question."""
    blocks = [block for cell in lesson.cells for block in _blocks(cell)]
    _place_the_score(blocks)
    found = [Passage([])]
    for block in blocks:
        if block.name in HEADINGS or has_class(block, "question") or has_class(block, "score"):
            found.append(Passage([]))
        found[-1].blocks.append(block)
        if has_class(block, "prediction"):
            found.append(Passage([], answers=str(block["id"])))
    return [passage for passage in found if passage.blocks]


def _blocks(cell: Cell) -> Iterator[Tag]:
    shows_a_widget = any(has_class(block, "widget") for block in cell.blocks)
    for block in cell.blocks:
        if has_class(block, "code") and shows_a_widget and "\n" not in cell.node.source:
            continue  # It only names the widget.
        if has_class(block, "code") and "drawing" in cell.tags:
            yield part("folded", "The code that draws this", block)
        elif has_class(block, "code") and cell.slide_type == "skip" and _only_sets_up(cell):
            yield part("folded", "Imports", block)
        else:
            yield block


def _only_sets_up(cell: Cell) -> bool:
    return cell.node.source.startswith(("import ", "from ")) and not cell.node.outputs


def _place_the_score(blocks: list[Tag]) -> None:
    """Unless a cell marks its place, it follows the last question that is not a prediction."""
    asked = [place for place, block in enumerate(blocks) if has_class(block, "question")]
    if asked and not any(has_class(block, "score") for block in blocks):
        quiz = [place for place in asked if not has_class(blocks[place], "prediction")]
        blocks.insert(quiz[-1] + 1 if quiz else len(blocks), part("score"))
