"""Mark answers in this process, which is quick enough for many styles and seeds."""

import pytest

from islcv.datasets import shipped
from islcv.grading.source.assignment import read_assignment
from islcv.seeds import VARIABLE


@pytest.fixture
def failures(monkeypatch):
    """The message of each test that fails when ``answers`` replace the solutions, by question.

    An answer is a cell's text, or a dictionary of the names that the cell would define.
    """

    def run(name, answers, seed, skip=()):
        monkeypatch.setenv(VARIABLE, str(seed))
        monkeypatch.setattr("islcv.plots.use_style", lambda: None)
        monkeypatch.setattr("islcv.plots.show", lambda alt: None)
        (path,) = shipped("notebooks").glob(f"assignments/source/{name}-*.ipynb")
        names, failed = {}, {}
        for part in read_assignment(path).parts:
            answer = part.name.endswith("_answer") and answers.get(
                part.name.removesuffix("_answer")
            )
            if isinstance(answer, dict):
                names |= answer
            elif part.cell.is_code and part.name not in skip:
                try:
                    exec(answer or part.cell.text, names)
                except AssertionError as error:
                    failed[part.name] = str(error)
        return failed

    return run
