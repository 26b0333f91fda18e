"""Join a student's cells to the instructor's set-up and tests, whatever was moved or lost.

The order is the source's. Each answer goes where its blank stood, and a cell that the student
added follows the cell above it, so a test sees the variables as they were at that point.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from islcv.grading.source import syntax
from islcv.grading.source.assignment import TEXT_STUB, Assignment, Part, Role
from islcv.grading.source.notebooks import Cell

# How alike an edited cell must be to count as the instructor's. The bar is higher for a test,
# because the student's version of a test is thrown away.
_ALIKE = {Role.GIVEN: 0.6, Role.TEST: 0.8}


@dataclass(frozen=True)
class Step:
    """A cell to run or show. `part` is its place in the source, if it has one."""

    text: str
    is_code: bool
    part: Part | None = None
    by_student: bool = True
    cell: Cell | None = None

    @property
    def test(self) -> Part | None:
        return self.part if self.part and self.part.role is Role.TEST else None


@dataclass
class Layout:
    steps: list[Step] = field(default_factory=list)
    guesses: list[str] = field(default_factory=list)

    @property
    def tests(self) -> dict[int, Part]:
        return {number: step.test for number, step in enumerate(self.steps) if step.test}

    @property
    def own_code(self) -> dict[int, str]:
        return {
            n: step.text for n, step in enumerate(self.steps) if step.by_student and step.is_code
        }

    @property
    def is_blank(self) -> bool:
        return not any(step.by_student for step in self.steps)


def solution(assignment: Assignment) -> Layout:
    return Layout([_given(part) for part in assignment.parts if not part.skipped])


def blank(assignment: Assignment) -> Layout:
    """The student copy as it is handed out, stubs and all."""
    return Layout(
        [
            Step(part.released, part.cell.is_code, part)
            if part.role is Role.ANSWER
            else _given(part)
            for part in assignment.parts
            if not part.skipped
        ]
    )


def is_foreign(assignment: Assignment, cells: list[Cell]) -> bool:
    """Whether most of a notebook's grade_ids are of some other assignment."""
    ours = {part.name for part in assignment.parts}
    theirs = {cell.grade_id for cell in cells if cell.grade_id}
    return len(theirs - ours) > len(theirs & ours)


def likeness(assignment: Assignment, cells: list[Cell]) -> float:
    """The share of the instructor's cells that a notebook holds, by their text or grade_id."""
    texts, names = {_words(cell.text) for cell in cells}, {cell.grade_id for cell in cells}
    found = [_words(part.released) in texts for part in assignment.parts]
    found += [part.name in names for part in assignment.parts if part.name]
    return sum(found) / len(found)


def resembles(assignment: Assignment, cells: list[Cell]) -> bool:
    """Whether the notebook holds half of the instructor's cells, and a test among them."""
    texts = {_words(cell.text) for cell in cells}
    given = [p for p in assignment.parts if p.role is not Role.ANSWER and p.released.strip()]
    found = [part for part in given if _words(part.released) in texts]
    tests = [part for part in given if part.role is Role.TEST]
    return 2 * len(found) >= len(given) and (not tests or any(part in found for part in tests))


def align(assignment: Assignment, cells: list[Cell]) -> Layout:
    parts = assignment.parts
    places = _places(parts, cells)
    anchors = _in_order(parts, places)
    added = _added_cells(parts, cells, places, anchors)
    theirs = {place: cells[position] for position, place in places.items()}
    layout = Layout()
    layout.steps += added[-1]
    for place, part in enumerate(parts):
        cell = theirs.get(place)
        if part.role is Role.ANSWER:
            if not _is_filled(cell, part) and not added[place]:
                added[place] = _take_from_below_tests(parts, place, added)
            layout.guesses += _guesses(part, cell, place in anchors.values(), added[place])
        elif part.role is Role.TEST and place not in anchors.values():
            layout.guesses.append(f"the test cell {part.name} was moved or deleted")
        elif cell and part.cell.is_code and _is_rewritten(cell, part):
            layout.guesses.append(f"changes to your cell {part.name or place + 1} were set aside")
        layout.steps += _steps(part, cell) + added[place]
    layout.guesses += _answered_elsewhere(layout)
    return layout


