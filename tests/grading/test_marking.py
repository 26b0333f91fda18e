"""Marking by hand: the widget's actions, what it may show, and the same in a real browser."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from islcv.grading import mark
from islcv.grading.classroom import grade_class
from islcv.grading.marking.pile import Pile
from islcv.grading.reporting import rendering
from islcv.grading.reporting.marks import Mark, MarksFile
from tools import browser

from .homework import Work, cell, grade, gradebook, source_notebook, write_source

STUDENTS = ["annika", "boris", "cyrus", "dilys"]
PIXEL = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
RAN = "window.ran=1"
HOSTILE = [
    f"<script>{RAN}</script>",
    f"<img src=x onerror={RAN}>",
    f"<svg onload={RAN}><a href='javascript:{RAN}'>x</a></svg>",
    f"[link](javascript:{RAN}) <a href='data:text/html,{RAN}'>link</a>",
    f"<iframe srcdoc='<script>{RAN}</script>'></iframe>",
    f"<details open ontoggle={RAN}>x</details>",
    f"<math><mtext><table><mglyph><style><img src=x onerror={RAN}>",
    rf"$\text{{<img src=x onerror={RAN}>}}$ $\href{{javascript:{RAN}}}{{x}}$",
    "![](https://example.invalid/a.png) <link rel=stylesheet href=https://example.invalid/a.css>",
    "<style>p {position: fixed; background: url(https://example.invalid)}</style><p>x</p>",
]


@pytest.mark.parametrize("text", HOSTILE)
def test_cleaning_leaves_no_script_and_nothing_to_fetch(text):
    for html in (rendering.markdown(text), rendering.output("text/html", text)):
        tags = " ".join(re.findall(r"<[^>]*>", html))
        assert not re.search(
            r"script|iframe|svg|<style|<link|\son\w+=|src=|href=|url\(|fixed", tags
        )


@pytest.mark.parametrize(
    ("text", "drawn"),
    [
        (r"$a_1 < b_2$", "<msub><mi>b</mi><mn>2</mn></msub>"),
        (r"$$\frac{1}{n}$$", "<mfrac>"),
        ("\\begin{align}a &= b \\\\ c &= d\\end{align}", "<mtable"),
        ("$$\\begin{aligned}a &= b\\end{aligned}$$", "<mtable"),
        (r"$\left( x^$", r"<code>\left( x^</code>"),
        ("| a |\n|---|\n| 1 |", "<td>1</td>"),
    ],
)
def test_markdown_and_maths_are_drawn(text, drawn):
    assert drawn in rendering.markdown(text)


@pytest.fixture
def command(tmp_path):
    """A class with two written questions, of which one student left the second blank."""
    notebook = source_notebook()
    notebook.cells.append(cell("Scheme.", "how", code=False, points=2, solution=True))
    source = write_source(tmp_path / "course", notebook)
    for number, name in enumerate(STUDENTS):
        essay = rf"Essay {number}: $\bar x$ ![](attachment:p) " + "\n\n".join(HOSTILE)
        work = Work(source, why=essay, how="Thus." if number else None)
        work.change("why", attachments={"p": {"image/gif": PIXEL}})
        work.save(tmp_path / "in" / f"{name}.ipynb")
    return source, tmp_path / "in", "-o"


@pytest.fixture
def output(command, tmp_path, no_kernels):
    assert grade(*command, tmp_path / "out") == 0
    return tmp_path / "out"


def saved(output, question="why"):
    """The marks in the order in which the desk shows the answers."""
    pile, marks = Pile(output), MarksFile(output / "marks.csv", STUDENTS, {"why": 4, "how": 2})
    (asked,) = (each for each in pile.questions if each.name == question)
    return [marks.get(student, question) for student in pile.students(asked)]


def press(desk, keys):
    desk._keys.value += keys


def add_item(desk, worth, text):
    desk._new_worth.value, desk._new_text.value = worth, text
    desk._act(desk._add_item)


def test_items_are_reused_and_a_change_reaches_everyone_but_a_typed_mark(output):
    desk = mark(output)
    add_item(desk, "-1", "No units")
    add_item(desk, "", "See lesson 04")
    desk._comment.value = "Nearly."
    press(desk, " 1 f 1")
    desk._mark.value = "0,5"
    press(desk, "2")
    assert [each.points for each in saved(output)] == [3, 3, 4, 0.5]
    desk._item_rows[0].children[1].value = "-1.5"
    assert "1 whose mark was typed" in desk._status.value
    assert saved(output) == [
        Mark(2.5, "No units (-1.5)\nSee lesson 04\nNearly."),
        Mark(2.5, "No units (-1.5)"),
        Mark(4, ""),
        Mark(0.5, "No units (-1.5)\nSee lesson 04"),
    ]
    desk._mark.value = "9"
    assert "Not saved" in desk._status.value
    assert saved(output)[3].points == 0.5


def test_an_edit_to_the_file_shows_and_stands(output):
    desk = mark(output)
    add_item(desk, "+1", "Names the bias")
    assert saved(output)[0].points == 1
    file = output / "marks.csv"
    file.write_text(file.read_text("utf-8").replace("why,1,4", "why,2,4"), "utf-8")
    desk._item_rows[0].children[1].value = "3"
    assert (desk._mark.value, saved(output)[0]) == ("2", Mark(2, "Names the bias (+3)"))
    assert mark(output)._place.value == "Answer 2 of 4"


def test_two_assistants_lose_no_mark(output):
    first, second = mark(output), mark(output)
    second._menu.value = "how"
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(press, [first, second], ["0 0 0 0bbb" * 5 + "f f f f", "f f f f"]))
    assert {each.points for each in saved(output)} == {4}
    assert {each.points for each in saved(output, "how")} == {2}


def grade_beside_playwright(source, handed_in, _, output):
    with ThreadPoolExecutor(1) as pool:  # Playwright has this thread's event loop
        pool.submit(grade_class, source, [handed_in], output, confined=False).result()


@pytest.mark.skipif(browser.find_chromium() is None, reason="no Chromium for the browser test")
def test_in_jupyterlab(command):
    check = "from islcv.grading import check_notebook; check_notebook()"
    with browser.jupyterlab() as lab:
        Work(command[0], a2=None).add("why", check).save(lab.folder / "mine.ipynb")
        with lab.open(lab.folder / "mine.ipynb") as mine:
            mine.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 13")
            mine.command("notebook:run-cell")
            expect(mine.page.locator(".jp-OutputArea", has_text="Re-ran")).to_contain_text(
                "Question 2 · Cell 7 (a2): not answered yet", timeout=120_000
            )
        grade_beside_playwright(*command, lab.folder)
        with lab.open(lab.folder / "marking.ipynb") as notebook:
            page, desk = notebook.page, notebook.page.locator(".islcv-desk")
            notebook.command("notebook:run-all-cells")
            desk.locator(".islcv-answer math").first.wait_for()
            assert desk.locator(".islcv-answer img").first.evaluate("img => img.naturalWidth") == 1
            assert "model_answer_marker" in desk.inner_text()
            assert not [name for name in STUDENTS if name in desk.inner_html()]
            desk.get_by_placeholder("Worth", exact=True).fill("-1")
            desk.get_by_placeholder("A new item").fill("No units")
            desk.get_by_role("button", name="Add").click()
            desk.get_by_text("given to 1").wait_for()
            desk.locator(".islcv-keys input").press_sequentially(" 1 f 0")
            desk.get_by_text("All marked").wait_for()
            desk.get_by_placeholder("Worth", exact=True).first.fill("-2")
            page.keyboard.press("Enter")
            desk.get_by_text("is updated").wait_for()
            desk.get_by_text("Show names").click()
            desk.get_by_text(re.compile("Answer 4 of 4: [a-z]+")).wait_for()
            assert page.evaluate("window.ran") is None
        grade_beside_playwright(*command, lab.folder)
        assert sorted(row["why"] for row in gradebook(lab.folder).values()) == ["0", "2", "2", "4"]
        with lab.browser.new_page(bypass_csp=True) as page:  # the cleaning alone must be enough
            for name in ("written/why.html", "feedback/annika.html"):
                page.goto((lab.folder / name).as_uri())
                assert page.locator("math").count() and page.evaluate("window.ran") is None
