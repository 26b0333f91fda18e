"""Read a notebook as a lesson: cells made of HTML blocks, which pages and slides then arrange."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from bs4 import Tag

from islcv.exercises.questions import RIGHT, WRONG, Option, Question, read_question
from islcv.site import outputs
from islcv.site.assets import Site, fingerprint
from islcv.site.frames import Frames
from islcv.site.markup import HEADINGS, has_class, part, within
from islcv.site.prose import markdown, plain_text
from islcv.site.recipes import Recipe, recipe


@dataclass
class Cell:
    """A notebook's cell, what it shows, and what is wrong with it."""

    number: int
    node: nbformat.NotebookNode
    recipe: Recipe | None = None
    blocks: list[Tag] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def tags(self) -> list[str]:
        return self.node.metadata.get("tags", [])

    @property
    def slide_type(self) -> str:
        return self.node.metadata.get("slideshow", {}).get("slide_type", "")


class Lesson:
    """A notebook, without the cells that only make sense where they can be run."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.stem
        try:
            nodes = nbformat.read(path, as_version=4).cells
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise ValueError(f"{path} is not a notebook that Jupyter can open.") from error
        cells = (Cell(n, node, recipe(nodes[:n])) for n, node in enumerate(nodes, start=1))
        self.cells = [c for c in cells if "notebook-only" not in c.tags or "score" in c.tags]

    def recipes(self) -> list[Recipe]:
        """How to make the widgets that can be live on its page."""
        return [cell.recipe for cell in self.cells if cell.recipe]

    def render(self, site: Site, frames: dict[Recipe, Frames]) -> None:
        """Give each cell its blocks, and each heading and question its anchors."""
        for cell in self.cells:
            cell.blocks = list(_blocks(cell, self.name, site, frames))
            _drop_scripts(cell)
        code = [c for c in self.cells if c.node.cell_type == "code" and c.node.source.strip()]
        if unrun := [c for c in code if c.node.execution_count is None and not c.node.outputs]:
            unrun[0].problems.append("it has not been run. Run all the cells, and save.")
        if not self.headings("h1"):
            title = Tag(name="h1")
            title.string = self.name
            self.cells.insert(0, Cell(0, nbformat.v4.new_markdown_cell(), blocks=[title]))
        self._add_anchors()

    def blocks(self) -> list[Tag]:
        """Everything on its page, in order."""
        return [block for cell in self.cells for block in cell.blocks]

    def headings(self, *levels: str) -> list[Tag]:
        """Its headings of these levels, such as "h2"."""
        return [block for block in self.blocks() if block.name in levels]

    def questions(self) -> list[Tag]:
        """Its predictions and its other questions."""
        return [block for block in self.blocks() if has_class(block, "question")]

    @property
    def live(self) -> list[Tag]:
        """Its live widgets, as HTML."""
        return [block for block in self.blocks() if has_class(block, "widget")]

    @property
    def title(self) -> str:
        return plain_text(self.headings("h1")[0])

    @property
    def summary(self) -> Tag | None:
        """The paragraph under the title."""
        after = self.blocks()[self.blocks().index(self.headings("h1")[0]) + 1 :]
        return after[0] if after and after[0].name == "p" else None

    def problems(self) -> list[str]:
        """What could not be built rightly, by cell."""
        return [
            f"{self.path.name}, cell {cell.number}: {problem}"
            for cell in self.cells
            for problem in cell.problems
        ]

    def _add_anchors(self) -> None:
        """A page's anchors are JupyterLab's. A slide's are plainer, as reveal.js splits at "/"."""
        on_page: set[str] = set()
        on_slides: set[str] = set()
        section = ""
        for block in self.blocks():
            if block.name in HEADINGS:
                words = plain_text(block)
                block["id"] = _unused(words.replace(" ", "-"), on_page)
                section = "-".join(re.findall(r"\w+", words.lower()))
                # reveal.js takes a bare number for a slide's position.
                section = section if section.strip("0123456789") else f"section-{section}"
                block["data-slide"] = _unused(section, on_slides)
            elif has_class(block, "question"):
                block["id"] = _unused(str(block["id"]), on_page)
                block["data-slide"] = _unused(f"ask-{section}", on_slides)


def _unused(anchor: str, used: set[str]) -> str:
    numbered = (f"{anchor}-{number}" for number in range(2, len(used) + 2))
    anchor = next(name for name in [anchor, *numbered] if name not in used)
    used.add(anchor)
    return anchor


def _blocks(cell: Cell, lesson: str, site: Site, frames: dict[Recipe, Frames]) -> Iterator[Tag]:
    node, complain = cell.node, cell.problems.append
    if "score" in cell.tags:
        yield part("score")
    elif node.cell_type == "markdown":
        try:
            question = read_question(node.source)
        except ValueError as error:
            question = None
            complain(str(error))
        yield from (
            [_question(question, cell, lesson)] if question else markdown(node.source, complain)
        )
    elif node.cell_type == "code" and node.source.strip():
        yield outputs.code(node)
        live = part("widget", frames[cell.recipe]) if cell.recipe else None
        for block in outputs.outputs(node, live, site, complain):
            if "punchline" in cell.tags:
                block.get_attribute_list("class").append("punchline")
            yield block


def _question(question: Question, cell: Cell, lesson: str) -> Tag:
    # A reader's pick is kept under this name, so it lapses when the choices change.
    choices = [(option.label, option.is_right) for option in question.options]
    name = f"q-{fingerprint(repr([lesson, question.stem, choices]).encode())}"
    stem = markdown(question.stem, cell.problems.append)
    explanations = [markdown(_explained(o), cell.problems.append) for o in question.options]
    return part("question", name, question, stem, explanations)


def _explained(option: Option) -> str:
    verdict = (RIGHT if option.is_right else WRONG).strip("*")
    return f'<strong class="mark">{verdict}</strong> {option.explanation}'


def _drop_scripts(cell: Cell) -> None:
    """A notebook's own scripts expect Jupyter, or the network."""
    scripts = [
        script
        for block in cell.blocks
        if not has_class(block, "widget")
        for script in within(block, "script")
    ]
    cell.blocks = [block for block in cell.blocks if block.name != "script"]
    for script in scripts:
        script.extract()
    if scripts:
        cell.problems.append("it holds a script, which was left out. Show a picture instead.")
