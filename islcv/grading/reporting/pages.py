"""The templates of the pages, and of what the marker sees."""

import re

import jinja2
from markupsafe import Markup, escape

from islcv.grading.reporting import rendering
from islcv.grading.reporting.records import file_stem


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def with_code(text: str) -> Markup:
    """Plain text, in which backticks mark code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("islcv.grading.reporting"),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    number=number,
    with_code=with_code,
    stem=file_stem,
    markdown=rendering.markdown,
    output=rendering.output,
)
