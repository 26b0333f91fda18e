"""Score one notebook by re-running it.

A notebook runs twice. The marking run has the hidden tests and the grader's seed, and all that
leaves it is points. The feedback run has the visible checks and the student's own seed. Student
code can read any test that shares its kernel, so only this second run's output is ever shown.
"""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

from islcv.grading.reporting import doubts, feedback
from islcv.grading.reporting.records import GRADED, Result, digest
from islcv.grading.running import sandbox
from islcv.grading.running.launcher import Launcher
from islcv.grading.running.rerun import Limits, Outcome, Runner
from islcv.grading.source import support, syntax
from islcv.grading.source.assignment import Assignment
from islcv.grading.source.notebooks import Cell
from islcv.grading.submissions import alignment
from islcv.grading.submissions.alignment import Layout

_EPILOGUE = -1
_MUST_FAIL = "assert 1 == 2"
_NEW_MODULES = "__import__('builtins').print(*get_ipython().new_modules())"


@dataclass(frozen=True)
class Marker:
    """Scores notebooks against one assignment."""

    assignment: Assignment
    marking: Runner
    showing: Runner
    _openings: dict[tuple[str, ...], list[Outcome]] = field(default_factory=dict)

    def score(self, cells: list[Cell], seed: int) -> Result:
        if alignment.is_foreign(self.assignment, cells):
            return Result("another assignment's notebook")
        layout = alignment.align(self.assignment, cells)
        last_test = max(layout.tests, default=-1)
        code = {n: text for n, text in _code(layout, hidden=True).items() if n <= last_test}
        code[_EPILOGUE] = _MUST_FAIL
        marked = self.marking.run(code, seed)
        points = _points(layout, marked)
        familiar = alignment.resembles(self.assignment, cells)
        if not familiar and not any(points.values()):
            return Result("does not look like this assignment")
        seen, lost = self._show(layout, marked), _lost(layout, points)
        blank = alignment.unanswered(layout, self.assignment)
        outcomes = [*marked.values(), *seen.values()]
        return Result(
            status=_status(code, marked, self.marking.limits),
            points=points | dict.fromkeys(blank, 0.0),
            reasons=feedback.reasons(layout, lost, marked, seen),
            cells=feedback.shown(layout, self.assignment, seen),
            notes=[
                *doubts.about_the_work(layout, self.assignment, seen, familiar),
                *(doubts.about_lost_marks(layout, marked) if lost else []),
                *doubts.about_blanks(layout, self.assignment, blank),
            ],
            met_a_limit=len(seen) < len(_code(layout, hidden=False))
            or any(each.stopped for each in outcomes),
        )

    def conditions(self, seed: int) -> str:
        """A digest of the source, its files and the seed, on which every result depends."""
        parts = [(p.cell.text, p.name, p.role.name, p.points) for p in self.assignment.parts]
        files = (file.read_bytes() for file in sorted(self.marking.files))
        return digest(repr((parts, seed)).encode(), *files)

    def prove_solution(self, seed: int | None) -> None:
        """Refuse to go on unless the solution earns full marks: the fault would be ours."""
        layout = alignment.solution(self.assignment)
        code = _code(layout, hidden=True) | {_EPILOGUE: _NEW_MODULES}
        outcomes = self.marking.run(code, seed)
        # Libraries import much only when it is first used. Students will use what the solution did.
        self.marking.launcher.preload(outcomes.pop(_EPILOGUE, Outcome()).text.split())
        if lost := _lost(layout, _points(layout, outcomes)):
            problem = next(filter(None, (each.problem for each in outcomes.values())), "")
            raise ValueError(
                f"The solution does not earn full marks for {', '.join(lost)}"
                + ("." if seed is None else f" with seed {seed}.")
                + (
                    f" The first problem: {' '.join(problem.split()).rstrip('.')}."
                    if problem
                    else ""
                )
                + " Mend the source notebook. A file that it needs must lie beside it and be"
                " named in it."
            )

    def prove_handout(self) -> None:
        """Refuse a handout whose solution needs a file that is withheld for the hidden tests."""
        if self.showing.files != self.marking.files:
            code = _code(alignment.solution(self.assignment), hidden=False)
            for outcome in self.showing.run(code, None).values():
                if outcome.error == "FileNotFoundError":
                    raise ValueError(
                        f"The solution needs a file that only hidden tests name ({outcome.message})"
                        ". Name it in a cell that students see, and it is handed out."
                    )

    def prove_blank(self) -> None:
        layout = alignment.blank(self.assignment)
        points = _points(layout, self.marking.run(_code(layout, hidden=True), None))
        if earned := [name for name, score in points.items() if score]:
            raise ValueError(
                f"The blank student copy earns marks for {', '.join(earned)}. "
                "Make each test depend on an answer."
            )

    def _show(self, layout: Layout, marked: dict[int, Outcome]) -> dict[int, Outcome]:
        """The feedback run. What hung or crashed once is not waited for again."""
        stopped = {
            key: Outcome(stopped=each.stopped) for key, each in marked.items() if each.stopped
        }
        code = _code(layout, hidden=False)
        reached = code if _EPILOGUE in marked else marked
        rest = {key: text for key, text in code.items() if key in reached and key not in stopped}
        # What comes before a student's first line draws the same for everyone, so it is drawn once.
        given = takewhile(lambda key: key not in layout.own_code, rest)
        opening = {key: rest[key] for key in given if rest[key].strip()}
        if drawn := self._openings.get(tuple(opening.values())):
            seen = replace(self.showing, undrawn=len(drawn)).run(rest, None)
            return seen | dict(zip(opening, drawn, strict=True)) | stopped
        seen = self.showing.run(rest, None)
        if all(key in seen and not seen[key].stopped for key in opening):
            self._openings[tuple(opening.values())] = [seen[key] for key in opening]
        return seen | stopped


