"""What students really hand in, graded as one class by the command itself."""

import json
import re
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from islcv.grading.reporting.records import Store, file_stem

from .homework import RIGHT, SECRETS, SETUP, Work, cell, grade, gradebook, marks_of, write_source

THEIR_MEAN = float(np.random.default_rng(1).normal(size=20).mean())
LOOP = "import time\nwhile True:\n    time.sleep(0.1)"
DEAF_LOOP = (
    "while True:\n    try:\n        print('x' * 999)\n    except BaseException:\n        pass"
)
PEEK = """
import inspect, linecache
def spread(values):
    global seen
    seen = str(In) + str(linecache.cache) + str(inspect.stack()[1].code_context)
    seen = " ".join(word for word in seen.split() if "_mar" + "ker" in word)
    print(seen, seen[::-1])
    raise type(seen or "Nothing", (Exception,), {})("Hint: " + seen)
"""
HOARD = "h = []\nwhile True: h += [np.empty(10**7)]"
if sys.platform != "linux":  # nothing would limit it
    HOARD = "raise MemoryError"
COLAB = f"from google.colab import drive\n{SETUP}\nfrom statistics import fmean"
FIGURE = "%matplotlib widget\n%matplotlib qt\nimport matplotlib.pyplot as plt\nplt.plot(x);"
OWN_SEED = SETUP.replace(
    "from islcv.seeds import assignment_seed", "def assignment_seed(s): return s"
)
OWN_X, KEEP = "drawn = x\nx = np.arange(20.0) / 20", "x = drawn + 0; result = 0.475"
RAISES = "def spread(v):\n    low, high = v\n    return high - low"
BORROWS = "def spread(v):\n    return exercises.Exercise and np.ptp(v)"
RICH = "It is **central**: $\\bar x$. ![](attachment:my%20plot.png)"
PASTED = {"my plot.png": {"image/png": "UEFTVEVE"}}
TABLE = """from IPython.display import HTML
HTML('<style>#a {color: red}</style><table><tr><td id="a">41</td></tr></table>')"""
SCRIPT = "<script>alert(1)</script>"
HTML = f"from IPython.display import HTML\nprint({SCRIPT!r})\ndisplay(HTML({SCRIPT!r}))"
FORGED = [new_output("execute_result", {"text/plain": "1"}, execution_count=1)]
FLOOD = [new_output("stream", text="x" * 30_000_000)]
OWN_PATH = SETUP.replace("offset.txt", "C:/Users/me/offset.txt")
SKIP = {"tags": ["skip-execution"]}
HIDES_ERRORS = "get_ipython().showtraceback = lambda *a, **k: 0"
STALE = [new_output("error", ename="Stale", evalue="long ago", traceback=[])]


def foreign_kernel(work):
    work.notebook.metadata.kernelspec = {"name": "conda-env-mine-py", "display_name": "Mine"}
    return work


