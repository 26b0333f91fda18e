"""Judge a student's function by what it returns for data that they have not seen."""

import ast
import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from islcv.exercises import diagnosis
from islcv.exercises.comparing import plain, same
from islcv.exercises.feedback import Feedback, Status

Function = Callable[..., Any]
BLANK = "Replace each `...` with your code, end with `return`, and run the cell again."


@dataclass
class Exercise:
    """A solution, the cases to try an answer on, and its classic mistakes. See `exercise`."""

    solution: Function
    cases: Callable[[], Iterable[tuple[Any, ...]]]
    hint: str
    essence: Function | None = None
    tolerance: float = 1e-6
    start: Function | None = None
    mistakes: dict[str, Function] = field(default_factory=dict)
    _known: dict[Function, list[Any]] = field(default_factory=dict, init=False, repr=False)

    def starter(self, function: Function) -> None:
        """Register what a tweak or a bug hunt starts from: the same results are "not attempted"."""
        self.start = function

    def mistake(self, hint: str, function: Function) -> None:
        """Register a classic mistake: an answer with the same results gets this hint."""
        if hint in self.mistakes:
            raise ValueError(f"Another mistake has the hint {hint!r}. Give each its own.")
        self.mistakes[hint] = function

    def check(self, answer: Function) -> Feedback:
        """Try ``answer`` and say how it did. Never raises, so Run All always finishes."""
        return Feedback(*self._judge(answer), self.hint, self.worked_solution)

    @property
    def worked_solution(self) -> str:
        """The solution's own source, written as in a lesson: no decorator and no type hints."""
        lines = textwrap.dedent(inspect.getsource(self.solution)).splitlines()
        function: Any = ast.parse("\n".join(lines)).body[0]
        for argument in ast.walk(function.args):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        start = function.body[0].lineno - 1
        while lines[start - 1].lstrip().startswith("#"):
            start -= 1
        return "\n".join([f"def {function.name}({ast.unparse(function.args)}):", *lines[start:]])

    def _judge(self, answer: Function) -> tuple[Status, str]:
        if not callable(answer):
            name = self.solution.__name__
            return "error", f"Pass the function itself, without calling it: `check({name})`."
        cases = list(self.cases())
        try:
            returned = [_call(answer, case) for case in cases]
        except (Exception, SystemExit) as error:
            if diagnosis.stopped_at_a_blank(answer, error):
                return "not attempted", BLANK
            return "error", diagnosis.explain_error(answer, error, __file__)
        if all(value is ... for value in returned):
            return "not attempted", f"Your function returns nothing yet. {BLANK}"
        if all(value is None for value in returned):
            return "not attempted", "Your function returns nothing. End it with `return`."
        try:
            results = self._essentials(returned, cases)
        except Exception:
            return "wrong", "The check cannot read what you return. See what the task asks for."
        return self._compare(answer, results, cases)

    def _compare(
        self, answer: Function, results: list[Any], cases: list[tuple[Any, ...]]
    ) -> tuple[Status, str]:
        expected = self._results(self.solution, cases)
        if same(results, expected, self.tolerance):
            return "correct", "Your function works on data that it had not seen."
        if self.start and same(results, self._results(self.start, cases), self.tolerance):
            return "not attempted", "This still does what the starting code does."
        for hint, mistake in self.mistakes.items():
            if same(results, self._results(mistake, cases), self.tolerance):
                return "wrong", hint
        if diagnosis.is_rounded(results, expected):
            return "wrong", "That is the right answer, rounded. Return it without rounding."
        return "wrong", self._difference(results, expected) + diagnosis.outside_data(answer)

    def _difference(self, results: list[Any], expected: list[Any]) -> str:
        if self.essence:  # What is compared is then not what the student returned.
            return "On new data your function does not do what the task asks."
        pairs = zip(results, expected, strict=True)
        return diagnosis.difference(*next(p for p in pairs if not same(*p, self.tolerance)))

    def _results(self, function: Function, cases: list[tuple[Any, ...]]) -> list[Any]:
        """What the solution, the starter or a mistake gives on the seeded cases."""
        if function not in self._known:
            with warnings.catch_warnings(action="ignore"):
                returned = [_call(function, case) for case in cases]
                self._known[function] = self._essentials(returned, cases)
        return self._known[function]

    def _essentials(self, returned: list[Any], cases: list[tuple[Any, ...]]) -> list[Any]:
        essence = self.essence or (lambda value, *_: value)
        return [plain(essence(value, *case)) for value, case in zip(returned, cases, strict=True)]


def exercise(
    cases: Callable[[], Iterable[tuple[Any, ...]]],
    hint: str,
    *,
    essence: Function | None = None,
    tolerance: float = 1e-6,
) -> Callable[[Function], Exercise]:
    """Turn a solution into an `Exercise`.

    Parameters
    ----------
    cases : callable
        Returns the tuples of arguments to try. They are seeded, and the lesson does not show them.
    hint : str
        A nudge that stops short of the solution. Backticks mark code.
    essence : callable, optional
        ``essence(returned, *arguments)`` gives what matters about a result, where right methods
        may differ in the rest: the sizes of the folds, say, and not which rows they hold.
    tolerance : float
        The relative difference allowed between numbers.

    Examples
    --------
    >>> from statistics import mean, median
    >>> average = exercise(lambda: [([1, 2, 9],)], hint="Add up, then divide.")(mean)
    >>> average.mistake("That is the median.", median)
    >>> average.check(lambda values: sum(values) / len(values)).status
    'correct'
    >>> average.check(lambda values: sorted(values)[1])
    Not yet. That is the median.
    """
    return partial(Exercise, cases=cases, hint=hint, essence=essence, tolerance=tolerance)


def _call(function: Function, case: tuple[Any, ...]) -> Any:
    # Copies, so that an answer that changes its arguments cannot change what it is compared with.
    returned = function(*deepcopy(case))
    return list(returned) if isinstance(returned, Iterator) else returned
