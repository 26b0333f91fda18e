"""Catch arithmetic typed outside ``I()``, where it would quietly mean something else."""

from typing import Any

from islcv.core.formulas.expressions import unalias


def pieces(tree: Any) -> set[str]:
    """The names and calls in formulaic's syntax tree, checking each operator on the way."""
    order = [tree]
    for node in order:  # A loop, since a thousand terms are too deep for recursion.
        order += getattr(node, "args", ())
    below: dict[int, set[str]] = {}
    for node in reversed(order):
        if hasattr(node, "operator"):
            sides = [below.pop(id(argument), set()) for argument in node.args]
            _check(node.operator.symbol, node.args, sides)
            below[id(node)] = set().union(*sides) if sides else {"."}
        elif node.kind.value != "value":
            below[id(node)] = {node.token}
    return below.get(id(tree), set()) - {"."}


def _check(symbol: str, arguments: list[Any], sides: list[set[str]]) -> None:
    if len(sides) < 2:
        return
    left, right = sides
    if "." in left | right:  # It stands for columns, so it holds no call to remove.
        for call in (piece for piece in right - left if symbol == "-" and "(" in piece):
            raise ValueError(
                f"In a formula - removes a term, and {unalias(call, '`')} is not there to remove. "
                "Name the columns one by one, as in . - a - b."
            )
        return
    if symbol == "**" and len(left) == 1:
        _refuse_vanishing_power(min(left), getattr(arguments[1], "token", "2"))
    if symbol in {"*", ":"} and left & right and min(map(len, sides)) == 1:
        _refuse_vanishing_power(min(left & right), "2")
    if symbol in {"*", ":", "/"} and not (left and right):
        raise ValueError(
            f"In a formula {symbol} combines terms, and cannot take a number. "
            "Put arithmetic inside I(), as in I(weight / 1000) or I(1 / weight)."
        )
    if symbol == "-" and right - left:
        name = unalias(min(right - left), "`")
        raise ValueError(
            f"In a formula - removes a term, and {name} is not there to remove. "
            f"To subtract, put the arithmetic inside I(), as in I(x - {name})."
        )


def _refuse_vanishing_power(base: str, power: str) -> None:
    base = unalias(base, "`")
    raise ValueError(
        f"In a formula ** and * cross terms, so this power of {base} would vanish. "
        f"Write I({base}**{power}) for the power, or poly({base}, {power}) for all powers up to it."
    )