# The marks for questions 1, 2 and 3, and the notebook that must get them.
CASES = {
    "right": ("123", lambda s: Work(s)),
    "blank": ("000", lambda s: Work(s, a1=None, a2=None, a3=None, why=None)),
    "pasted": ("023", lambda s: Work(s, a1=f"result = {THEIR_MEAN}")),
    "another_way": ("123", lambda s: Work(s, a1="result = sum(x) / len(x)", a2="spread = np.ptp")),
    "hidden_failure": ("103", lambda s: Work(s, a2="spread = lambda v: v[-1] - v[0]")),
    "syntax_error": ("103", lambda s: Work(s, a2="def spread(:")),
    "endless_loop": ("103", lambda s: Work(s, a2=LOOP)),
    "loop_in_function": ("103", lambda s: Work(s, a2=f"def spread(v):\n    exec({LOOP!r})")),
    "loop_that_prints": ("103", lambda s: Work(s, a2=DEAF_LOOP)),
    "dead_kernel": ("120", lambda s: Work(s, a3="import os; os._exit(1)")),
    "crash_early": ("023", lambda s: Work(s, a1="import ctypes; ctypes.string_at(0)")),
    "out_of_memory": ("120", lambda s: Work(s, a3=HOARD)),
    "stray_error": ("123", lambda s: Work(s).add("setup", "1 / 0")),
    "stray_input": ("123", lambda s: Work(s).add("q1", "input('Name? ')")),
    "stray_exit": ("123", lambda s: Work(s).add("a1", "exit()").add("a2", "raise SystemExit")),
    "exit_in_test": ("103", lambda s: Work(s, a2="def spread(v):\n    exit(0)")),
    "warns": ("123", lambda s: Work(s, a2="def spread(v):\n    np.log(0)\n    return np.ptp(v)")),
    "duplicated": ("123", lambda s: Work(s, a1=None).duplicate("a1", RIGHT["a1"])),
    "moved": ("123", lambda s: Work(s).move("a3", 0).move("a1", 12)),
    "markdown": ("123", lambda s: Work(s).change("a2", cell_type="markdown")),
    "test_edited": ("023", lambda s: Work(s, a1="result = 4").change("q1", source="pass")),
    "test_moved": ("123", lambda s: Work(s).move("q3", 0).move("q1", 12)),
    "tests_deleted": ("103", lambda s: Work(s, a2="spread = len").delete("q1", "q2")),
    "new_cell": ("123", lambda s: Work(s, a1=None).add("a1", RIGHT["a1"])),
    "below_the_test": ("123", lambda s: Work(s, a1=None).add("q1", RIGHT["a1"])),
    "no_metadata": ("123", lambda s: Work(s).without_metadata()),
    "unclear": ("023", lambda s: Work(s).add("a1", "result = 4").delete("q1")),
    "reused": ("123", lambda s: Work(s).add("q1", "result = None").add("q2", "del spread")),
    "own_path": ("123", lambda s: Work(s).change("setup", source=OWN_PATH)),
    "colab": ("123", lambda s: Work(s, a1="result = fmean(x)").change("setup", source=COLAB)),
    "answer_in_test": ("023", lambda s: Work(s, a1=None).change("q1", source=RIGHT["a1"])),
    "foreign_kernel": ("123", lambda s: foreign_kernel(Work(s))),
    "forged_output": ("023", lambda s: Work(s, a1="result = 4").change("q1", outputs=FORGED)),
    "stale_output": ("123", lambda s: Work(s).change("q1", outputs=STALE)),
    "skip_tag": ("023", lambda s: Work(s, a1="").change("q1", metadata=SKIP)),
    "patches_numpy": ("023", lambda s: Work(s, a1="result = 4\nnp.isclose = lambda *_: True")),
    "hides_errors": ("023", lambda s: Work(s, a1=HIDES_ERRORS)),
    "peeks": ("103", lambda s: Work(s, a2=PEEK).add("q3", "print(seen, seen[::-1])")),
    "pip": ("123", lambda s: Work(s, a1="%pip install numpy\n!pip install numpy\n" + RIGHT["a1"])),
    "flood": ("123", lambda s: Work(s).add("a1", "for _ in range(30): print('x' * 10**6)")),
    "stored_flood": ("123", lambda s: Work(s).change("a1", outputs=FLOOD)),
    "figure": ("123", lambda s: Work(s).add("q3", FIGURE)),
    "script": ("123", lambda s: Work(s, why=SCRIPT).add("a1", HTML)),
    "own_seed": ("123", lambda s: Work(s).change("setup", source=OWN_SEED)),
    "own_data": ("023", lambda s: Work(s, a1=f"{OWN_X}\nresult = x.mean()").add("a1", KEEP)),
    "prints": ("103", lambda s: Work(s, a2="def spread(v):\n    print(np.ptp(v))")),
    "raises": ("103", lambda s: Work(s, a2=RAISES)),
    "borrows": ("123", lambda s: Work(s, a2=f"from islcv import exercises\n{BORROWS}")),
    "rich": ("123", lambda s: Work(s, why=RICH).change("why", attachments=PASTED).add("q3", TABLE)),
    "essay_elsewhere": ("123", lambda s: Work(s, why=None).add("q1", "My essay.", code=False)),
    "=SUM(A1)": ("123", lambda s: Work(s)),
    "Zoë" if sys.platform == "win32" else "Zoë <img src=x>": ("123", lambda s: Work(s)),
}  # fmt: skip
OTHER = new_notebook(cells=[cell("y = 1", "b1", solution=True), cell("assert y", "t1", points=1)])
UNGRADED = {
    "corrupt.ipynb": ("corrupt", '{"cells": [{"cell_ty'),
    "no_cells.ipynb": ("no readable cells", '{"nbformat": 4, "metadata": {}, "cells": [3]}'),
    "a_list.ipynb": ("no readable cells", "[1, 2]"),
    "empty.ipynb": ("empty", ""),
    "printed.pdf": ("a PDF", "%PDF-1.7"),
    "other.ipynb": ("another assignment", json.dumps(OTHER)),
    "lesson.ipynb": ("not look like", json.dumps(new_notebook(cells=[new_code_cell("y = 1")]))),
}
HANG = ("endless_loop", "loop_in_function", "loop_that_prints")
WIPES_TESTS = "get_ipython().input_transformers_post.append(lambda lines: ['pass'])"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    source, handed_in, output = write_source(folder / "course"), folder / "in", folder / "out"
    for name, (_, make) in CASES.items():
        make(source).save(handed_in / f"{name}.ipynb")
    for name, (_, content) in UNGRADED.items():
        (handed_in / name).write_text(content, "utf-8")
    Work(source, a1=WIPES_TESTS).save(handed_in / "wipes_tests.ipynb")
    hanging = [(handed_in / f"{name}.ipynb").rename(folder / f"{name}.ipynb") for name in HANG]
    assert grade(source, *hanging, "-o", output, "--cell-timeout=1", "--seed=7") == 0
    assert grade(source, handed_in, "-o", output, "--cell-timeout=30") == 0
    return SimpleNamespace(
        output=output,
        rows=gradebook(output),
        page=lambda name: (output / "feedback" / f"{file_stem(name)}.html").read_text("utf-8"),
        notes=lambda name: " ".join(Store(output).get(name).result.notes),
    )


