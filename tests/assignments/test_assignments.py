"""The course's assignments, through the grader."""

import zipfile
from pathlib import Path

import nbformat
import pytest

from islcv.datasets import shipped
from islcv.grading.running.launcher import Launcher
from islcv.grading.running.rerun import Limits
from islcv.grading.running.scoring import prepare
from islcv.grading.source.assignment import read_assignment, student_copy
from islcv.grading.source.notebooks import Cell, cells_of
from islcv.grading.submissions import alignment

FOLDER = shipped("notebooks") / "assignments"
SOURCES = {path.name[:2]: path for path in sorted(FOLDER.glob("source/*.ipynb"))}
SEEDS = 5  # `islcv release --seeds N` tries as many as you like

# Classic mistakes: in this answer, this text replaced by that, and a word of the hint it earns.
MISTAKES = {
    "a1": {
        "folds": ("rng.permutation(np.arange(n) % k)", "np.arange(n) % k", "other rows together"),
        "shortcut": ("(1 - leverage)", "(1 - leverage.mean())", "leverage of its own"),
        "kfold": (", weights=[len(rows) for rows in tests]", "", "counts equally"),
    },
    "a2": {
        "by_size": ("noise**2", "noise", "standard deviation"),
        "scoring": ("misses.mean(),", "misses.mean().abs(),", "has a sign"),
    },
    "a3": {
        "shuffle": ("rng.permutation", "np.random.permutation", "from rng"),
        "chance": ("<= error", "< error", "a tie"),
    },
    "a4": {
        "cheapest": ("ddof=1", "ddof=0", "ddof=1"),
        "nested": ("X[train], y[train], 4", "X, y, 4", "outer training set alone"),
        "resample": ("for farm in drawn", "for farm in set(drawn)", "each time"),
    },
    "a5": {
        "claim": (
            "return np.mean(errors),",
            "margin = 0.1\n    return np.mean(errors),",
            "too wide",
        )
    },
}
BUILT_ON_THEM = {"choice", "two_errors", "claim_form"}
# The questions whose answers are numbers, and the variables that hold them.
NUMBERS = {
    "a1": {"splits": "split_errors", "choice": "cv_errors, best_degree", "winners": "winners"},
    "a2": {"by_size": "parts", "many_estimates": "estimates"},
    "a4": {"two_errors": "se_rows, se_farms"},
}


@pytest.fixture(scope="module")
def markers():
    with Launcher() as launcher:
        yield {
            name: prepare(read_assignment(path), launcher, Limits(), confined=False)
            for name, path in SOURCES.items()
        }


def answered(assignment, changes):
    """The student copy with the solutions typed in, and then changed."""
    cells = []
    for cell, part in zip(cells_of(student_copy(assignment)), assignment.parts, strict=True):
        text = part.cell.text if part.name.endswith("_answer") else cell.text
        change = changes.get(part.name.removesuffix("_answer")) if text != cell.text else None
        cells.append(Cell(change(text) if change else text, cell.is_code, cell.grade_id))
    return cells


def pasting(names, packed):
    value = f"pickle.loads(zlib.decompress(bytes.fromhex({packed!r})))"
    return lambda _: f"import pickle, zlib\n{names} = {value}"


def test_there_are_five():
    assert list(SOURCES) == ["a1", "a2", "a3", "a4", "a5"]


@pytest.mark.parametrize("name", SOURCES)
def test_the_student_copy_is_in_step(name):
    assignment = read_assignment(SOURCES[name])
    stored = nbformat.read(FOLDER / SOURCES[name].name, 4)
    assert stored == student_copy(assignment), f"Run: islcv release {SOURCES[name]} -o {FOLDER}"
    assert assignment.max_score == 25
    assert any(question.by_hand for question in assignment.questions)
    assert f"islcv check {SOURCES[name].name}" in stored.cells[-1].source


@pytest.mark.parametrize("name", SOURCES)
def test_the_solution_holds_over_seeds_and_the_blank_earns_nothing(markers, name):
    for seed in range(1000, 1000 + SEEDS):
        markers[name].prove_solution(seed)
    markers[name].prove_blank()


@pytest.mark.parametrize("name", SOURCES)
def test_classic_mistakes_cost_their_own_question_and_earn_a_hint(markers, name):
    mistakes = MISTAKES[name]
    changes = {
        question: lambda text, old=old, new=new: text.replace(old, new)
        for question, (old, new, _) in mistakes.items()
    }
    result = markers[name].score(answered(markers[name].assignment, changes), seed=99)
    assert set(result.reasons) - BUILT_ON_THEM == set(mistakes)
    for question, (_, _, hint) in mistakes.items():
        assert hint in result.reasons[question]


@pytest.mark.parametrize("name", NUMBERS)
def test_numbers_from_the_students_own_data_earn_nothing(markers, name):
    marker, numbers = markers[name], NUMBERS[name]
    steps = alignment.solution(marker.assignment).steps
    code = {number: step.text for number, step in enumerate(steps) if step.is_code}
    printing = {
        -number: f"import pickle, zlib; print(zlib.compress(pickle.dumps(({names}))).hex())"
        for number, names in enumerate(numbers.values(), 1)
    }
    printed = marker.marking.run(code | printing, None)
    changes = {
        question: pasting(names, printed[-number].text.strip())
        for number, (question, names) in enumerate(numbers.items(), 1)
    }
    result = marker.score(answered(marker.assignment, changes), seed=99)
    assert set(result.reasons) == set(numbers)
    assert not any("Error" in cell.output for cell in result.cells)  # they pass on their own data


@pytest.mark.parametrize("name", ["a1", "a2", "a3"])
def test_work_set_from_version_0_1_is_graded_against_its_own_source(markers, tmp_path, name):
    with zipfile.ZipFile(Path(__file__).with_name("sources-0.1.zip")) as archive:
        archive.extractall(tmp_path)
    assignment = read_assignment(next(tmp_path.glob(f"{name}-*")))
    marker = prepare(assignment, markers[name].marking.launcher, Limits(), confined=False)
    result = marker.score(answered(assignment, {}), seed=99)
    assert result.reasons == {}
    assert sum(result.points.values()) == sum(
        q.points for q in assignment.questions if not q.by_hand
    )