def _answered_elsewhere(layout: Layout) -> list[str]:
    """The blank answers whose names the student sets somewhere out of their test's reach."""
    theirs = {name for text in layout.own_code.values() for name in syntax.names_set(text)}
    return [
        f"the answer cell {part.name} is blank, and another cell may hold its answer"
        for step in layout.steps
        if (part := step.part) and part.role is Role.ANSWER and part.cell.is_code
        if not written_answer(layout, part) and theirs & syntax.names_set(part.cell.text)
    ]


def unanswered(layout: Layout, assignment: Assignment) -> list[str]:
    """The written answers with nothing in or beside their cell. A task has no cell of its own."""
    return [
        question.name
        for question in assignment.questions
        if question.role is Role.ANSWER and not written_answer(layout, question)
    ]


def written_answer(layout: Layout, question: Part) -> list[int]:
    """The steps that answer a question marked by hand: its own, and those added next to it."""
    steps = layout.steps
    at = max(number for number, step in enumerate(steps) if step.part is question)
    first = last = at
    while question.role is Role.ANSWER and first > 0 and steps[first - 1].part is None:
        first -= 1
    while last + 1 < len(steps) and steps[last + 1].part is None:
        last += 1
    return [number for number in range(first, last + 1) if steps[number].by_student]


def coded_answer(layout: Layout, answer: Part) -> str:
    """The student's code in an answer cell, and in their own cells between it and its test."""
    return "\n".join(
        text
        for number in written_answer(layout, answer)
        if layout.steps[number].is_code
        for text in syntax.statements(layout.steps[number].text)
    )


def _given(part: Part) -> Step:
    # A task is run as it was handed out, without its mark scheme.
    text = part.released if part.role is Role.GIVEN else part.cell.text
    return Step(text, part.cell.is_code, part, by_student=False)


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _is_filled(cell: Cell | None, part: Part) -> bool:
    if cell is None or cell.is_untouched:
        return False
    return _words(cell.text) not in ((), _words(part.released))


def _additions(cell: Cell, part: Part) -> list[str]:
    """The statements that a student added to the instructor's code, and that are run.

    Running both versions would do twice what must be done once, such as taking a logarithm. Unless
    the student is known to have started from today's text, a line may be one that the instructor
    has mended since. Then only the new imports and names are taken for the student's.
    """
    unsure = not cell.began_as(part.released)
    return syntax.additions(part.released, cell.text, only_definitions=unsure)


def _is_rewritten(cell: Cell, part: Part) -> bool:
    """Whether the student's version of the instructor's code does something that is not run."""
    if not _is_filled(cell, part):
        return False
    run = [*syntax.statements(part.released)]
    run += _additions(cell, part) if part.role is Role.GIVEN else []
    return not syntax.statements(cell.text).keys() <= {*run}


def _places(parts: list[Part], cells: list[Cell]) -> dict[int, int]:
    """Map positions in the submission to places in the source, by the best evidence first."""
    places: dict[int, int] = {}
    for evidence in (_same_label, _same_text, _similar_text):
        for place, part in enumerate(parts):
            if place in places.values():
                continue
            free = [
                position
                for position, cell in enumerate(cells)
                if position not in places and evidence(cell, part)
            ]
            if part.role is Role.ANSWER:  # of a blank and its filled-in copy, take the copy
                free = [position for position in free if _is_filled(cells[position], part)] or free
            if free:
                places[free[0]] = place
    return dict(sorted(places.items()))


def _same_label(cell: Cell, part: Part) -> bool:
    if cell.grade_id or part.name:
        return cell.grade_id == part.name or (not cell.grade_id and _same_id(cell, part))
    return _same_id(cell, part)


def _same_id(cell: Cell, part: Part) -> bool:
    # Some editors number their cells afresh on saving, so an id such as "3" proves nothing.
    return cell.id == part.cell.id and not re.fullmatch(r"(cell-)?\d{0,4}", cell.id)


def _same_text(cell: Cell, part: Part) -> bool:
    # Blanks all read alike, so their text cannot place them.
    return part.role is not Role.ANSWER and _words(cell.text) == _words(part.released) != ()


