"""Find, without running it, where a notebook breaks an assignment's two rules.

The data must stay the grader's, and a question that is "from scratch" must not be handed to a
library. The student's check and the grader both ask here, so the student hears it first.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import islcv
from islcv.grading.source import syntax
from islcv.grading.source.notebooks import Cell

_SEED = "assignment_seed"
_GENERATORS = ("default_rng", "RandomState")
_SAYS_SO = re.compile(r"(?i)\bfrom[\s-]scratch\b")
_SOLUTIONS = re.compile(r"islcv\.exercises\b")
_READY_MADE = re.compile(
    r"islcv\b(?!\.(seeds|plots|load|datasets|check_table|fit|glm|polynomials|grading)\b)"
    r"|sklearn\.model_selection\.|scipy\.stats\.(bootstrap|permutation_test)\b"
)


def replaced_data(code: dict[int, str], given: set[int]) -> dict[int, str]:
    """The student's cells that replace what the `given` ones drew from the seed, and what it is.

    Such a cell does no harm on the student's own seed, and fails right answers on the grader's.
    """
    seeded, found = {_SEED}, {}
    for number, text in code.items():
        for statement in syntax.statements(text).values():
            names = syntax.targets(statement)
            if _SEED in names:
                found[number] = _SEED
            elif not isinstance(statement, ast.Assign):
                continue
            elif seeded & syntax.names_read(statement.value):
                seeded |= names if number in given else set()
            else:
                if number not in given and names & seeded and not _is_generator(statement.value):
                    found[number] = min(names & seeded)
                seeded -= names
    return found


def _is_generator(value: ast.expr) -> bool:
    return isinstance(value, ast.Call) and ast.unparse(value.func).endswith(_GENERATORS)


def from_scratch(cells: Sequence[Cell]) -> set[int]:
    """The answer cells that the title, their own section's text or a tag calls "from scratch"."""
    title = next((heading for cell in cells for heading in cell.headings), "")
    found, in_section = set(), False
    for number, cell in enumerate(cells):
        if not cell.is_code and not cell.is_answer:
            in_section = bool(_SAYS_SO.search(cell.text)) or (in_section and not cell.headings)
        elif cell.is_answer and (in_section or _SAYS_SO.search(" ".join([title, *cell.tags]))):
            found.add(number)
    return found


def borrowed(answer: str, notebook: Sequence[str], *, scratch: bool) -> list[str]:
    """The ready-made methods that an answer uses, itself or through names that `notebook` sets.

    An exercise's solution always counts. The others count where the question is from scratch.
    """
    forbidden = _READY_MADE if scratch else _SOLUTIONS
    aliases = {name: to for text in [*notebook, answer] for name, to in _aliases(text).items()}
    if not any(map(_may_lead_to_one, aliases.values())):
        return []
    found = {
        ".".join([aliases[first], *rest])
        for statement in _needed(answer, notebook)
        for first, *rest in _dotted_names(statement)
        if first in aliases
    }
    return sorted(name for name in found if forbidden.match(name))


def _may_lead_to_one(imported: str) -> bool:
    return imported in ("sklearn", "scipy", "scipy.stats") or bool(
        _READY_MADE.match(f"{imported}.")
    )


@lru_cache(maxsize=256)
def _aliases(code: str) -> dict[str, str]:
    aliases: dict[str, str] = {}
    for node in syntax.nodes(code) if "import" in code else ():
        aliases |= syntax.imported_names(node)
        if aliases.pop("*", "") == "islcv.*":
            aliases |= {name: f"islcv.{name}" for name in islcv.__all__}
    return aliases


def _needed(answer: str, notebook: Sequence[str]) -> list[ast.stmt]:
    """An answer's statements, and those elsewhere that set the names that they read."""
    needed = list(syntax.statements(answer).values())
    others = [
        (statement, syntax.targets(statement))
        for text in notebook
        for statement in syntax.statements(text).values()
    ]
    settled = syntax.names_set(answer)
    for statement in needed:  # which grows
        wanted = syntax.names_read(statement) - _locals(statement) - settled
        settled |= wanted
        needed += [other for other, names in others if names & wanted]
    return needed


def _locals(statement: ast.stmt) -> set[str]:
    if not isinstance(statement, ast.FunctionDef):
        return set()
    arguments = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    return arguments.union(*map(syntax.targets, statement.body))


def _dotted_names(node: ast.AST) -> Iterator[list[str]]:
    if isinstance(node, ast.Name | ast.Attribute):
        parts = ast.unparse(node).split(".")
        if all(map(str.isidentifier, parts)):
            yield parts
            return
    for child in ast.iter_child_nodes(node):
        yield from _dotted_names(child)
