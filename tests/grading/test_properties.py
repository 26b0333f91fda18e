"""What must hold of any class, tried on classes drawn at random."""

import random
import zipfile

import pytest
from nbformat.v4 import new_code_cell

from islcv.grading.running.rerun import Limits
from islcv.grading.running.scoring import prepare
from islcv.grading.source.assignment import read_assignment
from islcv.grading.source.notebooks import cells_of

from .homework import RIGHT, SETUP, Work, give_marks, grade, gradebook, summary

NAMES = ["lee", "ann_lee", "bo_lee", "Zoë", "V00200000", "V00200001", "202700000001", "kim", "v123"]
# The path of a student's attempt, from their name, their number and the attempt's.
LAYOUTS = {
    "canvas": lambda name, id, n: f"x{name.replace('_', '')}_{id}_{500 + n}_hw1.ipynb",
    "moodle": lambda name, id, n: f"{name}_{id}_assignsubmission_file/hw1 ({n + 1}).ipynb",
    "blackboard": lambda name, id, n: f"HW 1_{name}_attempt_2027-01-2{n}-10-00-00_work.ipynb",
    "brightspace": lambda name, id, n: f"{id}-9 - {name} - Jan 2{n}, 2027 905 AM/hw1.ipynb",
    "folders": lambda name, id, n: f"{name}/attempt {n + 1}/my answers.ipynb",
    "wrapped folders": lambda name, id, n: f"autumn/{name}/hw1 ({n + 1}).ipynb",
    "nbgrader": lambda name, id, n: f"submitted/{name}/ps1/hw1-v{n + 1}.ipynb",
    "loose": lambda name, id, n: f"{name} ({n + 1}).ipynb",
    "wrapped loose": lambda name, id, n: f"submissions/{name} ({n + 1}).ipynb",
}
DATED = ("canvas", "blackboard", "brightspace")


def draw_class(rng, source, layout):
    """Each student's files. A last attempt that is corrupt or a PDF must not hide a good one."""
    students = {}
    for id, name in enumerate(rng.sample(NAMES, 5), 100):
        students[name] = files = {}
        for attempt in range(rng.randint(1, 3)):
            wrong = dict.fromkeys(rng.sample(["a1", "a2", "a3"], rng.randint(0, 2)), "pass")
            path = LAYOUTS[layout](name, id, attempt)
            files[path] = Work(source, why=f"{name} {attempt}", **wrong).json()
            if rng.random() < 0.25:
                del files[path]
                files[rng.choice([path, path.replace(".ipynb", ".pdf")])] = f"%PDF {path}"
    return students


def run(source, folder, files, output):
    with zipfile.ZipFile(folder / f"download ({len(list(folder.glob('*.zip')))}).zip", "w") as zip:
        for path, text in files.items():
            zip.writestr(path, text)
    assert grade(source, zip.filename, "-o", folder / output) == 0
    return gradebook(folder / output)


@pytest.mark.usefixtures("no_kernels")
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(2))
def test_every_file_is_accounted_for_and_no_row_depends_on_the_others(
    source, tmp_path, layout, seed
):
    rng = random.Random(f"{layout} {seed}")
    students = draw_class(rng, source, layout)
    everything = {path: text for files in students.values() for path, text in files.items()}
    whole = run(source, tmp_path, everything, "whole")
    assert len(whole) == len(students)
    assert [path for path in everything if path not in summary(tmp_path / "whole")] == []

    # One student at a time, in any order. Where attempts are dated, one file at a time.
    batches = [{path: text} for path, text in everything.items()] if layout in DATED else None
    batches = batches or list(students.values())
    rng.shuffle(batches)
    for batch in batches:
        rows = run(source, tmp_path, batch, "bit by bit")
        assert rows.keys() <= whole.keys()
    assert rows == whole
    assert [path for path in everything if path not in summary(tmp_path / "bit by bit")] == []


@pytest.mark.usefixtures("no_kernels")
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("s1/ann/hw1.ipynb", "s2/ann/hw1.ipynb"),
        ("s2/ann/hw1.ipynb", "s1/ann/hw1.ipynb"),
        ("monday/bo.ipynb", "monday/ann.ipynb"),
        ("V00200001/hw1.ipynb", "V00200000/hw1.ipynb"),
        ("hw1.ipynb", "Untitled.ipynb"),
    ],
)
def test_a_mark_stays_with_its_file_whoever_comes_later(source, tmp_path, first, second):
    handed_in, output = tmp_path / "week", tmp_path / "out"
    Work(source, why="First.").save(handed_in / first)
    assert grade(source, handed_in, "-o", output) == 0
    give_marks(output, f"{next(iter(gradebook(output)))},why,3")
    Work(source, why="Second.").save(handed_in / second)
    for _ in range(2):
        assert grade(source, handed_in, "-o", output) == 0
        rows = gradebook(output).values()
        assert sorted((row["why"], row["file"]) for row in rows) == [("", second), ("3", first)]


