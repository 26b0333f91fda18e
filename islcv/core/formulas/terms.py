"""Read a formula into a response and terms."""

import ast
import itertools
import math
import re
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from islcv.core import limits
from islcv.core.formulas import operators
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
from islcv.core.tables.columns import is_numeric
from islcv.core.tables.table import Table, refuse_nameless, spelt

MOST_DEGREE = 500
RESPELT = re.compile(
    r"""Q\(["'](.+?)["']\) | `([^`]+)`  # quoted names
    | "[^"]*" | '[^']*'  # text, which stays as it is
    | \^ | \bas\.(?=(?:factor|numeric)\() | \.astype\(["']?float(?:64)?["']?\)""",
    re.VERBOSE,
)
BARE = re.compile(
    r""""[^"]*" | '[^']*'  # text
    | (?<![\w.]) [^\W\d][\w.]* (?=\.\w+\()  # a name before a method
    | (?<![\w.]) [^\W\d][\w.]*+ (?!\s*(\(|=[^=]))  # one that is neither called nor given a value
    """,
    re.VERBOSE,
)
DOT = re.compile(r"(?<![\w.)])\.(?![\w.])")


class Factor(NamedTuple):
    """An expression's power, its orthogonal polynomial of some degree, or its labels."""

    expression: Expression
    kind: Literal["plain", "orthogonal", "labels"] = "plain"
    degree: int = 1

    def __str__(self) -> str:
        return self.expression.text + (f"**{self.degree}" if self.degree > 1 else "")


Term = frozenset[Factor]  # a product of factors; the empty product is the intercept


class Formula(NamedTuple):
    """A parsed formula, with its terms in order of size."""

    response: Expression
    terms: tuple[Term, ...]
    columns: frozenset[str]
    # Whether the span of the design's columns is the same whichever rows train. Shortcuts need it.
    fixed_span: bool
    written: tuple[tuple[str, ...], ...]  # each term's pieces as they were typed, for coefficients
    predicts_labels: bool = False  # whether the response is written as C(y) or factor(y)


def parse(text: str, table: Table) -> Formula:
    """Read a formula, and check that the table has every column that it names."""
    try:
        return _parse(text, table)
    except RecursionError:
        raise ValueError(
            "The formula has too long a calculation inside one term. Make the column first, as in "
            "data.assign(total=data[names].sum(axis=1))."
        ) from None


def _parse(text: str, table: Table) -> Formula:
    code = RESPELT.sub(_standard_spelling, text)
    code = BARE.sub(lambda found: alias(found[0]) if found[0] in table.names else found[0], code)
    left, tilde, right = code.partition("~")
    if not (left.strip() and tilde and right.strip()):
        raise ValueError(f"{text!r} is not a formula. Write 'response ~ predictor + predictor'.")
    if "%in%" in code:
        raise ValueError("A formula cannot use %in%. Write a:b, or I(x.isin([1, 2])) for a test.")
    response, predicts_labels = _response(left, text)
    for column in response.columns:
        table.series(column)
    others = tuple(table.others(response.columns)) if DOT.search(right) else ()
    formula = _formula(response, right, others, text)
    for column in sorted(formula.columns.difference(table.names)):
        table.series(column)
    if others:
        used = {name for term in formula.terms for f in term for name in f.expression.columns}
        refuse_nameless(used - formula.columns)
    if Term() not in formula.terms and any(_is_all_dummies(t, table) for t in formula.terms):
        with_one = _formula(response, f"{right} + 1", others, text)  # They add up to an intercept.
        formula = with_one._replace(written=formula.written)
    for expression in {response, *(f.expression for term in formula.terms for f in term)}:
        if expression.leading or "=" in code or "isin" in code:
            expression.require_labels(table)
    return formula._replace(predicts_labels=predicts_labels)


def _is_all_dummies(term: Term, table: Table) -> bool:
    if len(term) != 1:
        return False
    ((expression, kind, _),) = term
    is_column = kind == "plain" and dotted(expression.node) and expression.columns
    return kind == "labels" or bool(is_column and not is_numeric(table.series(*expression.columns)))


def _standard_spelling(found: re.Match[str]) -> str:
    """Put quoted names and R's spellings in a form that Python's parser reads as they are meant.

    R's ``^`` is a power; Python would compute an exclusive or, with another precedence.
    """
    if name := found[1] or found[2]:
        return alias(name)
    if found[0][0] in "\"'":
        return found[0]
    return "**" if found[0] == "^" else ""  # as.factor is factor, and all numbers are floats.


def _unreadable(text: str, error: Exception) -> ValueError:
    cause = str(error.args[0]).splitlines()[0]
    return ValueError(
        f"The formula {text!r} cannot be read ({cause}). Put a name with spaces or symbols in "
        "backticks, as in `engine size`, and arithmetic inside I(), as in I(weight / 1000)."
    )