def _similar_text(cell: Cell, part: Part) -> bool:
    if part.role is Role.ANSWER or cell.grade_id or cell.is_code != part.cell.is_code:
        return False
    matcher = SequenceMatcher(None, _words(cell.text), _words(part.released), autojunk=False)
    bar = _ALIKE[part.role]
    return bool(cell.text.strip()) and matcher.real_quick_ratio() >= bar and matcher.ratio() >= bar


def _in_order(parts: list[Part], places: dict[int, int]) -> dict[int, int]:
    """The matched cells that were not moved. Where it is a toss-up, the test is what moved."""
    others = [position for position, place in places.items() if parts[place].role is not Role.TEST]
    order = [places[position] for position in others]
    blocks = SequenceMatcher(None, order, sorted(order), autojunk=False).get_matching_blocks()
    anchors = {others[i]: order[i] for start, _, size in blocks for i in range(start, start + size)}
    for position, place in places.items():
        if parts[place].role is Role.TEST and all(
            (other < position) == (its_place < place) for other, its_place in anchors.items()
        ):
            anchors[position] = place
    return anchors


def _added_cells(
    parts: list[Part], cells: list[Cell], places: dict[int, int], anchors: dict[int, int]
) -> dict[int, list[Step]]:
    """The student's own cells, by the place in the source that they follow."""
    stubs = {_words(part.released) for part in parts if part.role is Role.ANSWER}
    current = {_words(part.released) for part in parts}
    tests = {part.name for part in parts if part.role is Role.TEST}
    missing = {p for p, part in enumerate(parts) if part.role is not Role.TEST} - {*places.values()}
    added, place = defaultdict(list), -1
    for position, cell in enumerate(cells):
        place = anchors.get(position, place)
        if position in places or cell.grade_id in tests or _words(cell.text) in {(), *stubs}:
            continue
        if cell.is_untouched and _words(cell.text) not in current:
            continue  # the instructor's own, which they have since removed or rewritten
        slot = place
        while slot + 1 in missing:  # a new cell stands in for the next answer that is missing
            slot += 1
            if parts[slot].role is Role.ANSWER and parts[slot].cell.is_code == cell.is_code:
                break
        added[slot].append(Step(cell.text, cell.is_code, cell=cell))
    return added


def _take_from_below_tests(
    parts: list[Part], place: int, added: dict[int, list[Step]]
) -> list[Step]:
    """An answer whose blank is empty may have been typed under the checks instead."""
    taken = []
    for below in range(place + 1, len(parts)):
        if parts[below].role is not Role.TEST:
            break
        taken += added.pop(below, [])
    return taken


def _steps(part: Part, cell: Cell | None) -> list[Step]:
    if part.role is Role.ANSWER:
        if cell is None or not _is_filled(cell, part):
            # Later questions may need what the cell defines above its blank.
            given = syntax.scaffolding(part.released) if part.cell.is_code else ""
            return [Step(given, bool(given), part, by_student=False)]
        text = cell.text if part.cell.is_code else cell.text.replace(TEXT_STUB, "").strip()
        if part.cell.is_code and not cell.is_code:
            text = re.sub(r"(?m)^```.*\n?", "", text)
        return [Step(text, part.cell.is_code, part, cell=cell)]
    if part.skipped:
        return []
    if part.role is Role.GIVEN and cell and _is_filled(cell, part):
        if not part.cell.is_code:
            return [_given(part), Step(cell.text, cell.is_code, cell=cell)]
        return [_given(part), *(Step(text, True) for text in _additions(cell, part))]
    return [_given(part)]


def _guesses(part: Part, cell: Cell | None, in_order: bool, added: list[Step]) -> list[str]:
    if cell is None:
        return [f"the answer cell {part.name} is missing"]
    if not in_order:
        return [f"the answer cell {part.name} was moved"]
    if part.cell.is_code and not _is_filled(cell, part) and added:
        return [f"the answer cell {part.name} is blank, with new cells below it"]
    if part.cell.is_code and not cell.is_code:
        return [f"the answer cell {part.name} was turned into text"]
    return []
