"""A small widget with every kind of control, drawn in full and then worked in a browser."""

import shutil
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from islcv.site import frames, recipes
from islcv.widgets import Explorer, choice, reshuffle, slider, steps, switch
from islcv.widgets.lesson01 import DegreeExplorer
from tests.site.visiting import assert_shows, build_course, code, md, move_to, present, soup

HOST = "http://localhost/course/"
HAS_ARRIVED = "src => Object.assign(new Image(), {src}).decode()"


class Toy(Explorer):
    alt = "A dot, placed by every control."
    size = (1.2, 0.8)

    def __init__(self, colour="blue"):
        k, fold = steps("K", [("two", 2), ("three", 3)], value=3), slider("fold", 1, 3, value=3)
        k.observe(lambda change: setattr(fold, "max", change.new), "value")
        colour = choice("colour", ["red", "blue"], value=colour)
        super().__init__(k=k, fold=fold, colour=colour, big=switch("big"), seed=reshuffle(seed=7))

    def compute(self, **values):
        return values

    def backdrop(self, figure):
        self.ax = figure.add_subplot(xlim=(0, 4), ylim=(6, 11), xticks=[], yticks=[])

    def draw(self, at):
        self.ax.plot(
            at["fold"] + at["k"] / 5, at["seed"], "o", c=at["colour"], ms=5 + 5 * at["big"]
        )

    def readout(self, at):
        return f"</script><b> {list(at.values())}"


def lesson(source="widgets.Toy()", prose="Some prose."):
    return [md("# 01 · A"), code(source, Toy().still(), "slide"), md(prose, "slide")]


@pytest.fixture(scope="module", autouse=True)
def known_widgets():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recipes, "_widgets_by_alt", lambda: {Toy.alt: Toy})
        yield


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_course(tmp_path_factory.mktemp("toy"), a=lesson()).front_page.parent


def test_there_is_a_picture_for_each_setting_that_can_be_reached(site):
    assert len(list(site.rglob("*.webp"))) == (2 + 3) * 2 * 2 * 4


def test_the_controls_show_the_widgets_own_picture_and_caption(site, page):
    page.goto((site / "01-a.html").as_uri())
    explorer, figure = Toy(), page.locator(".widget")
    every = product([2, 3], [1, 2], ["red", "blue"], [False, True], range(7, 11))
    for values in Random(0).sample(list(every), 6):
        move_to(figure, explorer, dict(zip(explorer.controls, values, strict=True)))
        assert_shows(figure, explorer)


def test_one_slider_narrows_another_as_in_the_notebook(site, page):
    page.goto((site / "01-a.html").as_uri())
    page.get_by_role("slider", name="K").press("Home")
    explorer = Toy()
    explorer.set(k=2)
    assert_shows(page.locator(".widget"), explorer)
    expect(page.get_by_role("slider", name="fold")).to_have_attribute("aria-valuetext", "2")


def test_a_slow_picture_neither_blanks_the_figure_nor_replaces_a_later_one(site, page):
    page, waiting = page.context.new_page(), []
    # A web host's part is played here, since a file on disk cannot be held back.
    serve = lambda route: route.fulfill(path=site / route.request.url.removeprefix(HOST))  # noqa: E731
    page.route(f"{HOST}**", serve)
    page.goto(f"{HOST}01-a.html")
    page.route("**/*.webp", lambda route: waiting.append(route))
    figure, explorer = page.locator(".widget"), Toy()
    fold, image = page.get_by_role("slider", name="fold"), page.locator(".picture img")
    first = image.evaluate("image => image.src")
    fold.press("ArrowLeft")
    fold.press("ArrowLeft")
    assert image.evaluate("image => [image.src, image.naturalWidth]") == [first, 120]
    while len(waiting) < 2:
        page.evaluate("new Promise(requestAnimationFrame)")
    for route in reversed(waiting):
        serve(route)
        page.evaluate(HAS_ARRIVED, route.request.url)
    expect(figure.locator("figcaption")).to_have_text(explorer.readout(explorer.set(fold=1)))
    # Once its picture is here, a move shows before the browser draws its next frame.
    moved = """slider => {
        slider.value = 1
        slider.dispatchEvent(new Event('input'))
        return document.querySelector('figcaption').textContent
    }"""
    assert fold.evaluate(moved) == explorer.readout(explorer.set(fold=2))


