"""Turn a code cell and its saved outputs into HTML."""

import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from io import BytesIO

from bs4 import Tag
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from PIL import Image, UnidentifiedImageError
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from islcv.site.assets import Site
from islcv.site.markup import blocks_of, part
from islcv.site.prose import markdown
from islcv.site.recipes import pictured
from islcv.widgets.live import WIDGET_VIEW

SUFFIXES = {
    "image/svg+xml": ".svg",
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/gif": ".gif",
    "image/webp": ".webp",
}
# An exercise's saved verdict speaks to a reader who can run the cell.
NOT_ATTEMPTED = re.compile(r"<p><strong>Not attempted\.</strong>.*?</p>")
ONLY_THERE = "<p><em>The notebook has a widget here.</em></p>"
CHECKED_THERE = "<p><em>The notebook checks your answer.</em></p>"


def code(cell: NotebookNode) -> Tag:
    """A cell's source, coloured."""
    coloured = highlight(cell.source, get_lexer_by_name("python"), HtmlFormatter(nowrap=True))
    return part("code", cell.source, coloured.rstrip("\n"))


def outputs(
    cell: NotebookNode, widget: Tag | None, site: Site, complain: Callable[[str], None]
) -> Iterator[Tag]:
    """A block for each output of a cell. `widget`, if any, stands in for its still picture."""
    is_still = any(WIDGET_VIEW in output.get("data", {}) for output in cell.outputs)
    for output in cell.outputs:
        data = output.get("data", {})
        if output.output_type == "stream":
            yield part("printed", strip_ansi(output.text).rstrip())
        elif output.output_type == "error":
            complain(f"it stopped with {output.ename}. Mend it, run it and save.")
            yield part("printed", f"{output.ename}: {output.evalue}")
        elif kind := next((kind for kind in SUFFIXES if kind in data), None):
            is_widget = pictured(output) is not None
            try:
                yield (is_widget and widget) or _figure(data, kind, site, is_widget or is_still)
            except (ValueError, UnidentifiedImageError):
                complain("its picture cannot be read. Run it again, and save.")
        elif WIDGET_VIEW not in data:
            yield from _rich(data, complain)
        elif len(cell.outputs) == 1:  # A widget that saved no picture
            yield part("output", blocks_of(ONLY_THERE))


def decoded(kind: str, stored: str) -> bytes:
    """The bytes of a picture in a notebook, which keeps SVG as text and the rest in base64."""
    is_text = kind == "image/svg+xml" and stored.lstrip().startswith("<")
    return stored.encode() if is_text else b64decode(stored)


def _figure(data: NotebookNode, kind: str, site: Site, still: bool) -> Tag:
    content = decoded(kind, data[kind])
    size = None if kind == "image/svg+xml" else Image.open(BytesIO(content)).size
    alt = data.get("text/plain", "<")
    alt = "A figure with no description." if alt.startswith("<") else alt  # such as <Figure ...>
    return part("figure", site.picture(content, SUFFIXES[kind]), alt, size, still)


def _rich(data: NotebookNode, complain: Callable[[str], None]) -> Iterator[Tag]:
    if "text/html" in data:
        yield part("output", blocks_of(NOT_ATTEMPTED.sub(CHECKED_THERE, data["text/html"])))
    elif text := data.get("text/markdown") or data.get("text/latex"):
        yield part("output", markdown(text, complain))
    elif "text/plain" in data:
        yield part("printed", strip_ansi(data["text/plain"]).rstrip())
