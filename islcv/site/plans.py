"""Put the lecture plans in the site, where their links into the slides work on any host."""

import re
from typing import Any

from bs4 import Tag

from islcv.datasets import shipped
from islcv.site.links import local_references
from islcv.site.prose import markdown

SLIDE = re.compile(r"\.\./site/(?P<address>slides/(?P<lesson>.+)\.html#/(?P<anchor>.+))")


def plans(anchors: dict[str, set[Any]]) -> list[Tag]:
    """The plans in ``docs/lectures.md``, linked to those slides that this course has."""
    text = (shipped("docs") / "lectures.md").read_text(encoding="utf-8")
    # One level up, as they are a page of their own here.
    section = re.sub(r"(?m)^#(#+)", r"\1", text[text.index("## The plans") :])
    blocks = markdown(section, print)
    for link, _ in (found for block in blocks for found in local_references(block)):
        slide = SLIDE.fullmatch(str(link["href"]))
        if slide and slide["anchor"] in anchors.get(slide["lesson"], ()):
            link["href"] = slide["address"]
        else:
            link.unwrap()
    return blocks
