"""The whole course, with each widget drawn at only two settings of each control."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from joblib import parallel_config
from playwright.sync_api import expect

from islcv.exercises.questions import read_questions
from islcv.site import frames
from islcv.site.building import build
from islcv.site.lessons import Lesson
from islcv.site.recipes import Recipe
from islcv.widgets import explorers
from islcv.widgets.controls import settings
from tests.site.visiting import assert_shows, move_to, present, slide_faults, soup
from tools.refresh import NOTEBOOKS, lessons

each_lesson = pytest.mark.parametrize("path", lessons(), ids=lambda path: f"lesson{path.name[:2]}")


def two_settings(control):
    """Where a control started, and the far end from there. A button has its first two seeds."""
    offered = settings(control)
    start = vars(control).setdefault("started_at", control.value)
    if hasattr(control, "first"):
        return offered[:2]
    other = offered[0] if offered[-1][1] == start else offered[-1]
    return [setting for setting in offered if setting == other or setting[1] == start]


@cache
def made(recipe, make=Recipe.make):
    """A widget and its first values. Some are slow to make, so the build and the tests share it."""
    explorer = make(recipe)
    return explorer, explorer.values


def afresh(recipe):
    explorer, first = made(recipe)
    explorer.move(**first)
    return explorer


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, parallel_config(backend="sequential"):
        patch.setattr(frames, "settings", two_settings)
        patch.setattr(Recipe, "make", afresh)
        return build(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="module")
def site(built):
    return built.front_page.parent


@pytest.fixture(scope="module")
def pages(site):
    """Each page and deck, parsed. The tests share them, so none may change one."""
    return {file: soup(file) for file in site.rglob("*.html")}


@cache
def recipes_of(path):
    return Lesson(path).recipes()


def test_the_course_builds_with_no_problem_and_every_widget_live(built):
    assert built.problems == []
    live = {recipe.widget for path in lessons() for recipe in recipes_of(path)}
    assert live == set(explorers())


def test_the_front_page_has_a_live_figure_and_lists_every_lesson_in_order(built):
    front = soup(built.front_page)
    assert front.select(".widget input[type=range]")
    assert [a["href"] for a in front.select("h3 a")] == [f"{p.stem}.html" for p in lessons()]


def test_every_address_leads_to_a_file_in_the_site_and_its_anchor(site, pages):
    anchors = {file: {tag["id"] for tag in page.select("[id]")} for file, page in pages.items()}
    for file, page in pages.items():
        anchors[file] |= {f"/{tag['data-slide']}" for tag in page.select("[data-slide]")}
    for file, page in pages.items():
        for tag in page.select("[href], [src]"):
            parts = urlsplit(tag.get("href") or tag["src"])
            if not (parts.scheme and tag.name == "a"):
                target = (file.parent / unquote(parts.path or file.name)).resolve()
                assert target.is_file() and target.is_relative_to(site), (file.name, parts)
                assert not parts.fragment or unquote(parts.fragment) in anchors[target]


@each_lesson
def test_a_page_is_whole_light_and_does_not_speak_as_if_it_could_run(site, pages, path):
    file = site / f"{path.stem}.html"
    page, notebook = pages[file], nbformat.read(path, as_version=4)
    cells = [c for c in notebook.cells if "notebook-only" not in c.metadata.get("tags", [])]
    pictures = [o for c in cells for o in c.get("outputs", []) if "image/png" in o.get("data", {})]
    assert [img["alt"] for img in page.select(".picture img")] == [
        output.data["text/plain"] for output in pictures
    ]
    assert len(page.select(".question")) == len(read_questions(cells))
    assert (site / page.select_one(".bar [download]")["href"]).read_bytes() == path.read_bytes()
    loaded = {tag.get("src") or tag["href"] for tag in page.select("[src], link")}
    assert file.stat().st_size + sum((site / name).stat().st_size for name in loaded) < 600_000
    assert not page.select("code svg, pre svg"), "some code was drawn as maths"
    literal = {"svg", "code", "pre", "script"}  # R's $ and a regex's \s belong in code.
    text = "".join(s for s in page.strings if literal.isdisjoint(tag.name for tag in s.parents))
    assert not re.search(r"[$`]|\\[a-zA-Z]|\*\*", text), "TeX or Markdown was left raw"
    assert not re.search(r"(?i)shift\+enter|run (this|the) cell|not attempted", text)


@each_lesson
def test_a_page_fits_a_phone_and_its_widgets_show_their_own_results(site, page, path):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((site / f"{path.stem}.html").as_uri())
    page.evaluate("document.querySelectorAll('.question > button').forEach(skip => skip.click())")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for recipe, figure in zip(recipes_of(path), page.locator(".widget").all(), strict=True):
        explorer = afresh(recipe)
        assert_shows(figure, explorer)
        for name, control in explorer.controls.items():
            values = [value for _, value in two_settings(control)]
            explorer.move(**{name: next((v for v in values if v != control.value), values[0])})
        move_to(figure, explorer, explorer.values)
        assert_shows(figure, explorer)


SHOWS_AN_ANSWER = """anchor => {
    const asked = document.querySelector(`[data-slide="${anchor}"]`)
    const later = [...asked.parentElement.querySelectorAll(`[data-slide="${anchor}"] ~ *`)]
    const seen = node => node.checkVisibility({visibilityProperty: true})
    return [seen(asked), later.some(seen) || asked.querySelector('.visible') !== null]
}"""
FOLLOW_A_LINK = """anchor => new Promise(done => {
    addEventListener('hashchange', () => done(anchor), {once: true})
    history.replaceState(null, '', '#')
    location.hash = `#/${anchor}`
})"""
ANCHORS = "[...document.querySelectorAll('.asked')].map(asked => asked.dataset.slide)"


def assert_waits_for_a_key(page, anchor):
    """Follow a link to a question. It shows with no answer, and one press marks the right one."""
    on_arrival = f"anchor => ({FOLLOW_A_LINK})(anchor).then({SHOWS_AN_ANSWER})"
    assert page.evaluate(on_arrival, anchor) == [True, False], anchor
    page.keyboard.press("PageDown")
    assert page.evaluate(SHOWS_AN_ANSWER, anchor) == [True, True], anchor


@each_lesson
def test_every_slide_fits_in_large_type_and_every_question_waits_for_a_key(site, page, path):
    present(page, site / "slides" / f"{path.stem}.html")
    assert slide_faults(page) == []
    for anchor in page.evaluate(ANCHORS):
        assert_waits_for_a_key(page, anchor)


def test_every_link_in_the_plans_has_its_slide_and_every_question_is_the_lessons_own(site, pages):
    """The test above follows the link to each question, and so to those of the plans."""
    text = (NOTEBOOKS.parent / "docs" / "lectures.md").read_text(encoding="utf-8")
    plans = pages[site / "plans.html"]
    links = [link["href"] for link in plans.select("main a[href^='slides/']")]
    assert len(links) == len(re.findall(r"\]\(\.\./site/slides/", text)) > 0
    decks = {path.stem: pages[site / "slides" / f"{path.stem}.html"] for path in lessons()}
    rows = [
        row.select("td") for row in plans.select("tbody tr") if row.select("a[href^='slides/']")
    ]
    for *_, ask, answer in rows:
        lesson, anchor = re.fullmatch(r"slides/(.+)\.html#/(.+)", ask.a["href"]).groups()
        asked = decks[lesson].find(class_="asked", attrs={"data-slide": anchor})
        assert answer.get_text() == asked.select_one("[data-marked-at]").get_text()


def test_a_link_from_the_plans_opens_on_its_question(site, page):
    page.goto((site / "plans.html").as_uri())
    page.locator("a[href*='#/ask-']").first.click()
    expect(page.locator(".present .asked")).to_be_visible()
    expect(page.locator(".present .verdict")).to_be_hidden()
