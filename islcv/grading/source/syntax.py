"""Read a cell's code without running it."""

import ast
from collections.abc import Iterator

from IPython.core.inputtransformer2 import TransformerManager


def statements(code: str) -> dict[str, ast.stmt]:
    """A cell's top-level statements, by their text without comments or layout.

    IPython's magics are allowed. Code that cannot be parsed has none.
    """
    try:
        tree = ast.parse(TransformerManager().transform_cell(code))
        return {ast.unparse(statement): statement for statement in tree.body}
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}


def nodes(code: str) -> Iterator[ast.AST]:
    return (node for statement in statements(code).values() for node in ast.walk(statement))


def imports(code: str) -> Iterator[str]:
    """The modules that a cell imports."""
    for node in nodes(code):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


def additions(original: str, edited: str) -> list[str]:
    """The statements added to a cell, less those that set anything that the original sets."""
    given = statements(original)
    taken = {target for statement in given.values() for target in _targets(statement)}
    return [
        text
        for text, statement in statements(edited).items()
        if text not in given and not taken & _targets(statement)
    ]


def scaffolding(blank: str) -> str:
    """What an unanswered cell does before it raises, less the functions left unwritten."""
    kept = []
    for text, statement in statements(blank).items():
        if isinstance(statement, ast.Raise):
            break
        if "NotImplementedError" not in text:
            kept.append(text)
    return "\n".join(kept)


def _targets(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    places = statement.targets if isinstance(statement, ast.Assign) else [statement]
    return {
        ast.unparse(node)
        for place in places
        for node in ast.walk(place)
        if isinstance(getattr(node, "ctx", None), ast.Store)
    }