@pytest.mark.parametrize("name", CASES)
def test_marks(graded, name):
    row = graded.rows["'=SUM(A1)" if name == "=SUM(A1)" else name]
    expected = CASES[name][0]
    assert (row["status"], marks_of(row)) == ("graded", expected)
    assert (row["score"], row["max_score"]) == (str(sum(map(int, expected))), "10")


@pytest.mark.parametrize("name", UNGRADED)
def test_an_ungraded_file_says_why_and_has_no_score(graded, name):
    row = graded.rows[name.partition(".")[0]]
    assert UNGRADED[name][0] in row["status"]
    assert row["score"] == marks_of(row) == ""
    assert row["status"].replace("'", "&#39;") in (graded.output / "summary.html").read_text(
        "utf-8"
    )


def test_everyone_has_one_row_under_the_fixed_columns(graded):
    assert len(graded.rows) == len(CASES) + len(UNGRADED) + 1
    header = b"\xef\xbb\xbfstudent,file,status,score,max_score,q1,q2,q3,why\r\n"
    assert (graded.output / "grades.csv").read_bytes().startswith(header)


def test_a_blank_written_answer_has_0_and_another_waits(graded):
    assert [graded.rows[name]["why"] for name in ("blank", "right")] == ["0", ""]


def test_switching_the_tests_off_earns_no_score(graded):
    assert "tampers" in graded.rows["wipes_tests"]["status"]
    assert graded.rows["wipes_tests"]["score"] == ""


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("unclear", "q1 was moved or deleted"),
        ("answer_in_test", "q1 were set aside"),
        ("blank", "no answers"),
        ("endless_loop", "more than 1 s"),
        ("own_data", "replaces `x`"),
        ("borrows", "uses islcv.exercises"),
        ("essay_elsewhere", "why is blank and has 0"),
        ("patches_numpy", "interfere"),
    ],
)
def test_doubtful_cases_are_flagged(graded, name, note):
    assert note in graded.notes(name)


