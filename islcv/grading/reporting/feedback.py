"""Tell a student what went wrong, without giving a hidden test away.

`marked` holds the outcomes of the run with hidden tests, and no text of it may be passed on.
`seen` holds those of the run without them.
"""

import builtins
import re
from dataclasses import replace

from islcv.grading.reporting.records import Shown
from islcv.grading.running.rerun import Outcome, shorten
from islcv.grading.source import syntax
from islcv.grading.source.assignment import Assignment, Part, Role
from islcv.grading.submissions import alignment, rules
from islcv.grading.submissions.alignment import Layout, Step

_TEXT_PER_PAGE = 200_000
_PASTED_PER_PAGE = 10_000_000
_PASTED = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")


def reasons(
    layout: Layout, lost: list[str], marked: dict[int, Outcome], seen: dict[int, Outcome]
) -> dict[str, str]:
    return {
        test.name: _reason(layout, number, marked.get(number), seen)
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
                return went_wrong + _where(layout, seen[number])
        elif step.is_code and not step.by_student:
            break
        elif undefined:
            problem = went_wrong or problem
    return problem


def _reason(layout: Layout, number: int, marked: Outcome | None, seen: dict[int, Outcome]) -> str:
    if marked is None:
        return "The notebook ran out of time before this question."
    if marked.stopped:
        return f"The checks did not finish. {marked.stopped}."
    if not marked.error:
        return "The checks gave part of the marks."
    test, visible = layout.tests[number], seen.get(number, Outcome())
    above = _above(layout, number, seen)
    if above and (marked.error == "NameError" or visible.problem):
        return f"Your answer did not run. {above}"
    if silent := _returns_nothing(layout, test):
        return f"Your function `{silent}` returns nothing. End it with `return`, not `print`."
    if visible.problem:
        problem = visible.problem.removeprefix("AssertionError: ")
        return f"A visible check failed{_where(layout, visible)}. {problem}"
    # An error's message, or a name of the student's choosing, could carry the test's text.
    error = marked.error if hasattr(builtins, marked.error) else "an error"
    if where := _where(layout, marked):
        return f"A hidden check tried another case, and {error} was raised{where}."
    if replaced := [name for at, name in replaced_data(layout).items() if at < number]:
        return (
            f"A hidden check failed. Your notebook replaces `{replaced[0]}`, so it did not work on "
            "the grader's data."
        )
    if marked.message in test.hints:
        return f"A hidden check failed. {marked.message}"
    if marked.error != "AssertionError":
        return (
            f"A hidden check could not use your result: it raised {error}. Keep the names, "
            "arguments and type of result that the question asks for."
        )
    return (
        "A hidden check failed. Hidden checks try other data and other cases than yours: compute "
        "each answer, and paste no numbers in."
    )


def _where(layout: Layout, outcome: Outcome) -> str:
    """The student's own line in a traceback. Any other line could be a hidden test's."""
    theirs = {line.strip() for text in layout.own_code.values() for line in text.splitlines()}
    line = next((line for line in outcome.lines if line and line in theirs), "")
    return f" in your line `{line[:200]}`" if line else ""


def _returns_nothing(layout: Layout, test: Part) -> str:
    """A function that the test calls, which gives a value in the solution and none here."""
    called = set().union(*map(syntax.names_read, syntax.statements(test.cell.text).values()))
    theirs: dict[str, bool] = {}
    ours: dict[str, bool] = {}
    for step in layout.steps:
        if step.is_code and step.by_student:
            theirs |= syntax.functions(step.text)
        if step.is_code and step.part and step.part.role is Role.ANSWER:
            ours |= syntax.functions(step.part.cell.text)
    return min(
        (name for name in called if ours.get(name) and theirs.get(name) is False), default=""
    )


def replaced_data(layout: Layout) -> dict[int, str]:
    code = {n: step.text for n, step in enumerate(layout.steps) if step.is_code and not step.test}
    return rules.replaced_data(code, code.keys() - layout.own_code.keys())


def shown(layout: Layout, assignment: Assignment, seen: dict[int, Outcome]) -> list[Shown]:
    answers = {
        number: question.name
        for question in assignment.questions
        if question.by_hand
        for number in alignment.written_answer(layout, question)
    }
    cells, room, picture_room, heading = [], _TEXT_PER_PAGE, _PASTED_PER_PAGE, ""
    for number, step in enumerate(layout.steps):
        heading = step.part.heading if step.part else heading
        outcome = seen.get(number, Outcome())
        has_output = outcome.images or outcome.text or outcome.markup
        if step.by_student or (has_output and not (step.test or outcome.problem)):
            cell = _cell(step, outcome, heading, answers.get(number, ""))
            room -= len(cell.source) + len(cell.output)
            if (size := sum(map(len, cell.pictures.values()))) > picture_room:
                cell.pictures, size = {}, 0
            picture_room -= size
            if room > 0 or cell.question:
                cells.append(cell if room > 0 else replace(cell, output=""))
    return cells


def _cell(step: Step, outcome: Outcome, heading: str, question: str) -> Shown:
    source = step.text if step.by_student else ""
    pictures = dict(step.cell.pictures) if step.cell else {}
    if not step.is_code:  # Colab pastes a picture into the text itself, which is cut short below
        for number, url in enumerate(_PASTED.findall(source)):
            pictures[f"pasted-{number}"] = url
            source = source.replace(url, f"attachment:pasted-{number}")
    output = (outcome.text + (f"\n{outcome.stopped}." if outcome.stopped else "")).strip("\n")
    source = shorten(source, 20_000)
    return Shown(
        heading, question, step.is_code, source, output, outcome.images, outcome.markup, pictures
    )
