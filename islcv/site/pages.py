"""Build the lessons as linked web pages that need no kernel, no network and no JavaScript."""

import re
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import nbformat
import ziamath
from jinja2 import Environment, PackageLoader
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments.formatters import HtmlFormatter

from islcv.core.messages import RUN_ME
from islcv.datasets import shipped

GENERATOR = '<meta name="generator" content="islcv">'
LESSON_LINK = re.compile(r'href="(\d\d-[^"/]+)\.ipynb')
# Stored outputs speak to a reader who can run the cell.
NOT_ATTEMPTED = re.compile(r"<p><strong>Not attempted\.</strong>.*?</p>")


class Page(NamedTuple):
    """One lesson, as HTML."""

    file: str
    title: str
    summary: str
    body: str


class _Renderer(IPythonRenderer):
    """Draws the maths now. nbconvert's default leaves it to MathJax, fetched from the network."""

    def inline_math(self, body: str) -> str:
        return _maths(body, inline=True)

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{_maths(body, inline=False)}</span>'


def _maths(tex: str, *, inline: bool) -> str:
    # ziamath leaves out the space that TeX puts between an operator's name and its operand.
    spaced = re.sub(r"(\\operatorname\{\w+\}) ", r"\1\\, ", tex.strip())
    drawing = ziamath.Latex(spaced, size=19, inline=inline, title=tex.strip())
    svg = drawing.svgxml()
    svg.attrib |= {"role": "img", "style": f"vertical-align: {drawing.getyofst() - 1:.1f}px"}
    return ElementTree.tostring(svg, encoding="unicode")


def _markdown(source: str) -> str:
    return MarkdownWithMath(_Renderer(escape=False, exclude_anchor_links=True)).render(source)


class _Exporter(HTMLExporter):
    def default_filters(self) -> Any:
        yield from super().default_filters()
        yield "markdown2html", _markdown


def build(folder: Path, lessons: Path | None = None) -> Path:
    """Write a page for each lesson, with its stored outputs, and return the index.

    ``lessons`` is a folder of numbered notebooks; by default, the course's own.
    """
    source = lessons or shipped("notebooks")
    exporter = _Exporter(template_name="basic", exclude_input_prompt=True)
    pages = [_page(path, exporter) for path in sorted(source.glob("[0-9][0-9]-*.ipynb"))]
    if not pages:
        raise ValueError(f"{source} has no lessons, which have names like 01-title.ipynb.")
    template = Environment(loader=PackageLoader("islcv.site"), autoescape=True).get_template(
        "page.html"
    )
    shared = {"pages": pages, "code_colours": HtmlFormatter().get_style_defs(".highlight")}
    files = {folder / page.file: template.render(shared, page=page) for page in pages}
    files[folder / "index.html"] = template.render(shared, page=None)
    for file in filter(Path.exists, files):
        if GENERATOR.encode() not in file.read_bytes():
            raise ValueError(f"{file} is not a page that islcv wrote. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in files.items():
        file.write_text(text, encoding="utf-8")
    return folder / "index.html"


def _page(path: Path, exporter: HTMLExporter) -> Page:
    notebook = nbformat.read(path, as_version=4)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        # A lesson saved from JupyterLab has live widgets, which would hide their still pictures.
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
    prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    opening = re.search(r"^# (.+)\s*(.*)", prose, re.MULTILINE)
    title, summary = opening.groups() if opening else (path.stem, "")
    body = LESSON_LINK.sub(r'href="\1.html', exporter.from_notebook_node(notebook)[0])
    body = body.replace(RUN_ME, "This is a still picture. The notebook has the controls.")
    body = NOT_ATTEMPTED.sub("<p><em>The notebook checks your answer.</em></p>", body)
    return Page(f"{path.stem}.html", title, _markdown(summary), body)
