"""The pieces of a formula that compute something, such as ``log(x)`` or ``I(x > x.median())``.

A function either works row by row, or learns what it needs from the training rows. Anything else
could look at held-out rows, so it is refused. That is why expressions are interpreted here, from a
list of known functions, and never handed to ``eval``.
"""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from keyword import iskeyword
from typing import Any

import numpy as np
import pandas as pd

from islcv.core.formulas.functions import (
    LEARNERS,
    ROW_METHODS,
    SUMMARY_METHODS,
    UNSUPPORTED,
    row_function,
)
from islcv.core.messages import listed, rows
from islcv.core.tables.table import ALL, Labels, Rows, Table, spelt

ALIAS = re.compile(r"_q([0-9a-f]+)_")
CONSTANTS = {"TRUE": True, "FALSE": False, "np.e": np.e, "np.inf": np.inf, "Inf": np.inf}
CONSTANTS |= {"pi": np.pi, "np.pi": np.pi}
JOINS, EQUALITY = ast.BitAnd | ast.BitOr, ast.Eq | ast.NotEq
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.float_power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.BitAnd: np.logical_and,
    ast.BitOr: np.logical_or,
    ast.Invert: np.logical_not,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}


def alias(name: str) -> str:
    """A stand-in for a column's name that any parser accepts."""
    plain = name.isascii() and name.isidentifier() and not iskeyword(name)
    return name if plain and name not in CONSTANTS else f"_q{name.encode().hex()}_"


def unalias(text: str, quote: str = "") -> str:
    """Put the columns' own names back."""
    return ALIAS.sub(lambda found: quote + bytes.fromhex(found[1]).decode() + quote, text)


def dotted(node: ast.AST) -> str | None:
    """The text of a name, which may have dots as R's do (``Sepal.Length``); else None."""
    if isinstance(node, ast.Attribute) and (head := dotted(node.value)):
        return f"{head}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def callee(node: ast.Call) -> tuple[str, list[ast.expr]]:
    """A call's function and arguments. The method call ``x.mean()`` is ``(".mean", [x])``."""
    function = node.func
    if isinstance(function, ast.Attribute) and dotted(function.value) != "np":
        return f".{function.attr}", [function.value, *node.args]
    return ast.unparse(function), node.args


@dataclass(frozen=True)
class Expression:
    """One computed column (or, for a spline, several). Equal texts are equal expressions."""

    text: str
    node: ast.expr = field(compare=False)
    columns: frozenset[str] = field(compare=False)
    learns: bool = field(compare=False)
    leading: tuple[str, ...] = ()  # levels that the formula puts first

    @classmethod
    def of(cls, node: ast.expr) -> "Expression":
        """Check that a syntax tree uses only what is known, and note what it depends on."""
        text = unalias(ast.unparse(node), "`")
        columns, learns, waiting = set(), False, [node]
        while waiting:
            part = waiting.pop()
            if name := dotted(part):
                columns |= set() if name in CONSTANTS else {unalias(name)}
            else:
                waiting += _operands(part, text)
                learns |= isinstance(part, ast.Call) and _learns(callee(part)[0], text)
        return cls(text, node, frozenset(columns), learns)

    def require_labels(self, table: Table) -> None:
        """Refuse a label that was typed in the formula, and that no row has."""
        if self.leading and dotted(self.node):
            known = [spelt(level) for level in table.labels(*self.columns).levels]
            if set(known).isdisjoint(self.leading):  # A list may name levels that do not occur.
                _require_levels(self.text, known, list(self.leading))
        for sides in map(_equated, ast.walk(self.node)):
            typed = [value for side in sides for value in constants(side)]
            for name in {unalias(dotted(side) or "") for side in sides} & self.columns:
                if isinstance(labels := table.values(name), Labels):
                    _require_levels(name, labels.levels.tolist(), typed)

    def evaluate(
        self, table: Table, at: Rows, state: dict[Any, Any], *, as_labels: bool = False
    ) -> np.ndarray | Labels:
        """The values at some rows. The first call with an empty ``state`` learns into it."""
        if self.learns:
            values = self._checked(table, at, state, as_labels)
        else:
            key = (self.text, as_labels)
            if key not in table.computed:
                table.computed[key] = self._checked(table, ALL, {}, as_labels)
            whole = table.computed[key]
            values = whole.at(at) if isinstance(whole, Labels) else whole[at]
        return values.led_by(self.leading) if isinstance(values, Labels) else values

    def _checked(
        self, table: Table, at: Rows, state: dict[Any, Any], as_labels: bool
    ) -> np.ndarray | Labels:
        if dotted(self.node) and self.columns:
            return table.values(*self.columns, as_labels=as_labels)
        for column in sorted(self.columns):
            table.values(column)  # A faulty column has a better message than the one below.
        try:
            with np.errstate(all="ignore"):
                values = _evaluate(self.node, table, at, state)
        except (TypeError, ValueError, np.linalg.LinAlgError) as error:
            raise ValueError(
                f"{self.text} cannot be computed: {str(error).rstrip('.')}. "
                "Check its arguments, and that no column of text is used as numbers."
            ) from error
        if isinstance(values, pd.Categorical):
            return Labels.of(values)
        values = np.asarray(values)
        if values.ndim == 0:
            raise ValueError(
                f"{self.text} is one number, not a column. Take it out of the formula."
            )
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            count = np.atleast_2d(~np.isfinite(values)).any(axis=0).sum()
            raise ValueError(
                f"{self.text} is undefined or infinite in {rows(count)}, as log(0) and 1/0 are. "
                "Drop those rows, or use a transformation that suits them, such as log1p."
            )
        return Labels.of(values) if as_labels or values.dtype.kind in "OU" else _number(values)


