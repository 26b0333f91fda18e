"""Let a student see whether their notebook survives a clean re-run, before they hand it in."""

from pathlib import Path

from islcv.grading.running.launcher import Launcher
from islcv.grading.running.rerun import Limits, Outcome, Runner
from islcv.grading.source.assignment import TEXT_STUB
from islcv.grading.source.notebooks import Cell, cells_of, parse
from islcv.grading.source.support import named_files

_OTHER_SEED = 314_159


def check(notebook: Path, limits: Limits) -> list[str]:
    """Run a saved notebook from the top on other data, and list what goes wrong."""
    try:
        cells = dict(enumerate(cells_of(parse(notebook.read_bytes())), start=1))
    except ValueError as error:
        raise ValueError(f"{notebook} is {error}.") from None
    folder = notebook.resolve().parent
    code = {number: cell.text for number, cell in cells.items() if cell.is_code}
    with Launcher() as launcher:
        runner = Runner(launcher, limits, folder, named_files(folder, code.values()))
        outcomes = runner.run(code, _OTHER_SEED)
    return [
        f"Cell {number}{f' ({cell.grade_id})' if cell.grade_id else ''}: {problem}"
        for number, cell in cells.items()
        if (problem := _problem(cell, outcomes.get(number)))
    ]


def _problem(cell: Cell, outcome: Outcome | None) -> str:
    if not cell.is_code:
        return "not answered yet" if cell.text.strip() == TEXT_STUB else ""
    if outcome is None:
        return "not reached within the time limit"
    if outcome.error == "NotImplementedError":
        return "not answered yet (delete `raise NotImplementedError()` when it is)"
    return " ".join(outcome.problem.split())
