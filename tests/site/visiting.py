"""Make small courses, and read their pages and slides."""

from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import nbformat
import numpy as np
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect

from islcv.site.building import build
from islcv.widgets.controls import kind, settings


def md(source, slide="", tags=(), **rest):
    return new_markdown_cell(source, metadata=_metadata(slide, tags), **rest)


def code(source, shows=None, slide="", tags=()):
    """A cell that has been run. It printed `shows`, or displayed it if it is a dictionary."""
    outputs = []
    if isinstance(shows, dict):
        outputs = [new_output("display_data", shows)]
    elif shows:
        outputs = [new_output("stream", text=shows)]
    return new_code_cell(
        source, outputs=outputs, execution_count=1, metadata=_metadata(slide, tags)
    )


def _metadata(slide, tags):
    return {"slideshow": {"slide_type": slide}, "tags": list(tags)}


def question(stem, wrong="Think again.", right="That is why.", slide=""):
    options = [("Wrong", f"**No.** {wrong}"), ("Correct", f"**Right.** {right}")]
    folds = [f"<details><summary>{a}</summary>\n\n{why}\n\n</details>" for a, why in options]
    return md(f"{stem}\n\n" + "\n".join(folds), slide)


def png(size=(40, 30), colour="teal"):
    file = BytesIO()
    Image.new("RGB", size, colour).save(file, "png")
    return file.getvalue()


def build_course(folder, **lessons):
    """Build `folder`/site from lessons named a, b and so on, which become 01-a, 02-b and so on."""
    (folder / "course").mkdir(exist_ok=True)
    for number, (name, cells) in enumerate(lessons.items(), start=1):
        nbformat.write(new_notebook(cells=cells), folder / "course" / f"{number:02}-{name}.ipynb")
    return build(folder / "site", folder / "course")


def soup(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


def present(page, file, anchor=""):
    if page.url.startswith(file.as_uri()):
        page.goto("about:blank")  # A new anchor alone would not load the slides afresh.
    page.goto(file.as_uri() + anchor)
    page.wait_for_selector(".reveal.ready")


def slide_faults(page):
    """Each text under 24px, and whatever leaves the slide's margins or covers another block."""
    return page.evaluate(_SLIDE_FAULTS)


_SLIDE_FAULTS = """() => Reveal.getSlides().flatMap((slide, position) => {
    Reveal.slide(position, 0, 99)
    const faults = []
    const fault = (what, node) => faults.push([position + 1, what, node.textContent.slice(0, 50)])
    const foot = slide.querySelector('footer').getBoundingClientRect().top
    const outside = thing => {
        const box = thing.getBoundingClientRect()
        return box.left < 0 || box.right > 1280 || box.top < 0 || box.bottom > foot
    }
    const texts = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT)
    while (texts.nextNode()) {
        const text = texts.currentNode, parent = text.parentElement, range = new Range()
        if (!text.data.trim() || !parent.checkVisibility()) continue
        range.selectNode(text)
        const size = parseFloat(getComputedStyle(parent).fontSize) * Reveal.getScale()
        if (size < 24) fault('small', text)
        if (parent.closest('.sheet') && outside(range)) fault('outside', text)
    }
    for (const node of slide.querySelectorAll('img, svg, table, input, select'))
        if (node.checkVisibility() && outside(node)) fault('outside', node)
    for (const block of slide.querySelectorAll('.sheet > figure'))
        if (block.scrollHeight > block.clientHeight + 4) fault('spills', block)
    return faults
})"""


def move_to(figure, explorer, values):
    """Work a page's controls, as a reader would, until they stand at these values."""
    inputs = figure.locator(".control :is(input, select, button)").all()
    for element, (name, control) in zip(inputs, explorer.controls.items(), strict=True):
        label = next(label for label, value in settings(control) if value == values[name])
        explorer.move(**{name: values[name]})
        if kind(control) == "choice":
            element.select_option(label=label)
        elif kind(control) == "switch":
            element.set_checked(values[name])
        elif kind(control) == "reshuffle":
            while int(element.get_attribute("value")) != values[name] - control.first:
                element.click()
        else:
            element.press("Home")
            for _ in range(int(element.get_attribute("max"))):
                if element.get_attribute("aria-valuetext") != label:
                    element.press("ArrowRight")
            expect(element).to_have_attribute("aria-valuetext", label)


def assert_shows(figure, explorer):
    """The page's caption and picture are those that the widget itself gives now."""
    caption = explorer.readout(explorer.set())
    expect(figure.locator("figcaption")).to_have_text(caption)
    own = np.array(Image.open(BytesIO(explorer.image.value)), dtype=int)

    address = figure.locator(".picture img").evaluate(_SETTLED)
    shown = Image.open(Path(url2pathname(urlsplit(address).path))).convert("RGB")
    # The palette moves a blended pixel a little. Anything drawn elsewhere moves it a lot.
    assert np.abs(np.array(shown, dtype=int) - own).max() < 64


# A caption may stay the same from one setting to the next, so it is no sign that a picture is here.
_SETTLED = """image => new Promise(done => {
    const busy = () => image.closest('figure').ariaBusy === 'true'
    const check = () => busy() ? requestAnimationFrame(check) : done(image.src)
    check()
})"""