def _require_levels(name: str, levels: list[Any], typed: list[Any]) -> None:
    for label in (label for label in typed if label not in levels):
        raise ValueError(f"No row has {name} equal to {label!r}. It holds {listed(levels, 12)}.")


def _equated(node: ast.AST) -> list[ast.expr]:
    """The sides of ``==``, ``!=`` or ``isin``. Anything else has none."""
    if isinstance(node, ast.Call) and callee(node)[0].endswith("isin"):
        return callee(node)[1]
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], EQUALITY):
        return [node.left, *node.comparators]
    return []


def constants(node: ast.expr) -> list[Any]:
    """The value typed here, or those in a list."""
    is_list = isinstance(node, ast.List | ast.Tuple) or ast.unparse(node).startswith("c(")
    items = _operands(node, "") if is_list else [node]
    typed = [item.value for item in items if isinstance(item, ast.Constant)]
    return typed + [CONSTANTS[name] for name in map(dotted, items) if name in CONSTANTS]


def _operands(node: ast.expr, text: str) -> list[ast.expr]:
    match node:
        case ast.Constant():
            return []
        case ast.List(items) | ast.Tuple(items):
            return items
        case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
            return [operand]
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return [left, right]
        case ast.Compare(left, [comparison], [right]) if type(comparison) in OPERATORS:
            # & binds tighter than >, so a > 1 & b would compare a with (1 & b).
            if not any(isinstance(getattr(side, "op", 0), JOINS) for side in (left, right)):
                return [left, right]
        case ast.Call(keywords=keywords):
            return [*callee(node)[1], *(keyword.value for keyword in keywords)]
    raise ValueError(
        f"{text} is more than a formula can hold. Join conditions as (a > 1) & (b < 2), "
        "or make the column first with data.assign(...)."
    )


def _learns(function: str, text: str) -> bool:
    if function in LEARNERS or function in SUMMARY_METHODS:
        return True
    if function in ROW_METHODS or row_function(function):
        return False
    if function in UNSUPPORTED:
        raise ValueError(f"islcv does not support {text}. {UNSUPPORTED[function]}")
    raise ValueError(
        f"{text} calls {function}(), which is not among the functions that a formula may use "
        "there. If the function works one row at a time, make the column "
        "first with data.assign(...); if it looks at other rows, put it in a scikit-learn pipeline."
    )


def _number(value: Any) -> Any:
    """Booleans count as 0 and 1: numpy would take the sum of two for their logical or."""
    value = np.asarray(value)
    return value.astype(float, copy=False) if value.dtype.kind in "biu" else value


def _evaluate(node: ast.expr, table: Table, at: Rows, state: dict[Any, Any]) -> Any:
    if name := dotted(node):
        if name in CONSTANTS:
            return CONSTANTS[name]
        column = table.values(unalias(name))
        return column.levels[column.codes[at]] if isinstance(column, Labels) else column[at]
    values = [_evaluate(operand, table, at, state) for operand in _operands(node, "")]
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(op=op) | ast.BinOp(op=op):
            return OPERATORS[type(op)](*map(_number, values))
        case ast.Compare(ops=[comparison]):
            if not isinstance(comparison, EQUALITY):
                _refuse_ordering_labels(*values)
            return OPERATORS[type(comparison)](*values)
        case ast.Call():
            function, arguments = callee(node)
            names = [str(keyword.arg) for keyword in node.keywords]
            named = dict(zip(names, values[len(arguments) :], strict=True))
            memory = state.setdefault((node.col_offset, node.end_col_offset), {})
            return _call(function, values[: len(arguments)], named, memory)
    return values


def _refuse_ordering_labels(*values: Any) -> None:
    if any(np.asarray(value).dtype.kind in "OU" for value in values):
        raise ValueError("labels would be ordered by their letters, so use == or .isin([...])")


def _call(function: str, values: list[Any], named: dict[str, Any], memory: dict[str, Any]) -> Any:
    if function in LEARNERS:
        return LEARNERS[function](memory, *values, **named)
    if by_row := row_function(function):
        return by_row(*values, **named)
    if function in {".between", ".clip", ".max", ".min"}:
        _refuse_ordering_labels(values[0])
    method = getattr(pd.Series(values[0]), function[1:])
    if function in ROW_METHODS:
        return method(*values[1:], **named).to_numpy()
    return memory.setdefault("summary", method(*values[1:], **named))