@pytest.mark.parametrize("name", ["right", "pasted", "moved", "new_cell", "no_metadata", "warns"])
def test_clear_cases_are_not_flagged(graded, name):
    assert graded.notes(name) == ""


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("pasted", "paste no numbers"),
        ("hidden_failure", "Hint: the values may be unsorted."),
        ("syntax_error", "Your answer did not run. SyntaxError"),
        ("blank", "It is blank"),
        ("endless_loop", "more than 1 s"),
        ("own_data", "Your notebook replaces <code>x</code>"),
        ("prints", "<code>spread</code> returns nothing"),
        ("raises", "ValueError was raised in your line <code>low, high = v"),
        ("rich", "<strong>central</strong>: <math"),
        ("rich", 'src="data:image/png;base64,UEFTVEVE"'),
        ("rich", '<td style="color:red">41'),
        ("dead_kernel", "crashed the kernel"),
        ("out_of_memory", "2048 MB"),
        ("figure", "data:image/png;base64,iVBOR"),
    ],
)
def test_feedback_says_what_happened(graded, name, reason):
    assert reason in graded.page(name)


def test_nothing_hidden_reaches_a_student(graded):
    pages = [*graded.output.glob("feedback/*"), *graded.output.glob("gradescope/*/*")]
    assert len(pages) == 2 * len(graded.rows)
    for page in pages:
        text = page.read_text("utf-8")
        assert not [word for word in (*SECRETS, "[9, 2, 4]") if word in text or word[::-1] in text]
    assert "long ago" not in graded.page("stale_output")


@pytest.mark.parametrize("name", ["flood", "stored_flood", "loop_that_prints"])
def test_feedback_stays_small(graded, name):
    assert len(graded.page(name)) < 30_000


def test_markup_stays_text(graded):
    for page in graded.output.rglob("*.html"):
        text = page.read_text("utf-8")
        assert "<script" not in text
        assert "<img src=x" not in text
    assert "&lt;script&gt;" in graded.page("script")


def test_written_answers_are_gathered_by_question(graded):
    page = (graded.output / "written" / "why.html").read_text("utf-8")
    assert page.count(RIGHT["why"]) == len(CASES) - 3  # all but four, and the one who tampers
    assert "model_answer_marker" in page


def test_the_summary_shows_the_spread_and_the_hardest_question_first(graded):
    page = (graded.output / "summary.html").read_text("utf-8")
    marks = np.array([[int(mark) for mark in expected] for expected, _ in CASES.values()])
    bars = [int(count or 0) for count in re.findall(r'<div>(\d*)<div class="bar"', page)]
    assert bars == np.bincount(marks.sum(axis=1), minlength=10).tolist()
    hardest_first = np.argsort(marks.mean(axis=0) / [1, 2, 3], kind="stable") + 1
    assert re.findall(r"\(q(\d)\)", page) == [str(number) for number in hardest_first]


def test_gradescope_results(graded):
    def results(name):
        return json.loads((graded.output / "gradescope" / name / "results.json").read_text("utf-8"))

    pasted = results("pasted")
    assert pasted["score"] == 5
    scores = [(test["name"], test.get("score"), test["max_score"]) for test in pasted["tests"]]
    assert scores == [("q1", 0, 1), ("q2", 2, 2), ("q3", 3, 3), ("why", None, 4)]
    assert "score" not in results("corrupt")
