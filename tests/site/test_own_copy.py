"""A lecturer's own notebooks: each thing is built rightly, or named by lesson and cell."""

from base64 import b64encode
from urllib.parse import unquote

import pytest
from nbformat.v4 import new_code_cell, new_output

from islcv.cli import main
from tests.site.visiting import build_course, code, md, png, question, soup

TITLE = md("# 01 · A")


def page_of(built, name="01-a"):
    return soup(built.front_page.parent / f"{name}.html")


def test_pasted_pictures_and_those_beside_the_notebook_reach_pages_and_slides(tmp_path):
    (tmp_path / "course" / "img").mkdir(parents=True)
    (tmp_path / "course" / "img" / "my café.png").write_bytes(png(colour="red"))
    pasted = {"a b.png": {"image/png": b64encode(png()).decode()}}
    cells = [
        TITLE,
        md('![one](attachment:a%20b.png) <img src="attachment:a b.png">', attachments=pasted),
        md('![two](./img/my%20café.png)\n\n<img src="img/my café.png" width=50>'),
    ]
    assert build_course(tmp_path, a=cells).problems == []
    for file in (tmp_path / "site" / "01-a.html", tmp_path / "site" / "slides" / "01-a.html"):
        shown = [(file.parent / unquote(img["src"])).read_bytes() for img in soup(file)("img")]
        assert shown == [png(), png(), png(colour="red"), png(colour="red")]


@pytest.mark.parametrize(
    "source",
    [
        "\\begin{align}\na &= b \\\\\nc &= d\n\\end{align}",
        "$$\\begin{aligned} a &= b \\\\ c &= d \\end{aligned}$$",
        "\\begin{equation}a < b\\end{equation}",
        "Inline $a_1 * b_1 * c$.",
    ],
)
def test_maths_is_drawn(tmp_path, source):
    built = build_course(tmp_path, a=[TITLE, md(source)])
    assert built.problems == []
    assert len(page_of(built).select("svg.maths")) == 1
    assert not set("\\$&*") & set(page_of(built).main.get_text())


