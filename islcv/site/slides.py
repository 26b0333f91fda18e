"""Arrange a lesson's blocks as slides, and say which key press shows each.

How much fits is only known in the browser, where ``static/fit.js`` continues a full slide on the
next.
"""

from copy import copy
from itertools import cycle
from string import ascii_uppercase

from bs4 import Tag

from islcv.site.lessons import Cell, Lesson
from islcv.site.links import local_references
from islcv.site.markup import HEADINGS, blocks_of, has_class, part


def slides(lesson: Lesson) -> list[list[Tag]]:
    """The blocks of each slide. A block's ``data-step`` counts the key presses up to it."""
    deck = _Deck()
    for cell in lesson.cells:
        if cell.slide_type != "skip":
            deck.add(cell)
    return [slide for slide in deck.slides if slide]


class _Deck:
    def __init__(self) -> None:
        self.slides: list[list[Tag]] = [[]]
        self.step = 0
        self.off_the_slides = False  # in a section, such as Reading, whose heading is a note

    def add(self, cell: Cell) -> None:
        blocks = [_for_slides(block) for block in cell.blocks if _is_shown(block, cell)]
        if cell.slide_type == "notes":
            self._note(blocks)
            return
        self.off_the_slides = False
        if cell.slide_type in ("slide", "subslide"):
            self.slides.append([])
        self.step += cell.slide_type == "fragment"
        for block in blocks:
            if has_class(block, "question"):
                self._ask(block)
            elif block.name == "details":
                self._unfold(block)
            elif block.find("details"):  # An exercise's hint and solution
                self._note([block])
            else:
                self._show(block)

    def _show(self, block: Tag) -> None:
        # A link to a section must find its heading at the top, with no answer above it.
        if block.name in HEADINGS and any(b.name not in HEADINGS for b in self.slides[-1]):
            self.slides.append([])
        block["data-step"] = str(self.step)
        slide = self.slides[-1]
        if slide and _lists_things_to_try(block, slide[-1]):
            # A widget fills a slide, and the list would come when the widget has gone.
            slide[-1:] = [block, slide[-1], part("notes", [block])]
        else:
            slide.append(block)

    def _ask(self, question: Tag) -> None:
        """One press marks the right option and says why. The next goes on."""
        options = question.select("details.option")
        labels = [option.select("summary")[0].extract() for option in options]
        right = next(n for n, option in enumerate(options) if option.has_attr("data-right"))
        stem = question.select(".stem")[0]
        lettered = list(zip(cycle(ascii_uppercase), labels))
        self._show(part("asked", question["data-slide"], stem, lettered, right, self.step + 1))
        self._note([part("reasons", options)])
        self.step += 1
        options[right].select(".mark")[0].string = f"{lettered[right][0]} is right."
        self._show(part("verdict", blocks_of(options[right])))
        self.step += 1

    def _unfold(self, fold: Tag) -> None:
        """What a reader would click to see waits for a key press."""
        self.step += 1
        for block in blocks_of(fold):
            if block.name == "summary":
                block.name, block["class"] = "p", "label"
            self._show(block)

    def _note(self, blocks: list[Tag]) -> None:
        kept = []
        for block in blocks:
            self.off_the_slides |= block.name in ("h1", "h2")
            if not self.off_the_slides and not has_class(block, "widget"):
                kept.append(block)
        if kept and (last := next(filter(None, reversed(self.slides)), None)):
            last.append(part("notes", kept))


def _lists_things_to_try(block: Tag, before: Tag) -> bool:
    together = block["data-step"] == before.get("data-step")
    return together and block.name == "ol" and has_class(before, "widget")


def _is_shown(block: Tag, cell: Cell) -> bool:
    return "show-code" in cell.tags if has_class(block, "code") else not has_class(block, "score")


def _for_slides(block: Tag) -> Tag:
    """A copy whose addresses start from slides/, and whose pictures are there to be printed."""
    block = copy(block)
    block.attrs.pop("id", None)
    for tag, attribute in local_references(block):
        tag[attribute] = f"../{tag[attribute]}"
        tag.attrs.pop("loading", None)
    return block
