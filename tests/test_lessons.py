"""What every lesson must be. nbval checks that stored outputs are true; these check the rest."""

import json
import re
from collections import Counter
from functools import cache
from html import unescape
from importlib import import_module
from itertools import dropwhile
from urllib.parse import unquote

import matplotlib
import nbformat
import pytest
from nbconvert import HTMLExporter

from islcv.exercises import Exercise
from islcv.exercises.questions import PREDICT, read_question, read_questions
from islcv.widgets import explorers
from tools.refresh import METADATA, NOTEBOOKS, lessons


def named(path):
    return f"lesson{path.name[:2]}"


@pytest.fixture(params=lessons(), ids=named)
def path(request):
    return request.param


# The first notebook is a primer and the last an exam. Those between teach a method.
teaching = pytest.mark.parametrize(
    "path", [p for p in lessons() if p.name[:2] not in ("00", "15")], ids=named
)


@cache
def read(path):
    """The tests share each notebook, so none may change one."""
    return nbformat.read(path, as_version=4)


@pytest.fixture
def lesson(path):
    return read(path)


@pytest.fixture(scope="module")
def exporter():
    return HTMLExporter(template_name="basic")


@pytest.fixture
def exercises(path):
    module = import_module(f"islcv.exercises.lesson{path.name[:2]}")
    return {name: value for name, value in vars(module).items() if isinstance(value, Exercise)}


def code_cells(lesson):
    return [cell for cell in lesson.cells if cell.cell_type == "code"]


def prose(lesson):
    return "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")


def outputs(lesson):
    return [output for cell in code_cells(lesson) for output in cell.outputs]


def pictures(lesson):
    return [output.data for output in outputs(lesson) if "image/png" in output.get("data", {})]


def test_it_was_run_once_from_the_top_and_tidied(lesson):
    counts = [cell.execution_count for cell in code_cells(lesson)]
    assert counts == list(range(1, len(counts) + 1))
    assert lesson.metadata == METADATA


def test_no_cell_is_hidden_from_nbval(lesson):
    for cell in code_cells(lesson):
        marks = cell.source + str(cell.metadata.get("tags"))
        assert not re.search("(?i)nbval|raises-exception", marks)


def test_outputs_hold_no_warning_widget_state_or_local_path(lesson):
    for output in outputs(lesson):
        assert output.output_type != "error"
        assert output.get("name") != "stderr", output.text
        text = re.sub(r"[A-Za-z0-9+/=]{200,}", "", json.dumps(output))
        assert "vnd.jupyter.widget" not in text
        assert not re.search(r"/(root|home|Users|work|tmp|opt)/|[A-Z]:\\\\|site-packages", text)


def test_it_has_a_title_a_time_and_short_cells(lesson, path):
    assert lesson.cells[0].source.startswith(f"# {path.name[:2]} · ")
    assert "minutes" in lesson.cells[0].source
    assert [c.source for c in code_cells(lesson) if len(c.source.splitlines()) > 15] == []


@teaching
def test_it_has_every_part_in_order(lesson):
    assert re.match(r"# .+\?\n", lesson.cells[0].source)
    parts = [
        "## Try it",
        "## Check yourself",
        "**Pencil problem.**",
        "## Exercises",
        "## Takeaways",
        "## Reading",
    ]
    places = [prose(lesson).index(part) for part in parts]
    assert places == sorted(places)
    asked = [question.is_prediction for question in read_questions(lesson.cells)]
    assert asked.count(True) == prose(lesson).count(PREDICT) >= 2, "a prediction takes an answer"
    assert asked.count(False) >= 4


@teaching
def test_side_trips_come_last_and_stay_off_the_slides(lesson):
    further = dropwhile(lambda cell: "## Going further" not in cell.source, lesson.cells)
    for cell in further:
        assert cell.metadata.slideshow.slide_type in ("notes", "skip")
        assert "## Takeaways" not in cell.source


def test_each_option_has_its_own_explanation(lesson):
    for question in read_questions(lesson.cells):
        labels, _, explanations = zip(*question.options, strict=True)
        assert len(set(labels)) == len(set(explanations)) == len(question.options) >= 3
        assert all(len(explanation.split()) >= 4 for explanation in explanations), question.stem


def test_neither_position_nor_length_gives_the_answers_away(lesson):
    wins = Counter()
    for question in read_questions(lesson.cells):
        right = [option.is_right for option in question.options].index(True)
        lengths = [len(re.sub("<.*?>", "", option.label)) for option in question.options]
        length = lengths.pop(right)
        wins[f"option {right + 1}"] += 1
        wins["last"] += right == len(lengths)
        wins["longest"] += length > max(lengths)
        wins["shortest"] += length < min(lengths)
    assert max(wins.values()) <= len(read_questions(lesson.cells)) / 2, wins


@teaching
def test_it_shows_four_figures_and_all_of_its_widgets(lesson, path):
    widgets = [kind for kind in explorers() if kind.__module__.endswith(path.name[:2])]
    shown = [picture["text/plain"] for picture in pictures(lesson)]
    assert widgets
    assert all(widget.alt in shown for widget in widgets)
    assert len(shown) - len(widgets) >= 4
    assert path.stat().st_size < 900_000


def test_every_picture_has_its_own_alt_text_in_exported_html(lesson, exporter):
    assert all("text/html" in picture for picture in pictures(lesson)), "end with plots.show(alt)"
    page, _ = exporter.from_notebook_node(lesson)
    alts = [unescape(alt) for alt in re.findall(r'<img[^>]* alt="([^"]*)"', page)]
    assert alts == [picture["text/plain"] for picture in pictures(lesson)]
    assert len(set(alts)) == len(alts)
    assert all(len(alt.split()) >= 5 for alt in alts)


def test_every_cell_has_a_slide_type_and_long_prose_is_off_the_slides(lesson):
    kinds = [cell.metadata.slideshow.slide_type for cell in lesson.cells]
    assert kinds[0] == "slide"
    assert set(kinds) <= {"slide", "fragment", "", "notes", "skip"}
    for cell, kind in zip(lesson.cells, kinds, strict=True):
        if cell.cell_type == "markdown" and kind not in ("notes", "skip"):
            question = read_question(cell.source)
            shown = question.stem if question else cell.source
            assert len(re.findall(r"(?<!\S)\W*[A-Za-z]\S*", shown)) <= 100, shown


def test_links_to_other_lessons_lead_somewhere(lesson):
    for target, anchor in set(re.findall(r"\]\((\d\d-[^)#]+)#?([^)]*)", prose(lesson))):
        headings = re.findall(r"(?m)^#+ (.+)", prose(read(NOTEBOOKS / target)))
        anchors = [heading.replace("`", "").replace(" ", "-") for heading in headings]
        assert unquote(anchor) in ["", *anchors], target


@teaching
def test_it_sets_all_of_its_exercises_and_leaves_them_not_attempted(lesson, exercises):
    assert len(exercises) >= 3
    for name, exercise in exercises.items():
        (cell,) = [c for c in code_cells(lesson) if f"exercises.{name}.check({name})" in c.source]
        feedback = cell.outputs[-1].data
        assert feedback["text/plain"].startswith("Not attempted.")
        assert exercise.worked_solution in unescape(feedback["text/html"])


@teaching
def test_each_solution_as_shown_passes_with_only_the_import_cell_run(lesson, exercises):
    for name, exercise in exercises.items():
        namespace = {}
        with matplotlib.rc_context():
            exec(code_cells(lesson)[0].source, namespace)
        exec(exercise.worked_solution, namespace)
        feedback = exercise.check(namespace[name])
        assert feedback.status == "correct", feedback