def test_links_reach_lessons_their_sections_and_assignments(tmp_path):
    (tmp_path / "course" / "assignments").mkdir(parents=True)
    (tmp_path / "course" / "assignments" / "a1.ipynb").write_text("{}")
    links = {
        "./02-b.ipynb": "02-b.html",
        "02-b.ipynb#Myth:-%2280/20%22-and-$R^2$": '02-b.html#Myth:-"80/20"-and-$R^2$',
        "#01-·-A": "01-a.html#01-·-A",
        "assignments/a1.ipynb": "assets/course/assignments/a1.ipynb",
        "https://example.org/02-b.ipynb": "https://example.org/02-b.ipynb",
    }
    linking = md(" ".join(f"[link]({address})" for address in links))
    built = build_course(tmp_path, a=[TITLE, linking], b=[md('## Myth: "80/20" and $R^2$')])
    assert built.problems == []
    assert [unquote(a["href"]) for a in page_of(built).select("main p a")] == list(links.values())
    assert page_of(built, "02-b").find("h2", id='Myth:-"80/20"-and-$R^2$')
    assert (tmp_path / "site" / links["assignments/a1.ipynb"]).read_text() == "{}"


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (md(r"$\frac{a}{$"), "cannot be drawn"),
        (md(r"$$\fraq{a}{b}$$"), r"\fraq is unknown"),
        (md("![](attachment:gone.png)"), "gone.png is missing"),
        (md("![](gone.png)"), "gone.png leads nowhere"),
        (md("[next](09-gone.ipynb)"), "09-gone.ipynb leads nowhere"),
        (md("[above](#Gone)"), "no heading #Gone"),
        (md("<details><summary>A</summary>**No.** Why.</details>"), "Exactly one option"),
        (code("plot()", {"text/html": "<div><script>draw()</script></div>"}), "script"),
        (code("plot()", {"image/png": "bm90IGEgcGljdHVyZQ=="}), "picture cannot be read"),
        (new_code_cell("1 + 1"), "has not been run"),
        (
            new_code_cell("x", outputs=[new_output("error", ename="NameError", evalue="x")]),
            "stopped with NameError",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_built_is_named_and_the_rest_is_built(tmp_path, cell, words):
    built = build_course(tmp_path, a=[TITLE, cell, md("The rest.")])
    [problem] = built.problems
    assert problem.startswith("01-a.ipynb, cell 2: ") and words in problem
    assert "The rest." in page_of(built).get_text()
    assert not page_of(built).select("main script")


@pytest.mark.parametrize("file", ["assignments/source/a1.ipynb", ".env", "../outside.txt"])
def test_a_link_never_publishes_solutions_hidden_files_or_files_from_elsewhere(tmp_path, file):
    (tmp_path / "course" / "assignments" / "source").mkdir(parents=True)
    (tmp_path / "course" / file).write_text("private words")
    [problem] = build_course(tmp_path, a=[TITLE, md(f"[link]({file})")]).problems
    assert file in problem
    written = [path for path in (tmp_path / "site").rglob("*") if path.is_file()]
    assert not any(b"private words" in path.read_bytes() for path in written)


def test_tags_fold_drop_and_replace_cells(tmp_path):
    cells = [
        TITLE,
        md("Press Shift+Enter.", tags=["notebook-only"]),
        code("draw()", "drawn", tags=["drawing"]),
        question("**Question 1.** Which?"),
        md("## Result"),
        code("mark()", "marked", tags=["score"]),
    ]
    page = page_of(build_course(tmp_path, a=cells))
    assert page.select_one("details:not([open]) .code").get_text() == "draw()"
    assert page.select_one(".score").find_previous("h2").get_text() == "Result"
    assert len(page.select(".score")) == 1
    for document in (page, soup(tmp_path / "site" / "slides" / "01-a.html")):
        assert "Shift" not in document.get_text() and "marked" not in document.get_text()


def test_a_widget_that_saved_no_picture_leaves_a_note(tmp_path):
    view = {"application/vnd.jupyter.widget-view+json": {"model_id": "1"}, "text/plain": "HBox()"}
    built = build_course(tmp_path, a=[TITLE, code("interact(f)", view)])
    assert page_of(built).select_one(".output").get_text() == "The notebook has a widget here."


def test_titles_and_outputs_stay_text(tmp_path):
    built = build_course(tmp_path, a=[md("# a `<b>` & $x$"), code("print()", "<i>1</i>")], b=[])
    assert [a.get_text() for a in soup(built.front_page).select("h3 a")] == ["a <b> & $x$", "02-b"]
    assert page_of(built).select_one(".printed").get_text() == "<i>1</i>"


@pytest.mark.parametrize("mine", ["index.html", "slides/01-a.html", "assets/logo.png"])
def test_someone_elses_file_is_never_overwritten_or_deleted(tmp_path, mine):
    file = tmp_path / "site" / mine
    file.parent.mkdir(parents=True)
    file.write_text("mine")
    with pytest.raises(ValueError, match="Choose another folder"):
        build_course(tmp_path, a=[TITLE])
    assert [path for path in (tmp_path / "site").rglob("*") if path.is_file()] == [file]
    assert file.read_text() == "mine"


def test_a_dropped_lesson_leaves_the_site_and_other_files_stay(tmp_path):
    figure = code("plot()", {"image/png": b64encode(png()).decode()})
    build_course(tmp_path, a=[TITLE], b=[md("# Next week's test"), figure])
    (tmp_path / "site" / "03-mine.html").write_text("mine")
    (tmp_path / "course" / "02-b.ipynb").unlink()
    build_course(tmp_path, a=[TITLE])
    assert not [*(tmp_path / "site").rglob("02-b*"), *(tmp_path / "site").rglob("*.png")]
    assert (tmp_path / "site" / "03-mine.html").read_text() == "mine"


def test_the_command_names_problems_refuses_a_broken_file_and_ships_the_licence(tmp_path, capsys):
    build_course(tmp_path, a=[TITLE, md("![](gone.png)")])
    command = ["site", str(tmp_path / "course"), "-o", str(tmp_path / "site")]
    assert main(command) == 0
    assert "01-a.ipynb, cell 2: gone.png" in capsys.readouterr().err
    assert "Hakim El Hattab" in (tmp_path / "site/assets/reveal/LICENSE").read_text()
    (tmp_path / "course" / "02-b.ipynb").write_text("[]")
    assert main(command) == 1
    assert "02-b.ipynb is not a notebook" in capsys.readouterr().err
