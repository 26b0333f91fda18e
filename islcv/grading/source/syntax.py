"""Read a cell's code without running it."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager


@lru_cache(maxsize=256)  # the given cells are asked about again for every student
def statements(code: str) -> dict[str, ast.stmt]:
    """A cell's top-level statements, by their text without comments or layout.

    IPython's magics are allowed. Code that cannot be parsed has none.
    """
    try:
        return {ast.unparse(statement): statement for statement in _parse(code).body}
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}


def _parse(code: str) -> ast.Module:
    try:
        return ast.parse(code)
    except SyntaxError:
        body = re.sub(r"\A\s*%%(time|capture)\b.*", "", code)  # these run the rest as it stands
        return ast.parse(TransformerManager().transform_cell(body))


def nodes(code: str) -> Iterator[ast.AST]:
    return (node for statement in statements(code).values() for node in ast.walk(statement))


def imports(code: str) -> Iterator[str]:
    """The modules that a cell imports."""
    for node in nodes(code):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


def imported_names(node: ast.AST) -> dict[str, str]:
    """What an import binds, and to what: `import numpy as np` gives {"np": "numpy"}."""
    if isinstance(node, ast.ImportFrom):
        return {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
    if isinstance(node, ast.Import):
        tops = {alias: alias.name.partition(".")[0] for alias in node.names}
        return {a.asname or top: a.name if a.asname else top for a, top in tops.items()}
    return {}


def targets(statement: ast.stmt) -> set[str]:
    """The names, items and attributes that a statement sets, other than by importing."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    places = statement.targets if isinstance(statement, ast.Assign) else [statement]
    return {
        ast.unparse(node)
        for place in places
        for node in ast.walk(place)
        if isinstance(getattr(node, "ctx", None), ast.Store)
    }


def names_set(code: str) -> set[str]:
    return {name for statement in statements(code).values() for name in targets(statement)}


def names_read(node: ast.AST) -> set[str]:
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def additions(original: str, edited: str, *, only_definitions: bool) -> list[str]:
    """The statements added to a cell, less those that set anything that the original sets."""
    given = statements(original)
    taken = {name for each in given.values() for name in (*targets(each), *imported_names(each))}
    return [
        text
        for text, statement in statements(edited).items()
        if text not in given
        and not taken & targets(statement)
        and (_is_definition(statement) or not only_definitions)
    ]


def _is_definition(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return all(name.isidentifier() for name in targets(statement))
    return isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def scaffolding(blank: str) -> str:
    """What an unanswered cell does before it raises, less the functions left unwritten."""
    kept = []
    for text, statement in statements(blank).items():
        if isinstance(statement, ast.Raise):
            break
        if "NotImplementedError" not in text:
            kept.append(text)
    return "\n".join(kept)


def has_stub(code: str) -> bool:
    """Whether `raise NotImplementedError()` still stands in a cell, with no `return` before it."""
    bodies = [list(statements(code).values())]
    bodies += [body for node in nodes(code) if isinstance(body := getattr(node, "body", 0), list)]
    for body in bodies:
        last = next((each for each in body if isinstance(each, ast.Return | ast.Raise)), None)
        if isinstance(last, ast.Raise) and ast.unparse(last) == "raise NotImplementedError()":
            return True
    return False


def functions(code: str) -> dict[str, bool]:
    """A cell's functions, and whether each gives back a value."""
    return {
        statement.name: any(_gives_value(node) for node in ast.walk(statement))
        for statement in statements(code).values()
        if isinstance(statement, ast.FunctionDef)
    }


def _gives_value(node: ast.AST) -> bool:
    if not isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) or node.value is None:
        return False
    return not ast.unparse(node.value).startswith(("print(", "display("))