@pytest.mark.usefixtures("no_kernels")
@pytest.mark.parametrize(
    ("files", "late"),
    [
        (["bio_101_ann", "bio_101_bo"], "bio_101_cy"),
        (["bio_101_7_ann", "bio_101_8_bo"], "bio_101_9_cy"),
        ([f"biology_101_{number}_hw1" for number in (71, 72, 73)], "biology_101_74_hw1"),
    ],
)
def test_files_that_start_with_a_course_code_are_a_row_each(source, tmp_path, files, late):
    for names in (files, [late]):
        texts = {f"{name}.ipynb": Work(source, why=name).json() for name in names}
        rows = run(source, tmp_path, texts, "out")
    assert list(rows) == [*files, late]
    assert "Not used" not in summary(tmp_path / "out")


@pytest.mark.usefixtures("no_kernels")
@pytest.mark.parametrize(
    "files",
    [
        ["lee_101_7_mine", "lee_101_8_better", "kim_102_9_hw1"],
        ["lee_LATE_101_7_mine", "lee_LATE_101_8_better"],
        ["lee_10123_7_mine", "lee_10123_8_better"],
        ["lee_101_7_hw1", "lee_101_8_better"],
    ],
)
def test_a_canvas_account_is_not_taken_for_a_course_code(source, tmp_path, files):
    rows = run(source, tmp_path, {f"{name}.ipynb": Work(source).json() for name in files}, "out")
    assert [row["file"] for name, row in rows.items() if "lee" in name] == [f"{files[1]}.ipynb"]


@pytest.mark.usefixtures("no_kernels")
def test_files_saved_under_one_name_can_be_told_apart_as_the_summary_says(source, tmp_path):
    files = ["ridge (1).ipynb", "ridge (2).ipynb", "ridge.ipynb"]
    for name in files:
        Work(source, why=name).save(tmp_path / "in" / name)
    assert grade(source, tmp_path / "in", "-o", tmp_path / "out") == 0
    assert "add --each-file" in summary(tmp_path / "out")
    for flags in (["--each-file"], []):
        assert grade(source, tmp_path / "in", "-o", tmp_path / "out", *flags) == 0
        assert sorted(row["file"] for row in gradebook(tmp_path / "out").values()) == files
        assert "Not used" not in summary(tmp_path / "out")


@pytest.mark.usefixtures("no_kernels")
def test_a_nameless_file_is_not_a_resubmission_of_another(source, tmp_path):
    run(source, tmp_path, {"Untitled.ipynb": Work(source, why="First.").json()}, "out")
    give_marks(tmp_path / "out", "Untitled,why,3")
    rows = run(source, tmp_path, {"Untitled.ipynb": Work(source, a1="").json()}, "out")
    assert sorted((row["why"], row["q1"]) for row in rows.values()) == [("", "0"), ("3", "1")]


def mangle(rng, work):
    """Do to a right notebook what students do, without making any answer wrong."""
    for action in rng.sample(range(7), 3):
        answer, test = rng.choice(["a1", "a2", "a3"]), rng.choice(["q1", "q2", "q3"])
        if action == 0:
            work.move(rng.choice([answer, test, "setup"]), rng.randrange(len(work.cells)))
        elif action == 1:
            work.change(answer, source="")
            work.cells.insert(rng.randrange(len(work.cells)), new_code_cell(RIGHT[answer]))
        elif action == 2:
            work.change(test, source=work[answer].source).change(answer, source="")
        elif action == 3:
            work.change("setup", source=f"{SETUP}\n{work[answer].source}").change(answer, source="")
        elif action == 4:
            work.change(answer, cell_type="markdown")
        elif action == 5:
            work.cells.insert(rng.randrange(len(work.cells)), work.cells.pop(rng.randrange(2, 12)))
    return work.without_metadata() if rng.random() < 0.3 else work


def test_right_answers_never_lose_marks_unflagged(source, launcher):
    marker = prepare(read_assignment(source), launcher, Limits(), confined=False)
    outcomes = []
    for seed in range(16):
        result = marker.score(cells_of(mangle(random.Random(seed), Work(source)).notebook), 7)
        lost = sum(result.points.values()) < 6
        assert not lost or result.notes or result.status != "graded", seed
        outcomes.append(lost)
    assert set(outcomes) == {True, False}
