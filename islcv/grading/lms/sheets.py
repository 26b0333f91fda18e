"""Read the sheet that a learning management system exports, and write it back."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from islcv.grading.submissions.names import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE

Table = list[list[str]]

_LARGEST_MB = 50
_NUMBER = r"\d[\d.,]*"
_LOGINS = ("SIS User ID", "SIS Login ID", "Student ID", "Username", "OrgDefinedId", "ID number")


@dataclass(frozen=True)
class Person:
    """A student's row. `id` is what the system knows them by, and `name` may be empty."""

    row: int
    name: str
    id: str
    logins: tuple[str, ...]
    status: str = ""


@dataclass(frozen=True)
class Column:
    """A column of marks. `maximum` is as the sheet writes it, and empty if it takes no points."""

    position: int
    title: str
    header: str
    maximum: str


@dataclass(frozen=True)
class Sheet:
    system: str
    people: list[Person]
    column: Column
    table: Table = field(repr=False)
    delimiter: str
    encoding: str

    @property
    def maximum(self) -> float:
        return _number(self.column.maximum)

    def mark(self, person: Person) -> str:
        return self.table[person.row][self.column.position].strip()

    def written(self, score: float) -> str:
        """A score to two decimals, with the sheet's own decimal mark."""
        text = f"{score:.2f}".rstrip("0").rstrip(".")
        return text.replace(".", ",") if re.search(r",\d\d?$", self.column.maximum) else text

    def filled(self, marks: dict[int, str]) -> str:
        """The sheet with these rows' marks in, and every other cell as it was."""
        table = [list(row) for row in self.table]
        for row, mark in marks.items():
            table[row][self.column.position] = mark
        text = io.StringIO()
        # Blackboard's manual asks for quotes round every value.
        quoting: Any = csv.QUOTE_ALL if self.system == BLACKBOARD else csv.QUOTE_MINIMAL
        csv.writer(text, delimiter=self.delimiter, quoting=quoting).writerows(table)
        return text.getvalue()


def read_sheet(path: Path, wanted: str | None, titles: Sequence[str]) -> Sheet:
    """Read an export. The column is the one `wanted`, the only one, or one of the `titles`."""
    text, encoding = _text(path)
    header = text.partition("\n")[0]
    delimiter = max(",;\t", key=lambda each: len(next(csv.reader([header], delimiter=each), [])))
    try:
        table = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    except csv.Error as error:
        raise ValueError(f"{path} cannot be read as CSV: {error}. Export it again.") from None
    for row in filter(any, table):
        row += [""] * (len(table[0]) - len(row))
    for system, reader in _READERS.items():
        if table and len(table[0]) > 1 and (found := reader(table)):
            people, columns = found
            column = _choose(columns, None if system == MOODLE else wanted, titles, path)
            return Sheet(system, people, column, table, delimiter, encoding)
    raise ValueError(
        f"{path} is not a sheet that islcv knows. Export the gradebook from Canvas, Blackboard or "
        "Brightspace, or the assignment's grading worksheet from Moodle, and give it unchanged."
    )


