"""Read a formula into a response and terms."""

import ast
import itertools
import math
import re
from functools import lru_cache
from typing import NamedTuple

from islcv.core import limits
from islcv.core.formulas import operators
from islcv.core.formulas.expressions import (
    Expression,
    alias,
    dotted,
)
from islcv.core.formulas.factors import Factor, as_labels, factors_of
from islcv.core.tables.columns import is_numeric
from islcv.core.tables.table import Table, refuse_nameless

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
    labels = as_labels(node)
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
