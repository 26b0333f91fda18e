"""Turn Markdown into HTML as Jupyter does, with the maths drawn now so that no script is needed."""

import re
from collections.abc import Callable
from functools import cache
from html import escape
from xml.etree import ElementTree

import ziamath
from bs4 import Tag
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from islcv.site.markup import blocks_of

EM = 24  # the size that formulas are drawn at, before they are scaled to the text around them
PUNCTUATED = re.compile(r"<svg(?:(?!</svg>).)*</svg>[.,;:?!)]+")
ziamath.config.svg2 = False  # Shared glyphs would give a page the same id many times.
ziamath.config.precision = 1


def markdown(source: str, complain: Callable[[str], None]) -> list[Tag]:
    """The top-level elements of a Markdown text. `complain` hears of formulas that are wrong."""
    html = MarkdownWithMath(_Renderer(complain)).render(source)
    # A browser would start a new line between a drawing and its full stop.
    return blocks_of(PUNCTUATED.sub(r'<span class="unbroken">\g<0></span>', html))


class _Renderer(IPythonRenderer):
    def __init__(self, complain: Callable[[str], None]) -> None:
        super().__init__(escape=False, exclude_anchor_links=True)
        self.complain = complain

    def inline_math(self, body: str) -> str:
        return self._maths(body, inline=True)

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{self._maths(body, inline=False)}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def _embed_image_or_attachment(self, src: str) -> str:
        return src  # `links` finds every picture, in Markdown and in raw HTML alike.

    def _maths(self, tex: str, *, inline: bool) -> str:
        try:
            return _drawn(tex.strip(), inline)
        except Exception as error:  # latex2mathml's errors have no common base.
            reason = str(error) or type(error).__name__
            self.complain(f"the formula {' '.join(tex.split())} cannot be drawn ({reason}).")
            return f"<code>{escape(tex)}</code>"


@cache
def _drawn(tex: str, inline: bool) -> str:
    # ziamath leaves out the space that TeX puts between an operator's name and its operand.
    spaced = re.sub(r"(\\operatorname\{\w+\}) ", r"\1\\, ", tex)
    drawing = ziamath.Latex(spaced, size=EM, inline=inline, color="currentColor")
    # A command that it does not know is drawn letter by letter.
    for text in drawing.mathml.itertext():
        if re.fullmatch(r"\\[a-zA-Z]+", text):
            raise ValueError(f"{text} is unknown")
    svg = drawing.svgxml()
    width, depth = float(svg.attrib["width"]) / EM, (drawing.getyofst() - 1) / EM
    style = f"width:{width:.2f}em;vertical-align:{depth:.2f}em"
    svg.attrib |= {"class": "maths", "role": "img", "aria-label": tex, "style": style}
    return ElementTree.tostring(svg, encoding="unicode")


def plain_text(block: Tag) -> str:
    """A heading's words as JupyterLab reads them for its anchor, with any formula's source."""
    pieces = (
        f"${node['aria-label']}$" if isinstance(node, Tag) else str(node)
        for node in block.descendants
        if not isinstance(node, Tag) or (node.name == "svg" and node.has_attr("aria-label"))
    )
    return "".join(pieces).strip()
