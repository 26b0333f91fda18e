"""Predictions, scores and progress, as a reader meets them."""

import pytest
from playwright.sync_api import expect

from tests.site.visiting import build_course, code, md, question


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    lesson = [
        md("# 01 · A"),
        md("## A leak: why?"),
        question("> **Predict.** What will it say?"),
        code("run()", "The result"),
        md("In words.\n\n## Later\n\nMore to read."),
        question("**Question 1.** Which?"),
    ]
    exam = [
        md("# 02 · B"),
        question("**Question 1.** Which?", wrong="See [lesson 01](01-a.ipynb#A-leak:-why?)."),
        question("**Question 2.** Which?", right="See [lesson 01](01-a.ipynb#Later)."),
        md("The notebook counts your picks.", tags=["score"]),
    ]
    return build_course(tmp_path_factory.mktemp("asked"), a=lesson, b=exam).front_page.parent


def pick(page, number, label):
    page.locator(".question").nth(number).get_by_text(label, exact=True).click()


@pytest.mark.parametrize("choice", ["Wrong", "Correct", "Skip, and show the result"])
def test_an_answer_waits_for_a_pick_or_a_skip_from_the_keyboard(site, page, choice):
    page.goto((site / "01-a.html").as_uri())
    for words in ("The result", "In words.", "That is why."):
        expect(page.get_by_text(words, exact=True).first).to_be_hidden()
    expect(page.get_by_text("More to read.")).to_be_visible()
    page.get_by_text(choice, exact=True).first.press("Enter")
    expect(page.get_by_text("The result", exact=True)).to_be_visible()
    page.reload()
    expect(page.get_by_text("In words.")).to_be_visible()


def test_first_picks_are_scored_and_kept_and_the_index_shows_them(site, page):
    page.goto((site / "01-a.html").as_uri())
    pick(page, 0, "Wrong")
    expect(page.get_by_text("Think again.").first).to_be_visible()
    pick(page, 0, "Correct")
    pick(page, 1, "Correct")
    expect(page.locator(".tally")).to_contain_text("1 of 2 right")
    expect(page.locator(".again a")).to_have_text(["A leak: why?"])
    page.get_by_role("link", name="Cross-validation").click()
    expect(page.locator(".progress")).to_have_text(["2 of 2 answered, 1 right", "2 questions"])
    page.go_back()
    page.get_by_role("button", name="Start over").click()
    expect(page.get_by_text("In words.")).to_be_hidden()
    pick(page, 0, "Correct")
    expect(page.locator(".tally")).to_contain_text("1 of 1 right")


def test_an_exam_names_the_sections_to_read_again_and_its_links_reach_them(site, page):
    page.goto((site / "02-b.html").as_uri())
    pick(page, 0, "Wrong")
    pick(page, 1, "Wrong")
    expect(page.locator(".again a")).to_have_text(["01 · A leak: why?", "01 · Later"])
    page.locator(".again a").first.click()
    expect(page.locator(":target")).to_have_text("A leak: why?")


def test_questions_work_in_a_browser_that_stores_nothing(site, page):
    page = page.context.new_page()
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('refused') }})"
    )
    page.goto((site / "01-a.html").as_uri())
    pick(page, 0, "Correct")
    expect(page.locator(".tally")).to_contain_text("1 of 1 right")


def test_without_scripts_everything_reads_and_options_fold_open(site, chromium):
    with chromium.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((site / "01-a.html").as_uri())
        expect(page.get_by_text("The result", exact=True)).to_be_visible()
        pick(page, 0, "Correct")
        expect(page.get_by_text("That is why.").first).to_be_visible()
