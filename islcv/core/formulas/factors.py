"""What one piece of a formula stands for: a column, its powers, or its labels."""

import ast
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from islcv.core.formulas.expressions import (
    CONSTANTS,
    JOINS,
    Expression,
    alias,
    callee,
    constants,
    dotted,
    unalias,
)
from islcv.core.tables.table import spelt

MOST_DEGREE = 500


class Factor(NamedTuple):
    """An expression's power, its orthogonal polynomial of some degree, or its labels."""

    expression: Expression
    kind: Literal["plain", "orthogonal", "labels"] = "plain"
    degree: int = 1

    def __str__(self) -> str:
        return self.expression.text + (f"**{self.degree}" if self.degree > 1 else "")


@lru_cache(maxsize=4096)
def factors_of(code: str) -> tuple[Factor, ...]:
    """What one piece of a formula stands for: ``poly(x, 3)`` is three factors, ``x`` is one."""
    if code.replace(".", "_").isidentifier():  # It may be a keyword of Python's, such as class.
        code = alias(code)
    node = ast.parse(code, mode="eval").body
    if labels := as_labels(node):
        return (Factor(labels, "labels"),)
    if isinstance(node, ast.Call) and node.args:
        function, (first, *rest) = callee(node)
        if function in {"scale", "center", "standardize"} and not rest and not node.keywords:
            return (Factor(Expression.of(first), "orthogonal"),)
        if function == "cut":
            return (Factor(Expression.of(node), "labels"),)
        if function == "poly":
            return _polynomial(first, rest, node)
    base, degree = _as_power(node)
    is_condition = _is_condition(base) and degree == 1
    return (Factor(Expression.of(base), "labels" if is_condition else "plain", degree),)


def _is_condition(node: ast.expr) -> bool:
    """Whether the values are True and False, which R takes for a pair of labels."""
    if isinstance(node, ast.Call):
        return callee(node)[0].endswith((".isin", ".between"))
    return isinstance(node, ast.Compare) or isinstance(getattr(node, "op", 0), JOINS | ast.Invert)


def as_labels(node: ast.expr) -> Expression | None:
    """The ``x`` of ``C(x)`` or ``factor(x)``, with any levels that the call puts first."""
    if not (isinstance(node, ast.Call) and node.args):
        return None
    function, (first, *rest) = callee(node)
    named = {keyword.arg: keyword.value for keyword in node.keywords}
    if function not in {"C", "factor", "ordered", "relevel"} or "labels" in named:
        return None
    inner = as_labels(first) or Expression.of(first)
    typed = [level for option in [*rest, *named.values()] for level in _levels_named(option)]
    return replace(inner, leading=(*map(spelt, typed), *inner.leading))


def _levels_named(option: ast.expr) -> list[Any]:
    """The levels in ``ref='b'``, ``levels=c('b', 'a')`` or ``Treatment('b')``."""
    if isinstance(option, ast.Call) and callee(option)[0].lower().endswith("treatment"):
        reference = [*option.args, *(keyword.value for keyword in option.keywords)]
        return [level for part in reference for level in constants(part)]
    return [level for level in constants(option) if not isinstance(level, bool)]  # ordered=TRUE


def _polynomial(base: ast.expr, rest: list[ast.expr], call: ast.Call) -> tuple[Factor, ...]:
    given: dict[Any, Any] = dict(zip(["degree", "raw", "surplus"], rest, strict=False))
    for keyword in call.keywords:  # In poly(a, b, degree=2), b stands where the degree would.
        given["surplus" if keyword.arg in given else keyword.arg] = keyword.value
    known = CONSTANTS | {"T": True, "F": False}
    values: dict[str, Any] = {
        name: known.get(dotted(node) or "", getattr(node, "value", None))
        for name, node in given.items()
    }
    degree, raw = values.pop("degree", 1), values.pop("raw", False)
    if values or degree not in range(1, MOST_DEGREE + 1) or not isinstance(raw, bool):
        raise ValueError(
            f"{unalias(ast.unparse(call), '`')} needs one column and a whole degree from 1 to "
            f"{MOST_DEGREE}, as in poly(x, 3). For a degree held in a variable d, use an f-string: "
            'f"y ~ poly(x, {d})".'
        )
    expression = Expression.of(base)
    return tuple(
        Factor(expression, "plain" if raw else "orthogonal", k) for k in range(1, int(degree) + 1)
    )


def _as_power(node: ast.expr) -> tuple[ast.expr, int]:
    """See ``I(x**3)``, ``I(x*x*x)`` and ``np.power(x, 3)`` alike as ``(x, 3)``."""
    operands: list[ast.expr] = []
    match node:
        case ast.Call(keywords=[]):
            function, arguments = callee(node)
            name = function.rpartition(".")[2]
            if name == "I" and len(arguments) == 1:
                return _as_power(arguments[0])
            if name in {"pow", "power", "square"}:
                operands = [*arguments, ast.Constant(2)] if name == "square" else arguments
        case ast.BinOp(left, ast.Pow(), right):
            operands = [left, right]
        case ast.BinOp(left, ast.Mult(), right):
            (base, first), (other, second) = _as_power(left), _as_power(right)
            if ast.dump(base) == ast.dump(other):
                return base, first + second
    match operands:
        case [base, ast.Constant(int() | float() as power)] if power in range(1, MOST_DEGREE + 1):
            base, inner = _as_power(base)
            return base, inner * int(power)
    return node, 1
