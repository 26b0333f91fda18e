"""The examples in the README and the docs run, their links lead somewhere, and the map is true."""

import ast
import doctest
import re
from fnmatch import fnmatch
from pathlib import Path

import pytest

import islcv

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "data" / "README.md"]


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [p for p in PAGES if ">>>" in text_of(p)], ids=lambda p: p.name)
def test_examples_print_what_the_page_says(page):
    session = "\n".join(re.findall(r"```pycon\n(.*?)```", text_of(page), re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)
    flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    failed, attempted = doctest.DocTestRunner(optionflags=flags).run(examples)
    assert (failed, attempted) == (0, text_of(page).count(">>> "))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|\.\./site/)([^)#]+)", text_of(page))  # see tests/site
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_covers_every_public_name():
    reference = text_of(ROOT / "docs" / "api.md")
    names = [*(name for name in islcv.__all__ if name != "r"), *(f"r.{n}" for n in islcv.r.__all__)]
    assert [name for name in names if f"`{name}(" not in reference] == []


def test_the_readme_lists_every_lesson():
    lessons = [f"notebooks/{path.name}" for path in sorted(ROOT.glob("notebooks/[0-9]*.ipynb"))]
    assert re.findall(r"notebooks/\d\d-[\w-]+\.ipynb", text_of(ROOT / "README.md")) == lessons


def imported_parts(path):
    """The package's modules that a file imports, wherever in the file it does so."""
    for node in ast.walk(ast.parse(text_of(path))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("islcv"):
            yield from (f"{node.module}.{name.name}".replace(".", "/") for name in node.names)


def test_imports_point_down_the_map_of_the_code():
    table = text_of(ROOT / "docs" / "contributing.md").partition("| In `islcv/`")[2]
    rows = [
        re.findall("`(.+?)`", line.split("|")[1]) for line in table.split("\n\n")[0].splitlines()
    ]

    def depth(module):
        patterns = ((row, f"islcv/{name.rstrip('/')}") for row, r in enumerate(rows) for name in r)
        found = (row for row, p in patterns if fnmatch(module, p) or fnmatch(module, f"{p}/*"))
        return next(found, None)

    for path in ROOT.glob("islcv/**/*.py"):
        module = path.relative_to(ROOT).with_suffix("").as_posix()
        if not module.startswith(("islcv/__", "islcv/core/__")):
            assert depth(module), f"{module} is not on the map"
            # A name that is not on the map is a public one, which only the lessons' code uses.
            upward = [m for m in imported_parts(path) if (depth(m) or 4) < depth(module)]
            assert upward == [], module
