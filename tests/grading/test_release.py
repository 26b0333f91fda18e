import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_output

from islcv.cli import main
from islcv.grading.running.rerun import Limits
from islcv.grading.running.scoring import prepare
from islcv.grading.source import support
from islcv.grading.source.assignment import read_assignment

from .homework import SECRETS, Work, cell, source_notebook, write_source


def release(source, output):
    return main(["release", str(source), "-o", str(output), "--seeds=1"])


def test_the_student_copy_holds_no_answer(tmp_path):
    notebook = source_notebook()
    notebook.metadata.widgets = {"state": "solution_marker"}
    notebook.cells[3].outputs = [new_output("stream", text="solution_marker")]
    notebook.cells[3].metadata.history = "solution_marker"
    notebook.cells[-1].attachments = {"plot.png": {"image/png": "model_answer_marker"}}
    notebook.cells[4].source = notebook.cells[4].source.replace("\n### BEGIN", "\n\n\n### BEGIN")
    source = write_source(tmp_path / "course", notebook)
    source.with_name("solutions.py").write_text("")
    assert release(source, tmp_path / "out") == 0
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["hw1.ipynb", "offset.txt"]
    text = (tmp_path / "out" / "hw1.ipynb").read_text("utf-8")
    assert not [secret for secret in SECRETS if secret in text]
    assert nbformat.reads(text, 4).cells[4].source.endswith("'Too big.'")
    nbformat.validate(nbformat.reads(text, 4))


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("assert result and assignment_seed(-1) == -1", "full marks for extra with seed 1"),
        ("assert len(x) == 20", "blank student copy earns marks for extra"),
    ],
)
def test_unsound_tests_are_not_released(tmp_path, capsys, test, message):
    notebook = source_notebook()
    notebook.cells.append(cell(test, "extra", points=1))
    assert release(write_source(tmp_path / "course", notebook), tmp_path / "out") == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_source_is_never_overwritten(source, capsys):
    assert release(source, source.parent) == 1
    assert "would overwrite" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("added", "message"),
    [
        (cell("### BEGIN SOLUTION\nx\n### END SOLUTION", "b"), "not marked as an answer"),
        (cell("### BEGIN SOLUTION\nx", "b", solution=True), "without END"),
        (cell("### BEGIN HIDEN TESTS\nx\n### END HIDDEN TESTS", "b", points=1), "do not pair"),
        (cell("### begin hidden tests\nx\n### end hidden tests", "b", points=1), "misspelt"),
        (cell("### AUTOTEST x", "b", points=1), "AUTOTEST"),
        (cell("x", "q1", points=1), "'q1' is repeated"),
        (cell("x", "score", points=1), "not allowed"),
        (cell("x", "b", points=-1), "its points are -1"),
    ],
)
def test_a_source_that_would_leak_or_misgrade_is_refused(tmp_path, added, message):
    notebook = source_notebook()
    notebook.cells.append(added)
    with pytest.raises(ValueError, match=message):
        read_assignment(write_source(tmp_path, notebook))


def test_the_student_copy_is_no_source(source, tmp_path):
    blank = Work(source, a1=None, a2=None, a3=None, why=None).save(tmp_path / "hw1.ipynb")
    with pytest.raises(ValueError, match="looks like the student copy"):
        read_assignment(blank)


@pytest.mark.parametrize(
    "hidden",
    ["open('data/labels.csv')", "open(helper.DATA + '/labels.csv')", "helper.load('labels')"],
)
def test_a_named_folder_leaves_out_what_only_a_hidden_test_names(tmp_path, launcher, hidden):
    notebook = source_notebook()
    test = f"### BEGIN HIDDEN TESTS\n{hidden}, 'train'\n### END HIDDEN TESTS"
    notebook.cells += [cell("import helper; helper.load('train')", "b"), cell(test, "c", points=1)]
    source = write_source(tmp_path, notebook)
    (tmp_path / "helper.py").write_text("DATA = 'data'")
    (tmp_path / "data").mkdir()
    for name in ("train", "extra", "labels"):
        (tmp_path / "data" / f"{name}.csv").write_text("")
    marker = prepare(read_assignment(source), launcher, Limits(), confined=False)
    assert set(marker.marking.files) - set(marker.showing.files) == {tmp_path / "data/labels.csv"}


def test_only_the_files_that_a_notebook_names_come_along(tmp_path):
    notebook = source_notebook()
    hidden = "### BEGIN HIDDEN TESTS\nopen('expected.csv')\n### END HIDDEN TESTS"
    notebook.cells += [
        cell("import helper\nopen(f'data/{x}.csv'), '.env', '../above.csv', 'in', '*', '.'", "b"),
        cell("from worked import answer", "c", solution=True),
        cell(hidden, "d", points=1),
        new_markdown_cell("![A plot](plot.png) See hw2.ipynb (graded)."),
        cell("x['graded'], len(key), Path('extra') / name, f'days/day_{x}.csv'", "e"),
        cell("plt.savefig('fit.png')  # as in worked.pdf", "f", solution=True),
        cell("%%writefile mine.py\nanswer = 42", "g", solution=True),
        cell("import mine; open('fit.png')", "h", points=1),
    ]
    folder = tmp_path / "course"
    public = ["offset.txt", "helper.py", "table.csv", "data/a.csv", "plot.png"]
    public += ["extra/a.csv", "days/day_1.csv"]
    others = ["expected.csv", "worked.py", ".env", "../above.csv", "hw2.ipynb", "in/ann.txt", "key"]
    others += ["graded/marks.csv", "worked.pdf", "fit.png", "mine.py"]
    for name in public + others:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("open('table.csv')")
    assignment = read_assignment(write_source(folder, notebook))
    assert support.public_files(assignment, [folder / "in"]) == {folder / name for name in public}
    assert support.test_files(assignment) == {folder / "expected.csv"}
