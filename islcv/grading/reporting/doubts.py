"""What a person should look at before trusting a score."""

import re
from collections.abc import Iterator
from functools import partial

from islcv.grading.reporting.feedback import replaced_data
from islcv.grading.running.rerun import Outcome
from islcv.grading.source.assignment import Assignment, Role
from islcv.grading.submissions import alignment, rules
from islcv.grading.submissions.alignment import Layout

_MEDDLING = re.compile(
    r"get_ipython\(\)(?!\.(run_line_magic|run_cell_magic|system))|\bbuiltins\b|__builtins__|_getframe|settrace"
    r"|currentframe|inspect\.stack|ISLCV_SEED|__eq__|^\s*(np|numpy|math|islcv)\.[\w.]+\s*=(?!=)",
    re.MULTILINE,
)
_NOT_THEIR_METHOD = ("ModuleNotFoundError", "FileNotFoundError", "PermissionError")


def about_the_work(
    layout: Layout, assignment: Assignment, seen: dict[int, Outcome], familiar: bool
) -> list[str]:
    found = [
        f"The code uses {match[0].strip()!r}, which can interfere with tests."
        for text in layout.own_code.values()
        if (match := _MEDDLING.search(text))
    ]
    if layout.is_blank:
        found.append("The notebook has no answers in it.")
    if not familiar:
        found.append("Much of the assignment's own text is missing from the notebook.")
    found += [*_borrowings(layout, assignment), *_lost_figures(layout, assignment, seen)]
    return list(dict.fromkeys(found))


def about_lost_marks(layout: Layout, marked: dict[int, Outcome]) -> list[str]:
    """The causes of lost marks that may be no fault in the student's method."""
    guesses = layout.guesses + [
        f"the student's code replaces `{name}`, and so the grader's data"
        for name in replaced_data(layout).values()
    ]
    found = [f"Marks were lost, and {'; '.join(guesses)}."] if guesses else []
    found += [f"A cell was stopped. {each.stopped}." for each in marked.values() if each.stopped]
    found += [
        f"A cell raised {each.error}: it may need a file or package that the grader lacks."
        for number, each in marked.items()
        if each.error in _NOT_THEIR_METHOD and (number in layout.own_code or number in layout.tests)
    ]
    return list(dict.fromkeys(found))


def about_blanks(layout: Layout, assignment: Assignment, blank: list[str]) -> list[str]:
    """A written answer that got 0 for being blank may have been typed somewhere else."""
    by_hand = [question for question in assignment.questions if question.by_hand]
    placed = {number for each in by_hand for number in alignment.written_answer(layout, each)}
    strays = {
        step.is_code
        for number, step in enumerate(layout.steps)
        if step.by_student and not step.part and number not in placed
    }
    return [
        f"The answer {question.name} is blank and has 0, but the student added cells elsewhere."
        for question in by_hand
        if question.name in blank and question.cell.is_code in strays
    ]


def _borrowings(layout: Layout, assignment: Assignment) -> Iterator[str]:
    """Where an answer calls a ready-made method that the solution does without."""
    scratch = rules.from_scratch([part.cell for part in assignment.parts])
    source = [part.cell.text for part in assignment.parts if part.cell.is_code]
    code = [step.text for step in layout.steps if step.is_code and not step.test]
    for number, part in enumerate(assignment.parts):
        if part.role is Role.ANSWER and part.cell.is_code:
            uses = partial(rules.borrowed, scratch=number in scratch)
            used = set(uses(alignment.coded_answer(layout, part), code))
            if used and (used := used - set(uses(part.cell.text, source))):
                asked = ", which is to be from scratch," if number in scratch else ""
                yield f"The answer {part.name}{asked} uses {', '.join(sorted(used))}."


def _lost_figures(
    layout: Layout, assignment: Assignment, seen: dict[int, Outcome]
) -> Iterator[str]:
    for question in assignment.questions:
        numbers = alignment.written_answer(layout, question) if question.by_hand else []
        drew = any(cell.drew for number in numbers if (cell := layout.steps[number].cell))
        if drew and not any(seen.get(number, Outcome()).images for number in numbers):
            yield f"The answer {question.name} shows a figure in the file, and drew none here."
