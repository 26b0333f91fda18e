"""Say what went wrong in an answer that matches no classic mistake, and only what is known."""

import dis
import inspect
import traceback
from collections.abc import Callable, Iterator
from numbers import Real
from types import CodeType
from typing import Any

import numpy as np

from islcv.exercises.comparing import kind, same


def stopped_at_a_blank(answer: Callable[..., Any], error: BaseException) -> bool:
    """Whether the code had come to a ``...`` when it failed. One further down is not to blame."""
    if not inspect.isfunction(answer) or isinstance(error, NameError):
        return False
    frames = traceback.walk_tb(error.__traceback__)
    reached = max((line for frame, line in frames if frame.f_code is answer.__code__), default=0)
    blanks = (step.positions for step in _steps(answer.__code__) if step.argval is ...)
    return any(blank and (blank.lineno or 0) <= reached for blank in blanks)


def explain_error(answer: Callable[..., Any], error: BaseException, checker: str) -> str:
    """Name the error and the student's own line, without the frames of the file ``checker``."""
    message = f"{type(error).__name__}: {error}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != checker]
    if not frames:
        return f"{message}. Keep the arguments that the exercise gave your function."
    line = [frame for frame in frames if frame.filename == frames[0].filename][-1].line
    where = f", in the line `{line}`" if line else ""
    return f"{message}{where}.{outside_data(answer)}"


def difference(got: Any, wanted: Any) -> str:
    """How one `plain` result differs from the right one."""
    if kind(got) != kind(wanted):
        return f"The check expected {kind(wanted)}, and your function returned {kind(got)}."
    if isinstance(got, Real):
        return f"On new data your function gives {got:.7g} where {wanted:.7g} is right."
    return "On new data your function gives a different result."


def is_rounded(got: Any, wanted: Any) -> bool:
    """Whether `plain` results are the right ones, to some number of decimals."""
    return any(same(got, _rounded(wanted, decimals), 1e-12) for decimals in range(7))


def outside_data(answer: Callable[..., Any]) -> str:
    """A sentence on the notebook's tables and arrays that a function reads, if it reads any."""
    if not inspect.isfunction(answer):
        return ""
    read = (step.argval for step in _steps(answer.__code__) if step.opname == "LOAD_GLOBAL")
    names = [name for name in dict.fromkeys(read) if _is_data(answer.__globals__.get(name))]
    if not names:
        return ""
    return (
        f" Your function reads `{'`, `'.join(names)}` from the lesson, "
        "and the check passes in other data as arguments."
    )


def _is_data(value: Any) -> bool:
    return isinstance(getattr(value, "shape", None), tuple) and np.ndim(value) > 0


def _rounded(value: Any, decimals: int) -> Any:
    if isinstance(value, list):
        return [_rounded(item, decimals) for item in value]
    return round(value, decimals) if isinstance(value, float) else value


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    """A function's instructions, with those of the comprehensions and functions inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _steps(constant)
