import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from islcv.cli import main
from islcv.site import pages as site
from tools.refresh import lessons


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert main(["site", "-o", str(folder)]) == 0
    return {file.name: BeautifulSoup(file.read_bytes(), "html.parser") for file in folder.iterdir()}


def test_the_index_lists_every_lesson_in_order(pages):
    links = [link["href"] for link in pages["index.html"].select("dt a")]
    assert links == [f"{path.stem}.html" for path in lessons()]


@pytest.mark.parametrize("path", lessons(), ids=lambda path: f"lesson{path.name[:2]}")
def test_a_page_is_whole_and_needs_nothing_else(pages, path):
    page = pages[f"{path.stem}.html"]
    pictures = page.select("img")
    assert len(pictures) == path.read_text(encoding="utf-8").count('"image/png":')
    assert all(picture["src"].startswith("data:") and picture["alt"] for picture in pictures)
    assert not page.select("script, link")
    assert {a["href"] for a in page.select("a") if "://" not in a["href"]} <= set(pages)
    assert not page.select("code svg, pre svg"), "some code was drawn as maths"
    for literal in page.select("svg, code, pre"):  # R's $ and a regex's \s belong in code.
        literal.extract()
    for prose in page.select(".text_cell_render"):
        assert not re.search(r"[$`]|\\[a-zA-Z]", prose.get_text()), "TeX or Markdown was left raw"


def test_pages_fold_the_answers_and_do_not_speak_as_if_they_could_run(pages):
    for path in lessons():
        page = pages[f"{path.stem}.html"]
        folded = {summary.get_text() for summary in page.select("details:not([open]) > summary")}
        assert {"Hint", "Solution", "What you should see"} <= folded
        assert "The notebook has the controls." in page.get_text()
        assert "Not attempted" not in page.get_text()


def test_a_title_stays_text_and_someone_elses_page_is_never_overwritten(tmp_path):
    nbformat.write(new_notebook(cells=[new_markdown_cell("# a <b> $x$")]), tmp_path / "01-a.ipynb")
    index = site.build(tmp_path / "out", tmp_path)
    assert "a &lt;b&gt;" in site.build(tmp_path / "out", tmp_path).read_text(encoding="utf-8")
    index.write_text("mine", encoding="utf-8")
    with pytest.raises(ValueError, match="Choose another folder"):
        site.build(tmp_path / "out", tmp_path)
    assert index.read_text(encoding="utf-8") == "mine"
