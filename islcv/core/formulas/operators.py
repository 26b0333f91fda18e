"""What ``+ - : * / **`` and ``.`` make of a formula's pieces.

formulaic reads the operators into a tree, but its own expansion has no limit, and takes minutes
over ``(a + ... + g)**8``. Arithmetic typed outside ``I()`` would quietly mean something else.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from islcv.core import limits
from islcv.core.formulas.expressions import unalias

MOST_PAIRS = 1_000_000  # of terms in one crossing, many of which may turn out to be the same
Product = tuple[str, ...]  # pieces in the order written; the empty product is the intercept
Terms = dict[frozenset[str], Product]  # a set that keeps its order, in which a:b is b:a


def expand(tree: Any, others: Sequence[str]) -> list[Product]:
    """The distinct products that a tree stands for. ``others`` are the columns meant by ``.``."""
    expanded: dict[int, Terms] = {}

    def terms_of(node: Any) -> Terms:
        if hasattr(node, "operator"):
            return expanded.pop(id(node))
        return _distinct([() if node.token == "1" else (node.token,)])

    for node in (node for node in _leaves_first(tree) if hasattr(node, "operator")):
        if node.operator.symbol == ".":
            expanded[id(node)] = _distinct((name,) for name in others)
        else:
            expanded[id(node)] = _apply(node.operator.symbol, *map(terms_of, node.args))
    return list(terms_of(tree).values())


def _leaves_first(tree: Any) -> Iterable[Any]:
    order = [tree]
    for node in order:  # A loop, since a thousand terms are too deep for recursion.
        order += getattr(node, "args", ())
    return reversed(order)


def _apply(symbol: str, left: Terms, right: Terms | None = None) -> Terms:
    if right is None:
        return left if symbol == "+" else {}
    match symbol:
        case "+":
            return left | right
        case "-":
            return {key: term for key, term in left.items() if key not in right}
        case ":":
            return _cross(left, right)
        case "*":
            return left | right | _cross(left, right)
        case "/":
            return left | _cross(_distinct([sum(left.values(), ())]), right)
    return _power(left, "+".join(sum(right.values(), ())) or "1")


def _power(base: Terms, exponent: str) -> Terms:
    if not (exponent.isdigit() and int(exponent)):
        raise SyntaxError("** must be followed by a positive whole number")
    terms = newest = base
    for _ in range(int(exponent) - 1):
        if not (newest := _apply("-", _cross(newest, base), terms)):
            break
        terms = _distinct([*terms.values(), *newest.values()])
    return terms


def _cross(left: Terms, right: Terms) -> Terms:
    if len(left) * len(right) > MOST_PAIRS:
        raise too_many_terms()
    return _distinct((*first, *second) for first in left.values() for second in right.values())


def _distinct(products: Iterable[Product]) -> Terms:
    found: Terms = {}
    for product in products:
        if (key := frozenset(product)) not in found:
            found[key] = tuple(dict.fromkeys(product))
            if len(found) > limits.MOST_COLUMNS:
                raise too_many_terms()
    return found


def too_many_terms() -> ValueError:
    """The refusal of a formula that has more terms than a design may have columns."""
    return ValueError(
        f"The formula has too many terms: the limit is {limits.MOST_COLUMNS:,}. Use fewer columns, "
        "fewer interactions or lower degrees, or a scikit-learn pipeline with a penalty."
    )


def pieces(tree: Any) -> set[str]:
    """The names and calls in formulaic's syntax tree, checking each operator on the way."""
    below: dict[int, set[str]] = {}
    for node in _leaves_first(tree):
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
