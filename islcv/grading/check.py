"""Let a student see whether their notebook survives a clean re-run, before they hand it in."""

import re
from collections.abc import Iterator
from pathlib import Path

from islcv.grading.running.launcher import Launcher
from islcv.grading.running.rerun import Limits, Outcome, Runner
from islcv.grading.source import syntax
from islcv.grading.source.assignment import TEXT_STUB
from islcv.grading.source.notebooks import Cell, cells_of, parse
from islcv.grading.source.support import named_files
from islcv.grading.submissions import rules

_OTHER_SEED = 314_159


def check(notebook: Path, limits: Limits) -> list[str]:
    """Run a saved notebook from the top on other data, and list what goes wrong."""
    try:
        cells = cells_of(parse(notebook.read_bytes()))
    except ValueError as error:
        raise ValueError(f"{notebook} is {error}.") from None
    folder = notebook.resolve().parent
    code = {number: cell.text for number, cell in enumerate(cells) if cell.is_code}
    with Launcher() as launcher:
        files = named_files(folder, code.values())
        outcomes = Runner(launcher, limits, folder, files).run(code, _OTHER_SEED)
    problems = sorted([*_failures(cells, outcomes), *_broken_rules(cells, code)])
    return [f"{_place(cells, number)}: {problem}" for number, problem in problems]


def verdict(notebook: Path, problems: list[str]) -> str:
    count = f"{len(problems)} problem{'s' * (len(problems) > 1)}"
    found = count if problems else "every cell ran without an error"
    return "\n".join(
        [*problems, f"Re-ran the saved {notebook.name} from the top, on other data: {found}."]
    )


def _place(cells: list[Cell], number: int) -> str:
    headings = [each for cell in cells[:number] if not cell.is_answer for each in cell.headings]
    name = f" ({cells[number].grade_id})" if cells[number].grade_id else ""
    return " · ".join([*headings[-1:], f"Cell {number + 1}{name}"])


def _failures(cells: list[Cell], outcomes: dict[int, Outcome]) -> Iterator[tuple[int, str]]:
    """What is blank or fails. A cell that fails for want of a blank answer is not to blame."""
    after_blank, any_blank = False, False
    awaited: set[str] = set()
    for number, cell in enumerate(cells):
        outcome = outcomes.get(number, Outcome())
        undefined = re.findall(r"name '(\w+)'", outcome.message if outcome.error else "")
        after_blank = after_blank and not (cell.is_answer or cell.headings)
        if blank := _blank(cell):
            after_blank = any_blank = True
            yield number, blank
        elif cell.is_code and number not in outcomes:
            yield number, "not reached within the time limit"
        elif not outcome.problem:
            continue
        elif not (
            (any_blank and outcome.error == "NotImplementedError")
            or (undefined and (after_blank or undefined[0] in awaited))
        ):
            yield number, " ".join(outcome.problem.split())
            continue
        if cell.is_code:
            awaited.update(undefined, syntax.names_set(cell.text))


def _blank(cell: Cell) -> str:
    if cell.is_code and syntax.has_stub(cell.text):
        return "not answered yet (delete `raise NotImplementedError()` when it is)"
    text = cell.text.strip()
    return "not answered yet" if text == TEXT_STUB or (cell.is_answer and not text) else ""


def _broken_rules(cells: list[Cell], code: dict[int, str]) -> Iterator[tuple[int, str]]:
    given = {
        number
        for number, text in code.items()
        if cells[number].is_untouched or "assignment_seed(" in text
    }
    for number, name in rules.replaced_data(code, given).items():
        advice = "The grader draws other data, and this undoes that. Use another name"
        yield number, f"it replaces `{name}`. {advice}"
    scratch = rules.from_scratch(cells)
    theirs = [text for number, text in code.items() if not cells[number].is_untouched]
    imports = [
        text
        for cell in code.values()
        for text, statement in syntax.statements(cell).items()
        if syntax.imported_names(statement)
    ]
    for number, text in code.items():
        if cells[number].is_answer and (
            used := rules.borrowed(text, [*imports, *theirs], scratch=number in scratch)
        ):
            yield number, f"it uses {', '.join(used)}, where you are asked to write your own"
