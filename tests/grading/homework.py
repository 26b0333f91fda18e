"""A small assignment, and ways to answer it."""

import csv
import html
import json

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from islcv.cli import main
from islcv.grading.running import sandbox
from islcv.grading.source.assignment import read_assignment, student_copy

SETUP = """\
import numpy as np
from islcv.seeds import assignment_seed
OFFSET_FILE = "offset.txt"
x = np.random.default_rng(assignment_seed(1)).normal(size=20)"""
RIGHT = {
    "a1": "result = x.mean()",
    "a2": "def spread(values):\n    return values.max() - values.min()",
    "a3": "result = x.sum() + float(open(OFFSET_FILE).read())",
    "why": "Because the mean is the centre.",
}
SECRETS = ("hidden_marker", "solution_marker", "model_answer_marker")


def cell(text, name, *, code=True, points=None, solution=False):
    flags = {"schema_version": 3, "grade_id": name, "solution": solution, "task": False}
    flags |= {"grade": points is not None, "locked": not solution}
    if points is not None:
        flags["points"] = points
    return (new_code_cell if code else new_markdown_cell)(text, metadata={"nbgrader": flags})


def question(number, visible, hidden):
    solution = f"### BEGIN SOLUTION\n{RIGHT[f'a{number}']}  # solution_marker\n### END SOLUTION"
    test = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}  # hidden_marker\n### END HIDDEN TESTS"
    return [
        new_markdown_cell(f"## Question {number}"),
        cell(solution, f"a{number}", solution=True),
        cell(test, f"q{number}", points=number),
    ]


def source_notebook():
    """Three tests worth 1, 2 and 3, and a written answer worth 4. The third reuses a variable."""
    return new_notebook(
        metadata={
            "kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}
        },
        cells=[
            new_markdown_cell("# Homework 1"),
            cell(SETUP, "setup"),
            *question(
                1, "assert abs(result) < 5, 'Too big.'", "assert np.isclose(result, x.mean())"
            ),
            *question(
                2,
                "assert spread(np.array([1, 3])) == 2",
                "assert spread(np.array([9, 2, 4])) == 7, 'Hint: the values may be unsorted.'",
            ),
            *question(3, "assert result > 50", "assert np.isclose(result, x.sum() + 100)"),
            new_markdown_cell("## Explain"),
            cell("model_answer_marker", "why", code=False, points=4, solution=True),
        ],
    )


def write_source(folder, notebook=None):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "offset.txt").write_text("100")
    nbformat.write(notebook or source_notebook(), folder / "hw1.ipynb")
    return folder / "hw1.ipynb"


class Work:
    """A student's notebook: right answers, but for those given."""

    def __init__(self, source, **answers):
        self.notebook = student_copy(read_assignment(source))
        self.cells = self.notebook.cells
        for name, text in (RIGHT | answers).items():
            if text is not None:
                self[name].source = text

    def index(self, name):
        names = [each.metadata.get("nbgrader", {}).get("grade_id") for each in self.cells]
        return names.index(name)

    def __getitem__(self, name):
        return self.cells[self.index(name)]

    def add(self, after, text, code=True):
        self.cells.insert(
            self.index(after) + 1, (new_code_cell if code else new_markdown_cell)(text)
        )
        return self

    def move(self, name, position):
        self.cells.insert(position, self.cells.pop(self.index(name)))
        return self

    def duplicate(self, name, text):
        self.cells.insert(self.index(name) + 1, new_code_cell(text, metadata=self[name].metadata))
        return self

    def delete(self, *names):
        for name in names:
            del self.cells[self.index(name)]
        return self

    def change(self, name, **fields):
        self[name].update(fields)
        return self

    def without_metadata(self):
        for each in self.cells:
            each.metadata = {}
            del each["id"]
        self.notebook.update(metadata={}, nbformat_minor=2)
        return self

    def json(self):
        return json.dumps(self.notebook)

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.json(), encoding="utf-8")
        return path


def grade(*arguments):
    """Run `islcv grade`, isolated wherever this machine can."""
    return main(
        ["grade", *map(str, arguments), *["--no-sandbox"] * bool(sandbox.why_unavailable())]
    )


def gradebook(output):
    with open(output / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def marks_of(row):
    return "".join(row[name] for name in ("q1", "q2", "q3"))


def give_marks(output, *rows):
    with open(output / "marks.csv", "a", encoding="utf-8") as file:
        file.writelines(f"{row}\n" for row in rows)


def summary(output):
    return html.unescape((output / "summary.html").read_text("utf-8"))