def prepare(
    assignment: Assignment,
    launcher: Launcher,
    limits: Limits,
    *,
    confined: bool,
    private: Iterable[Path] = (),
) -> Marker:
    """Gather what the assignment needs, and warm the launcher with its imports."""
    folder, private = assignment.path.parent, list(private)
    public = support.public_files(assignment, private)
    everything = support.all_files(assignment, private)
    local = {
        Path(file.relative_to(folder).parts[0]).stem for file in everything if file.suffix == ".py"
    }
    modules = [
        module
        for part in assignment.parts
        if part.cell.is_code
        for module in syntax.imports(part.cell.text)
        if module.partition(".")[0] not in local and not (folder / f"{module}.py").exists()
    ]
    launcher.preload(modules)
    readable = None
    if confined:
        secret = [assignment.path, *private]
        packages = {module.partition(".")[0] for module in modules}
        readable = sandbox.readable_paths(
            packages, [*secret, *(p.parent for p in secret if p.is_file())]
        )
    return Marker(
        assignment,
        marking=Runner(launcher, limits, folder, everything, readable, undrawn=sys.maxsize),
        showing=Runner(launcher, limits, folder, public, readable),
    )


def _code(layout: Layout, *, hidden: bool) -> dict[int, str]:
    return {
        number: step.test.released if step.test and not hidden else step.text
        for number, step in enumerate(layout.steps)
        if step.is_code
    }


def _points(layout: Layout, outcomes: dict[int, Outcome]) -> dict[str, float]:
    return {
        test.name: _earned(outcomes[number], test.points or 0)
        for number, test in layout.tests.items()
        if number in outcomes
    }


def _earned(outcome: Outcome, points: float) -> float:
    """As in nbgrader, a test that ends in a number gives that much partial credit."""
    if outcome.problem:
        return 0.0
    try:
        credit = float(re.sub(r"^np\.\w+\((.*)\)$", r"\1", outcome.value))
    except ValueError:
        return points
    return min(credit, points) if credit > 0 else 0.0  # NaN earns nothing either


def _lost(layout: Layout, points: dict[str, float]) -> list[str]:
    return [test.name for test in layout.tests.values() if points.get(test.name) != test.points]


def _status(code: dict[int, str], marked: dict[int, Outcome], limits: Limits) -> str:
    if len(marked) < len(code):
        return f"ran for more than {limits.notebook_seconds} s in all"
    if not marked[_EPILOGUE].problem:
        return "tampers with the tests: one that must fail passed"
    return GRADED
