"""Say what went wrong, without giving a hidden test away.

`marked` holds the outcomes of the run with hidden tests, and no text of it may be passed on.
`seen` holds those of the run without them.
"""

import builtins
import re
from dataclasses import replace
from functools import partial

from islcv.grading.reporting.records import Shown
from islcv.grading.running.rerun import Outcome, shorten
from islcv.grading.source.assignment import Assignment, Part, Role
from islcv.grading.submissions import alignment, rules
from islcv.grading.submissions.alignment import Layout, Step

_TEXT_PER_PAGE = 200_000
_MEDDLING = re.compile(
    r"get_ipython\(\)(?!\.(run_line_magic|run_cell_magic|system))|\bbuiltins\b|__builtins__|_getframe|settrace"
    r"|currentframe|inspect\.stack|ISLCV_SEED|__eq__|^\s*(np|numpy|math|islcv)\.[\w.]+\s*=(?!=)",
    re.MULTILINE,
)
_NOT_THEIR_METHOD = ("ModuleNotFoundError", "FileNotFoundError", "PermissionError")


def reasons(
    layout: Layout, lost: list[str], marked: dict[int, Outcome], seen: dict[int, Outcome]
) -> dict[str, str]:
    return {
        test.name: _reason(test, marked.get(number), seen.get(number), _above(layout, number, seen))
        for number, test in layout.tests.items()
        if test.name in lost
    }


def _above(layout: Layout, test: int, seen: dict[int, Outcome]) -> str:
    """What went wrong in the answer that leads up to a test, or else in the cells around it."""
    problem, undefined = "", seen.get(test, Outcome()).error == "NameError"
    for number in reversed(range(test)):
        step, went_wrong = layout.steps[number], seen.get(number, Outcome()).problem
        if step.part and step.part.cell.is_code and step.part.role is Role.ANSWER:
            if not step.by_student and number == test - 1:
                return "It is blank."
            if step.by_student and went_wrong:
                return went_wrong
        elif step.is_code and not step.by_student:
            break
        elif undefined:
            problem = went_wrong or problem
    return problem


def _reason(test: Part, marked: Outcome | None, seen: Outcome | None, above: str) -> str:
    if marked is None:
        return "The notebook ran out of time before this question."
    if marked.stopped:
        return f"The checks did not finish. {marked.stopped}."
    if not marked.error:
        return "The checks gave part of the marks."
    if above and (marked.error == "NameError" or (seen and seen.problem)):
        return f"Your answer did not run. {above}"
    if seen and seen.problem:
        return f"A visible check failed. {seen.problem.removeprefix('AssertionError: ')}"
    if marked.message in test.hints:
        return f"A hidden check failed. {marked.message}"
    # An error's message, or a name of the student's choosing, could carry the test's text.
    known = marked.error != "AssertionError" and hasattr(builtins, marked.error)
    return (
        f"A hidden check failed{f' with {marked.error}' if known else ''}. Hidden checks try other "
        "data and other cases than yours: compute each answer, and paste no numbers in."
    )


def shown(layout: Layout, assignment: Assignment, seen: dict[int, Outcome]) -> list[Shown]:
    answers = {
        number: question.name
        for question in assignment.questions
        if question.by_hand
        for number in alignment.written_answer(layout, question)
    }
    cells, room, heading = [], _TEXT_PER_PAGE, ""
    for number, step in enumerate(layout.steps):
        heading = step.part.heading if step.part else heading
        outcome = seen.get(number, Outcome())
        if step.by_student or (
            (outcome.images or outcome.text) and not (step.test or outcome.problem)
        ):
            cell = _cell(step, outcome, heading, answers.get(number, ""))
            room -= len(cell.source) + len(cell.output)
            if room > 0 or cell.question:
                cells.append(cell if room > 0 else replace(cell, output=""))
    return cells


def _cell(step: Step, outcome: Outcome, heading: str, question: str) -> Shown:
    source = shorten(step.text, 20_000) if step.by_student else ""
    output = outcome.text + (f"\n{outcome.stopped}." if outcome.stopped else "")
    return Shown(heading, question, step.is_code, source, output.strip("\n"), outcome.images)


def borrowings(layout: Layout, assignment: Assignment) -> list[str]:
    """Where an answer calls a ready-made method that the solution does without."""
    scratch = rules.from_scratch([part.cell for part in assignment.parts])
    source = [part.cell.text for part in assignment.parts if part.cell.is_code]
    code = [step.text for step in layout.steps if step.is_code and not step.test]
    found = []
    for number, part in enumerate(assignment.parts):
        if part.role is Role.ANSWER and part.cell.is_code:
            uses = partial(rules.borrowed, scratch=number in scratch)
            used = set(uses(alignment.coded_answer(layout, part), code))
            if used and (used := used - set(uses(part.cell.text, source))):
                asked = ", which is to be from scratch," if number in scratch else ""
                found.append(f"The answer {part.name}{asked} uses {', '.join(sorted(used))}.")
    return found


def notes(layout: Layout, lost: list[str], marked: dict[int, Outcome], familiar: bool) -> list[str]:
    """What a person should look at before trusting the score."""
    theirs = {n: step for n, step in enumerate(layout.steps) if step.by_student and step.is_code}
    found = [
        f"The code uses {match[0].strip()!r}, which can interfere with tests."
        for step in theirs.values()
        if (match := _MEDDLING.search(step.text))
    ]
    if layout.is_blank:
        found.append("The notebook has no answers in it.")
    if not familiar:
        found.append("Much of the assignment's own text is missing from the notebook.")
    if lost:
        if layout.guesses:
            found.append(f"Marks were lost, and {'; '.join(layout.guesses)}.")
        found += [
            f"A cell was stopped. {each.stopped}." for each in marked.values() if each.stopped
        ]
        found += [
            f"A cell raised {each.error}: it may need a file or package that the grader lacks."
            for number, each in marked.items()
            if number in theirs and each.error in _NOT_THEIR_METHOD
        ]
    return list(dict.fromkeys(found))
