"""The templates, and the few operations on HTML that the site's modules share."""

from copy import copy
from typing import Any

from bs4 import BeautifulSoup, NavigableString, Tag
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

TEMPLATES = Environment(
    loader=PackageLoader("islcv.site"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def blocks_of(html: str | Tag) -> list[Tag]:
    """The top-level elements of some HTML. Loose text becomes a paragraph."""
    parent = BeautifulSoup(html, "html.parser") if isinstance(html, str) else html
    blocks = []
    for node in list(parent.children):
        if isinstance(node, Tag):
            blocks.append(node)
        elif type(node) is NavigableString and node.strip():  # and not a comment
            blocks.append(node.wrap(Tag(name="p")))
    return blocks


def part(name: str, *args: Any) -> Tag:
    """The element that a macro in ``parts.html`` makes."""
    macro = getattr(TEMPLATES.get_template("parts.html").module, name)
    return blocks_of(macro(*args))[0]


def within(block: Tag, *names: str) -> list[Tag]:
    """The elements of these names in a block, the block itself among them."""
    return [tag for tag in [block, *block.find_all(names)] if tag.name in names]


def has_class(block: Tag, name: str) -> bool:
    """Whether a block is of a class."""
    return name in block.get_attribute_list("class")


def _html(blocks: list[Tag]) -> Markup:
    return Markup("\n".join(map(str, blocks)))


def _unlinked(block: Tag) -> Markup:
    """What is inside a block, to quote elsewhere, even within a link."""
    quoted = copy(block)
    for link in quoted.find_all("a"):
        link.unwrap()
    return Markup(quoted.decode_contents())


TEMPLATES.filters |= {"html": _html, "unlinked": _unlinked}