@pytest.mark.parametrize(("touch", "key"), [("click", "ArrowRight"), ("focus", "PageDown")])
def test_the_slides_turn_after_a_slider_has_been_used(site, page, touch, key):
    present(page, site / "slides" / "01-a.html", "#/1")
    getattr(page.get_by_role("slider", name="fold"), touch)()
    page.keyboard.press(key)
    expect(page.get_by_text("Some prose.", exact=True)).to_be_visible()


def test_without_scripts_a_widget_is_its_first_picture(site, chromium):
    with chromium.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((site / "01-a.html").as_uri())
        expect(page.get_by_alt_text(Toy.alt)).to_be_visible()
        expect(page.get_by_role("slider")).to_have_count(0)


def test_new_prose_draws_nothing_and_a_lost_picture_is_drawn_again(site, tmp_path, monkeypatch):
    shutil.copytree(site, tmp_path / "site")
    with monkeypatch.context() as patch:
        patch.setattr(frames, "draw", None)
        build_course(tmp_path, a=lesson(prose="Other prose."))
    assert "Other prose." in soup(tmp_path / "site" / "01-a.html").get_text()
    lost = next((tmp_path / "site").rglob("*.webp"))
    lost.unlink()
    build_course(tmp_path, a=lesson())
    assert lost.exists()


@pytest.mark.parametrize(
    ("edited", "redrawn"),
    [
        ("widgets/lesson01.py", True),
        ("core/crossval.py", True),
        ("data/Auto.csv", True),
        ("widgets/lesson02.py", False),
        ("site/pages.py", False),
    ],
)
def test_pictures_are_named_by_what_drew_them(monkeypatch, edited, redrawn):
    before, read = frames._name(recipes.Recipe(DegreeExplorer)), Path.read_bytes
    edit = lambda file: read(file) + b"#" * file.match(edited)  # noqa: E731
    monkeypatch.setattr(Path, "read_bytes", edit)
    assert (frames._name(recipes.Recipe(DegreeExplorer)) != before) == redrawn


@pytest.mark.parametrize("source", ["widgets.Toy(mine)", "toy = Toy()\ntoy.set(k=2)\ntoy"])
def test_a_widget_that_depends_on_a_lecturers_code_stays_a_still_and_none_is_run(tmp_path, source):
    page = soup(build_course(tmp_path, a=lesson(source)).front_page.parent / "01-a.html")
    assert not page.select(".widget")
    assert "still picture" in page.select_one("figcaption").get_text()


def test_a_widget_is_given_its_arguments_by_the_courses_own_cells(tmp_path, monkeypatch):
    own = ("from tests.site.test_frames import Toy\ncolour = 'red'", "Toy(colour)")
    monkeypatch.setattr(recipes, "_shipped_code", lambda: [(*own, "later()")])
    for edit, word in [("", "red"), ("  # mine", "still")]:
        built = build_course(tmp_path, a=[code(own[0] + edit), *lesson(own[1])])
        shown = soup(built.front_page.parent / "01-a.html").select_one("figcaption").get_text()
        assert word in shown


def test_a_control_that_moves_an_earlier_one_is_refused(tmp_path):
    class Backwards(Toy):
        def __init__(self):
            super().__init__()
            self.controls = dict(reversed(self.controls.items()))

    with pytest.raises(ValueError, match="may only move those that come after it"):
        frames.draw(recipes.Recipe(Backwards), tmp_path)


def test_flat_colours_survive_the_palette_exactly():
    pixels = np.random.default_rng(0).integers(256, size=(60, 60, 3), dtype=np.uint8)
    pixels[:20], pixels[20:40] = (255, 255, 255), (252, 252, 252)
    reduced = np.array(frames._few_colours(Image.fromarray(pixels)).convert("RGB"))
    assert (reduced[:40] == pixels[:40]).all()
    assert len(np.unique(reduced.reshape(-1, 3), axis=0)) <= frames.COMMON + frames.BLENDS
