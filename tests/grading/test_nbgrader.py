"""Both directions, against nbgrader itself."""

import shutil
from pathlib import Path

import nbformat
import pytest

from islcv.cli import main
from islcv.datasets import shipped
from islcv.grading.source.assignment import read_assignment, student_copy

from .homework import Work, cell, grade, gradebook, source_notebook, write_source

# No version that still works can be installed beside Colab's IPython 7.
nbgrader = pytest.importorskip("nbgrader", minversion="0.9")
from nbgrader.api import Gradebook  # noqa: E402
from nbgrader.apps import NbGraderAPI  # noqa: E402
from nbgrader.coursedir import CourseDirectory  # noqa: E402
from nbgrader.utils import compute_checksum, is_grade, is_locked  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:Object of type .* not in session")  # nbgrader's own

# The example course in nbgrader's manual, which is installed with it.
THEIRS = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
OURS = shipped("notebooks") / "assignments"


def run_nbgrader(course):
    """Release and autograde through its API, as its own web pages do."""
    api = NbGraderAPI(CourseDirectory(root=str(course)))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(course)
        patch.setenv("ISLCV_SEED", "7")
        done = [api.generate_assignment("ps1")]
        done += [api.autograde("ps1", each.name) for each in (course / "submitted").iterdir()]
    assert [each["log"] for each in done if not each["success"]] == []


def filled_in(source):
    """The student copy that we hand out, with the solutions typed in."""
    copy = nbformat.read(OURS / source.name, 4)
    for blank, solved in zip(copy.cells, nbformat.read(source, 4).cells, strict=True):
        if blank.metadata.get("nbgrader", {}).get("solution"):
            blank.source = solved.source
    return copy


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """One nbgrader course, with its own example, our assignments, and partial credit."""
    course = tmp_path_factory.mktemp("nbgrader")
    sources = course / "source" / "ps1"
    shutil.copytree(OURS / "source", sources, ignore=shutil.ignore_patterns(".*"))
    for name in ("problem1.ipynb", "jupyter.png"):
        shutil.copy(THEIRS / "source" / "ps1" / name, sources)
        for student in ("bitdiddle", "hacker"):
            (course / "submitted" / student / "ps1").mkdir(parents=True, exist_ok=True)
            shutil.copy(
                THEIRS / "submitted" / student / "ps1" / name,
                course / "submitted" / student / "ps1",
            )
    notebook = source_notebook()
    notebook.cells.append(cell("2 if spread(np.array([4, 1])) == 3 else 0.5", "part", points=2))
    homework = write_source(sources, notebook)
    Work(homework, a2="spread = len").save(course / "submitted" / "hacker" / "ps1" / "hw1.ipynb")
    (course / "submitted" / "solver" / "ps1").mkdir(parents=True)
    for source in OURS.glob("source/*.ipynb"):
        nbformat.write(filled_in(source), course / "submitted" / "solver" / "ps1" / source.name)
    run_nbgrader(course)
    return course


def their_marks(course, notebook, student):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        grades = book.find_submission_notebook(notebook, "ps1", student).grades
        return {each.name: each.auto_score for each in grades if each.auto_score is not None}


def points_by_test(source):
    return {
        part.name: part.points for part in read_assignment(source).questions if not part.by_hand
    }


def checksum(cell):
    return cell.metadata.get("nbgrader", {}).get("checksum")


def test_our_student_copies_are_the_ones_that_nbgrader_writes(course):
    sources = sorted(course.glob("source/ps1/*.ipynb"))
    assert len(sources) == len(list(OURS.glob("source/*.ipynb"))) + 2
    for source in sources:
        theirs = nbformat.read(course / "release" / "ps1" / source.name, 4)
        ours = student_copy(read_assignment(source))
        for our, their in zip(ours.cells, theirs.cells, strict=True):
            if is_grade(their) and is_locked(their):  # we drop the blank lines that end a test
                their.source = their.source.rstrip()
                their.metadata.nbgrader.checksum = compute_checksum(their)
            assert our.source == their.source
            assert checksum(our) == checksum(their)


@pytest.mark.parametrize("source", sorted(OURS.glob("source/*.ipynb")), ids=lambda path: path.stem)
def test_nbgrader_gives_our_solutions_full_marks(course, source):
    assert their_marks(course, source.stem, "solver") == points_by_test(source)


@pytest.mark.parametrize("notebook", ["problem1", "hw1"])
def test_we_give_the_marks_that_nbgrader_gives(course, tmp_path, notebook):
    source = course / "source" / "ps1" / f"{notebook}.ipynb"
    files = sorted(course.glob(f"submitted/*/ps1/{notebook}.ipynb"))
    for file in files:
        shutil.copy(file, tmp_path / f"{file.parents[1].name}.ipynb")
    assert grade(source, tmp_path, "-o", tmp_path / "out", "--seed=7") == 0
    rows = gradebook(tmp_path / "out")
    assert len(rows) == len(files) > 0
    for student, row in rows.items():
        theirs = their_marks(course, notebook, student)
        assert all(float(row[name]) == theirs[name] for name in points_by_test(source))
    assert notebook != "hw1" or rows["hacker"]["part"] == "0.5"


def test_we_release_nbgraders_own_example(tmp_path):
    assert main(["release", str(THEIRS / "source/ps1/problem1.ipynb"), "-o", str(tmp_path)]) == 0
    assert "YOUR CODE HERE" in (tmp_path / "problem1.ipynb").read_text("utf-8")