def plain(text: str) -> str:
    """Text without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).casefold()


def _text(path: Path) -> tuple[str, str]:
    if path.stat().st_size > _LARGEST_MB << 20:
        raise ValueError(f"{path} is larger than {_LARGEST_MB} MB, so it is no gradebook.")
    content = path.read_bytes()
    marks = {
        codecs.BOM_UTF8: "utf-8-sig",
        codecs.BOM_UTF16_LE: "utf-16",
        codecs.BOM_UTF16_BE: "utf-16",
    }
    encoding = next((name for mark, name in marks.items() if content.startswith(mark)), "utf-8")
    try:
        return content.decode(encoding), encoding
    except UnicodeDecodeError:
        raise ValueError(
            f"{path} is not text in UTF-8 or UTF-16. Export it as CSV, and give it unchanged."
        ) from None


def _number(text: str) -> float:
    whole, decimals = re.fullmatch(r"(.*?)(?:[.,](\d\d?))?", text).groups("0")  # type: ignore[union-attr]
    return float(f"{re.sub('[.,]', '', whole) or 0}.{decimals}")


def _choose(columns: list[Column], wanted: str | None, titles: Sequence[str], path: Path) -> Column:
    if wanted:
        found = [each for each in columns if wanted in (each.title, each.header)]
        found = found or [each for each in columns if plain(each.title) == plain(wanted)]
    else:
        found = [each for each in columns if each.maximum]
        if len(found) > 1:
            found = [each for each in found if plain(each.title) in map(plain, titles)]
    if len(found) != 1:
        choices = ", ".join(repr(each.header) for each in columns if each.maximum)
        raise ValueError(
            f"Say with --column which column of {path} takes the marks: {choices}."
            if choices
            else f"{path} has no column that takes points. Create the assignment, and export again."
        )
    if not found[0].maximum or not _number(found[0].maximum):
        raise ValueError(
            f"The column {found[0].title!r} of {path} takes no points. Set it to be graded in "
            "points, with a maximum above 0, and export again."
        )
    return found[0]


def _person(table: Table, row: int, name: str, id: str, status: str = "") -> Person:
    cells = dict(zip(table[0], table[row], strict=False))
    logins = [cells[column].lstrip("#") for column in _LOGINS if cells.get(column)]
    addresses = [cell for cell in table[row] if re.fullmatch(r"\S+@\S+", cell)]
    logins += [part for address in addresses for part in (address, address.partition("@")[0])]
    return Person(row, name.strip(), id.strip(), tuple(logins), status)


def _students(table: Table) -> list[tuple[int, list[str]]]:
    return [(number, row) for number, row in enumerate(table) if number and any(row)]


def _canvas(table: Table) -> tuple[list[Person], list[Column]] | None:
    header = table[0]
    if header[0] not in ("Student", "LastName") or "ID" not in header[1:3]:
        return None
    at = header.index("ID")
    points = next((row for row in table if row and "Points Possible" in row[0]), [""] * len(header))
    columns = [
        Column(n, match[1], name, points[n] if re.fullmatch(_NUMBER, points[n]) else "")
        for n, name in enumerate(header)
        if (match := re.fullmatch(r"(.*) \(\d+\)", name, re.DOTALL))
    ]
    rows = [(n, row) for n, row in _students(table) if row[at].strip().isdigit()]
    return [_person(table, n, ", ".join(row[:at]), row[at]) for n, row in rows], columns


def _blackboard(table: Table) -> tuple[list[Person], list[Column]] | None:
    """Its headings are translated, but the user name is always third, after the two names."""
    pattern = rf"(.*?) \[[^\]:]+: ?(up to )?({_NUMBER}) ?([^\]]*)\] ?\|\d+"
    not_points = ("Text", "Letter", "Percentage", "Complete/Incomplete")
    columns = [
        Column(n, match[1], name, "" if match[2] or match[4] in not_points else match[3])
        for n, name in enumerate(table[0])
        if (match := re.fullmatch(pattern, name))
    ]
    if not columns:
        return None
    at = table[0].index("Username") if "Username" in table[0] else 2
    return [_person(table, n, ", ".join(row[:2]), row[at]) for n, row in _students(table)], columns


def _brightspace(table: Table) -> tuple[list[Person], list[Column]] | None:
    header = table[0]
    if "End-of-Line Indicator" not in header:
        return None
    columns = [
        Column(n, match[1], name, match[2] or "")
        for n, name in enumerate(header)
        if (match := re.match(rf"(.*) Points Grade(?: <Numeric MaxPoints:({_NUMBER}))?", name))
    ]
    names = [header.index(name) for name in ("First Name", "Last Name") if name in header]
    people = [
        _person(table, n, " ".join(row[i] for i in names), row[0].lstrip("#"))
        for n, row in _students(table)
    ]
    return people, columns


def _moodle(table: Table) -> tuple[list[Person], list[Column]] | None:
    """Its headings are translated, but the grade always stands just before its maximum."""
    header, rows = table[0], _students(table)
    if not rows or not all(re.fullmatch(r"\D+\d+", row[0]) for _, row in rows):
        return None
    maxima = [
        n
        for n in range(2, len(header))
        if len({row[n] for _, row in rows}) == 1
        and (
            header[n].casefold() == "maximum grade" or re.fullmatch(r"\d+[.,]\d\d+", rows[0][1][n])
        )
    ]
    if not maxima:
        return ([], []) if "Scale" in header else None
    at = maxima[-1] - 1
    people = [
        _person(table, n, row[1], re.sub(r"\D", "", row[0]), _moodle_status(header, row[:at]))
        for n, row in rows
    ]
    return people, [Column(at, header[at], header[at], rows[0][1][at + 1])]


def _moodle_status(header: list[str], row: list[str]) -> str:
    """The status, where it gives a length of time: 'Submitted for grading - 2 hours late'."""
    cells = [row[header.index("Status")]] if "Status" in header[: len(row)] else row[2:]
    return next((cell for cell in cells if re.search(r" - .*\d+ \w", cell)), "")


_READERS: dict[str, Callable[[Table], tuple[list[Person], list[Column]] | None]] = {
    CANVAS: _canvas,
    BRIGHTSPACE: _brightspace,
    BLACKBOARD: _blackboard,
    MOODLE: _moodle,
}
