"""The files that an assignment needs: those beside the notebook that it names.

Taking the whole folder would hand students whatever else lies there, such as solutions.
"""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from islcv.grading.source import syntax
from islcv.grading.source.assignment import Assignment, Role

_FILE_NAME = re.compile(r"[\w./-]+\.\w+")
# A plain word is taken for a file or folder only where code uses it as one. Otherwise a column
# called "answers", or "(graded)" in the prose, would hand out the folder of that name.
_QUOTED_PATH = re.compile(r"""(?<=["'`(])[^"'`()\n{}]{0,200}[./][^"'`()\n{}]{0,200}(?=["'`)])""")
_QUOTED_NAME = re.compile(r"""["'/\\]([^"'/\\\n]+)(?=["'])""")  # a string, or a path's last part
_BEFORE_A_FIELD = re.compile(r"""f["']([^"'\n{]+/)[^"'\n{]*\{""")
_USED_AS_PATH = re.compile(
    r"""(?:(?:Path|join|dir|walk|open|read_\w+|load\w*)\(|/ *|^\w+ *= *)["']([\w -]+)["']""",
    re.MULTILINE,
)
_WRITTEN = re.compile(
    r"""%%(?:write)?file +(\S+)|\.(?:to_|save)\w*\(\s*["'](.+?)["']"""
    r"""|open\(["']([^"']+)["'], *(?:mode=)?["']w"""
)


def named_files(folder: Path, texts: Iterable[str], never: Iterable[Path] = ()) -> set[Path]:
    """The files in `folder` that the texts name or import, and those that their modules name."""
    private = [path.resolve() for path in never if not folder.is_relative_to(path.resolve())]
    found: set[Path] = set()
    waiting = list(texts)
    while waiting:
        for file in {
            file for name in _names(waiting.pop()) for file in _files(folder, name)
        } - found:
            if not any(file.resolve().is_relative_to(path) for path in private):
                found.add(file)
                waiting += _modules([file])
    return found


def public_files(assignment: Assignment, never: Iterable[Path] = ()) -> set[Path]:
    """What students get: the files named in their copy, and the data that the solution reads.

    A folder or pattern does not bring along a file that only hidden tests call by its name.
    """
    files = _in_reach(assignment, never)
    seen = [*(part.released for part in assignment.parts), *_solution_code(assignment)]
    hidden = [part.withheld for part in assignment.parts if part.role is Role.TEST]
    hidden += _modules(test_files(assignment, never) - files)
    secret = {name for text in hidden for name in _QUOTED_NAME.findall(text)}
    public = {name for text in [*seen, *_modules(files)] for name in _mentions(text)}
    return {
        file
        for file in files
        if file.suffix == ".py"
        or {file.name, file.stem} & public
        or not {file.name, file.stem} & secret
    }


def all_files(assignment: Assignment, never: Iterable[Path] = ()) -> set[Path]:
    """What the run that gives the marks has beside it."""
    return _in_reach(assignment, never) | test_files(assignment, never)


def _in_reach(assignment: Assignment, never: Iterable[Path]) -> set[Path]:
    folder, never = assignment.path.parent, [*never, *_solution_outputs(assignment)]
    read = named_files(folder, _solution_code(assignment), never)
    given = named_files(folder, [part.released for part in assignment.parts], never)
    return given | {file for file in read if file.suffix != ".py"}


def _solution_code(assignment: Assignment) -> list[str]:
    return [text for each in _solutions(assignment) for text in syntax.statements(each)]


def _modules(files: Iterable[Path]) -> list[str]:
    modules = (file for file in files if file.suffix == ".py")
    return [file.read_text(encoding="utf-8", errors="replace") for file in modules]


def _mentions(text: str) -> list[str]:
    return [*_QUOTED_NAME.findall(text), *(Path(name).name for name in _FILE_NAME.findall(text))]


def test_files(assignment: Assignment, never: Iterable[Path] = ()) -> set[Path]:
    """What the tests need, hidden ones included."""
    tests = [part.cell.text for part in assignment.parts if part.role is Role.TEST]
    return named_files(assignment.path.parent, tests, [*never, *_solution_outputs(assignment)])


def copy_files(files: Iterable[Path], folder: Path, destination: Path) -> None:
    for file in files:
        copy = destination / file.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _solutions(assignment: Assignment) -> list[str]:
    return [p.cell.text for p in assignment.parts if p.role is Role.ANSWER and p.cell.is_code]


def _solution_outputs(assignment: Assignment) -> list[Path]:
    """What the solution leaves beside the source when its author runs it. These are answers."""
    names = _WRITTEN.findall("\n".join(_solutions(assignment)))
    return [assignment.path.parent / "".join(groups) for groups in names]


def _names(text: str) -> set[str]:
    packages = [module.partition(".")[0] for module in syntax.imports(text)]
    modules = [name for package in packages for name in (f"{package}.py", f"{package}/**/*.py")]
    patterns = (_FILE_NAME, _QUOTED_PATH, _BEFORE_A_FIELD, _USED_AS_PATH)
    return {*modules, *(name for pattern in patterns for name in pattern.findall(text))}


def _files(folder: Path, name: str) -> list[Path]:
    path = Path(name)
    if path.anchor or ".." in path.parts or not re.search(r"\w", name):
        return []
    try:
        matches = list(folder.glob(name)) if re.search(r"\*\.\w+$", name) else [folder / path]
        files = [file for match in matches for file in (match, *match.rglob("*")) if file.is_file()]
    except (OSError, ValueError):  # most quoted text is no file name, and some cannot be one
        return []
    return [
        file
        for file in files
        if ".ipynb" not in file.name.lower()
        and not any(
            part.startswith((".", "__pycache__")) for part in file.relative_to(folder).parts
        )
    ]
