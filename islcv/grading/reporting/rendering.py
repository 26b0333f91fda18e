"""Turn a student's Markdown and HTML into HTML that runs no script and fetches nothing."""

import re
from collections.abc import Mapping
from html import escape
from urllib.parse import unquote

import mistune
import nh3
import tinycss2
from bs4 import BeautifulSoup
from bs4.builder import ParserRejectedMarkup
from latex2mathml.converter import convert
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import MarkdownWithMath

_MATHS = (
    "math mi mn mo ms mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom msub msup "
    "msubsup munder mover munderover mtable mtr mtd menclose"
)
_MATHS_ATTRIBUTES = "display displaystyle mathvariant stretchy accent fence form linethickness"
# Nothing that takes an address, or that could lay an answer over the rest of the page.
_STYLES = (
    "color background-color font-weight font-style text-align text-decoration vertical-align "
    "border border-top border-bottom border-left border-right"
)


class _Renderer(mistune.HTMLRenderer):
    """Writes maths as MathML, which browsers draw with no script."""

    def block_math(self, body: str) -> str:
        return _maths(body, "block")

    def inline_math(self, body: str) -> str:
        return _maths(body, "inline")

    def latex_environment(self, name: str, body: str) -> str:
        return _maths(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


def _maths(tex: str, display: str) -> str:
    # The converter numbers the lines of `align`, and does not know its other spellings.
    known = re.sub(r"(\\(?:begin|end))\{(?:align|aligned|eqnarray)\}", r"\1{align*}", tex)
    try:
        return convert(known, display=display)
    except Exception:  # it has an error of its own for each slip
        return f"<code>{escape(tex)}</code>"


def markdown(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    # The renderer would drop `attachment:` addresses, and `clean` sees to the harmful ones.
    try:
        html = MarkdownWithMath(_Renderer(escape=False, allow_harmful_protocols=True)).render(text)
    except RecursionError:
        html = f"<pre>{escape(text)}</pre>"
    return clean(html, pictures)


def output(kind: str, content: str) -> Markup:
    if kind != "text/html":
        return markdown(content)
    try:
        return clean(_with_own_styles(content))
    except (RecursionError, ParserRejectedMarkup):
        return clean(content)


def _with_own_styles(html: str) -> str:
    """pandas colours cells by their ids in a style sheet, and no style sheet is let through."""
    if "<style" not in html or " id=" not in html:
        return html
    page = BeautifulSoup(html, "html.parser")
    by_id = {f"#{tag['id']}": tag for tag in page.find_all(id=True)}
    for sheet in page.find_all("style"):
        rules = tinycss2.parse_stylesheet(sheet.string or "")
        for rule in (rule for rule in rules if rule.type == "qualified-rule"):
            for selector in tinycss2.serialize(rule.prelude).split(","):
                if (tag := by_id.get(selector.strip())) is not None:
                    tag["style"] = f"{tag.get('style', '')};{tinycss2.serialize(rule.content)}"
    return str(page)


def clean(html: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """Keep text, tables, colours, maths and the pictures that are in the notebook itself."""

    def only_embedded(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            url = (pictures or {}).get(unquote(value.removeprefix("attachment:")), value)
            return url if url.startswith("data:image/") else None
        return value if attribute != "href" or value.startswith(("https://", "http://")) else None

    maths = {tag: set(_MATHS_ATTRIBUTES.split()) for tag in _MATHS.split()}
    return Markup(
        nh3.clean(
            html,
            tags=(nh3.ALLOWED_TAGS - {"map", "area"}) | {*maths, "font"},
            attributes=nh3.ALLOWED_ATTRIBUTES | maths | {"*": {"style"}, "font": {"color"}},
            attribute_filter=only_embedded,
            url_schemes={"https", "http", "data", "attachment"},
            filter_style_properties=set(_STYLES.split()),
        )
    )
