"""Any notebook's slides fit, and show each thing at its own key press."""

import re
from base64 import b64encode

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.site.visiting import build_course, code, md, png, present, question, slide_faults


def words(count, start=0):
    return [f"w{number}x" for number in range(start, start + count)]


def table(down, across, **labels):
    cells = np.reshape(words(down * across), (down, across))
    return code("table", {"text/html": pd.DataFrame(cells, **labels).to_html()})


def figure(size):
    return code("plot()", {"image/png": b64encode(png(size)).decode()})


LEVELS = pd.MultiIndex.from_product([["one", "two"], range(10)])
TOO_MUCH = {
    "paragraph": (300, [md("**" + " ".join(words(300)) + "**")]),
    "paragraphs": (30, [md("\n\n".join(words(30)))]),
    "list": (40, [md("\n".join(f"1. {word}\n   - inner" for word in words(40)))]),
    "printed": (60, [code("print()", "\n".join(words(60)), tags=["punchline"])]),
    "one_line": (400, [code("print()", "".join(words(400)))]),
    "code": (50, [code("\n".join(f"{w} = 1" for w in words(50)), tags=["show-code"])]),
    "table": (400, [table(20, 20)]),
    "merged_cells": (400, [table(20, 20, index=LEVELS, columns=LEVELS)]),
    "figures": (0, [figure((300, 3000)), figure((5000, 200)), figure((900, 900))]),
    "formula": (0, [md("$$" + " + ".join(["x^2"] * 90) + "$$")]),
    "question": (500, [question(" ".join(words(250)), right=" ".join(words(250, 250)))]),
    "heading": (150, [md("## " + " ".join(words(150))), md("Below it.")]),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    talk = [
        md("# 01 · Talk", "slide"),
        md("## An 80/20 split", "slide"),
        question("> **Predict.** What will it say?"),
        md("Say this aloud.", "notes"),
        code("hidden_code()", "The result", tags=["punchline"]),
        md("Skipped.", "skip"),
        code("shown_code()", slide="fragment", tags=["show-code"]),
        md("A problem.\n\n<details><summary>Answer</summary>\n\nWorked.\n\n</details>", "slide"),
    ]
    crowded = {name: [md("# Title"), *cells] for name, (_, cells) in TOO_MUCH.items()}
    built = build_course(tmp_path_factory.mktemp("slides"), talk=talk, **crowded)
    return built.front_page.parent / "slides"


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_for_a_slide_goes_on_to_others_and_nothing_is_lost(site, page, name):
    present(page, next(site.glob(f"??-{name}.html")))
    assert slide_faults(page) == []
    shown = page.locator(".sheet > :not(.notes, .running)").all_text_contents()
    assert sorted(re.findall(r"w\d+x", "".join(shown))) == sorted(words(TOO_MUCH[name][0]))


@pytest.mark.parametrize("key", ["ArrowRight", "PageDown", "Space"])
def test_each_press_shows_one_more_thing(site, page, key):
    present(page, site / "01-talk.html", "#/an-80-20-split")
    expect(page.locator(".present .asked")).to_be_visible()
    for text in ("B is right.", "The result", "shown_code", "A problem.", "Worked."):
        thing = page.locator(".present .sheet > :not(.notes)", has_text=text)
        expect(thing).to_be_hidden()
        page.keyboard.press(key)
        expect(thing).to_be_visible()
    assert not re.search("hidden_code|Skipped", page.content())


def test_a_punchline_is_larger_than_the_prose(site, page):
    present(page, site / "01-talk.html")
    size = "node => parseFloat(getComputedStyle(node).fontSize)"
    assert page.locator(".punchline").evaluate(size) > page.locator(".stem").evaluate(size)


def test_the_speakers_window_has_the_notes_and_every_explanation(site, page):
    present(page, site / "01-talk.html", "#/an-80-20-split")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("Say this aloud.", timeout=30_000)
    expect(notes).to_contain_text("Think again.")


def test_printing_gives_one_page_for_each_slide(site, page):
    present(page, site / "01-talk.html")
    slides = page.evaluate("Reveal.getTotalSlides()")
    page.get_by_role("link", name="Print").first.click()
    expect(page.locator(".pdf-page")).to_have_count(slides)
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(prefer_css_page_size=True))) == slides