@lru_cache(maxsize=1024)
def _response(code: str, text: str) -> tuple[Expression, bool]:
    try:
        node = ast.parse(code.strip(), mode="eval").body
    except SyntaxError as error:
        raise _unreadable(text, error) from None
    labels = _as_labels(node)
    response = labels or Expression.of(node)
    if isinstance(node, ast.BinOp) and len(response.columns) > 1:
        raise ValueError(f"A formula has one response. For arithmetic, write I({response.text}).")
    if response.learns:
        raise ValueError(
            f"The response {response.text} depends on which rows train, so each fold's error "
            "would be in other units. Use the column as it is, or transform it beforehand."
        )
    return response, labels is not None


@lru_cache(maxsize=1024)
def _formula(response: Expression, right: str, others: tuple[str, ...], text: str) -> Formula:
    import formulaic  # not a submodule: see functions._transform

    kind = formulaic.parser.DefaultFormulaParser
    parser = kind(feature_flags=kind.FeatureFlags.NONE)
    try:
        tokens = parser.get_tokens_from_formula(right, context={})
        tree = parser.get_ast_from_tokens(tokens, context={})
        mentioned = [factors_of(piece)[0].expression for piece in operators.pieces(tree)]
        expanded = operators.expand(tree, [alias(name) for name in others])
        products = [[factors_of(piece) for piece in product] for product in expanded]
    except (formulaic.errors.FormulaicError, SyntaxError) as error:
        raise _unreadable(text, error) from None
    if sum(math.prod(map(len, product)) for product in products) > limits.MOST_COLUMNS:
        raise operators.too_many_terms()
    crossed = [term for product in products for term in itertools.product(*product)]
    for twice in (factor for term in crossed for factor in term if term.count(factor) > 1):
        name = twice.expression.text
        raise ValueError(f"{text!r} crosses {name} with itself. For powers, use poly({name}, 3).")
    terms = [Term(term) for term in crossed]
    if not terms:
        raise ValueError(f"{text!r} has nothing to fit. For the mean alone, write '... ~ 1'.")
    expressions = {factor.expression for term in terms for factor in term}
    if response.columns <= {name for used in expressions for name in used.columns}:
        raise ValueError(
            f"In {text!r} the response is also among the predictors, so the model could read off "
            f"the answer. Remove {response.text} from the right of the ~."
        )
    terms, fixed_span = _orthogonalise(terms)
    return Formula(
        response,
        tuple(sorted(dict.fromkeys(terms), key=len)),
        frozenset(name for expression in mentioned for name in expression.columns),
        fixed_span and not any(expression.learns for expression in expressions),
        tuple(map(tuple, expanded)),
    )


@lru_cache(maxsize=4096)
def factors_of(code: str) -> tuple[Factor, ...]:
    """What one piece of a formula stands for: ``poly(x, 3)`` is three factors, ``x`` is one."""
    if code.replace(".", "_").isidentifier():  # It may be a keyword of Python's, such as class.
        code = alias(code)
    node = ast.parse(code, mode="eval").body
    if labels := _as_labels(node):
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


def _as_labels(node: ast.expr) -> Expression | None:
    """The ``x`` of ``C(x)`` or ``factor(x)``, with any levels that the call puts first."""
    if not (isinstance(node, ast.Call) and node.args):
        return None
    function, (first, *rest) = callee(node)
    named = {keyword.arg: keyword.value for keyword in node.keywords}
    if function not in {"C", "factor", "ordered", "relevel"} or "labels" in named:
        return None
    inner = _as_labels(first) or Expression.of(first)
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


def _orthogonalise(terms: list[Term]) -> tuple[list[Term], bool]:
    """Swap raw powers for orthogonal polynomials wherever the two predict the same.

    They do if every power comes with all lower ones, down to the intercept. Raw powers lose their
    digits to rounding, and orthogonal polynomials do not. The same condition frees ``poly`` and
    ``scale`` from the rows that they were learned on, which is the second value returned.
    """
    fixed_span = True
    factors = {factor for term in terms for factor in term if factor.kind != "labels"}
    for base in {f.expression for f in factors if f.kind == "orthogonal" or f.degree > 1}:
        powers = {f for f in factors if f.expression == base}
        shapes = {(term - powers, sum(f.degree for f in term & powers)) for term in terms}
        complete = all((rest, degree - 1) in shapes for rest, degree in shapes if degree)
        if complete and all(len(term & powers) < 2 for term in terms):
            swap = {power: power._replace(kind="orthogonal") for power in powers}
            terms = [Term(swap.get(factor, factor) for factor in term) for term in terms]
        elif any(power.kind == "orthogonal" for power in powers):
            fixed_span = False
    return terms, fixed_span
