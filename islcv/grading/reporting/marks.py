"""marks.csv: the marks that a person gives. It is theirs, so its other rows and columns stay."""

import csv
import difflib
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from islcv.grading.reporting.records import write_whole

COLUMNS = ("student", "question", "mark", "out_of", "comment")
PENALTY, BONUS = "penalty", "bonus"
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# What a spreadsheet rounds, strips of zeros, or takes for a date.
_FRAGILE = re.compile(r"\d{12,}|0\d+|\d+([eE./:,-]\d+)+")
_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


@dataclass(frozen=True)
class Mark:
    points: float | None
    comment: str


def as_text(value: str) -> str:
    """Keep a spreadsheet from taking a name for a formula."""
    return f"'{value}" if _FORMULA.match(value) else value


def csv_text(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@contextmanager
def open_marks(
    output: Path, students: Collection[str], points: Mapping[str, float]
) -> Iterator["MarksFile"]:
    """The folder's marks, read afresh, with nobody else writing them until the block ends."""
    with FileLock(output / ".marks.lock"):
        for file in sorted(output.glob("[Mm]arks*")):
            if file.name.lower() != "marks.csv" and file.suffix.lower() in _SHEETS:
                raise ValueError(
                    f"{file} would be ignored: only marks.csv is read. Save its marks as marks.csv "
                    "('CSV UTF-8'), and move it out of the folder."
                )
        yield MarksFile(output / "marks.csv", students, points)


class MarksFile:
    """The marks in a file, by student and question, however a spreadsheet has saved it."""

    def __init__(self, path: Path, students: Collection[str], points: Mapping[str, float]) -> None:
        total = sum(points.values())
        self._path, self._points = path, {PENALTY: total, BONUS: total, **points}
        self._adjustments = self._points.keys() - points.keys()
        self._students, self._questions = _Spellings(students), _Spellings(self._points)
        self.marks: dict[tuple[str, str], Mark] = {}
        self._places: dict[tuple[str, str], list[list[str]]] = defaultdict(list)
        self._text = self._read() if path.exists() else csv_text([COLUMNS])
        self._delimiter, self._title, self._header, rows = self._table()
        self._columns = [_column(name) for name in self._header]
        self._rows = [row for _, row in rows]
        for line, row in rows:
            try:
                self._take(row)
            except ValueError as error:
                raise ValueError(f"{path}, line {line}: {error}.") from None

    def get(self, student: str, question: str) -> Mark:
        return self.marks.get((student, question), Mark(None, ""))

    def add_rows(self, wanted: Iterable[tuple[str, str]]) -> None:
        """Append an empty row for each student and question that lacks one."""
        new = [self._new_row(*key) for key in wanted if key not in self.marks]
        if new or not self._path.exists():
            self._write(self._text.rstrip("\r\n") + "\r\n" + csv_text(new, self._delimiter))

    def save(self, question: str, marks: Mapping[str, Mark]) -> None:
        """Change these students' rows for one question."""
        if "comment" not in self._columns:
            self._header.append("comment")
            self._columns.append("comment")
        for student, mark in marks.items():
            number = "" if mark.points is None else f"{round(mark.points, 4):g}"
            for row in self._places[student, question] or [self._new_row(student, question)]:
                row += [""] * (len(self._columns) - len(row))
                # Where semicolons part the values, a spreadsheet takes 2.5 for the 2nd of May.
                local = number.replace(".", ",") if self._delimiter == ";" else number
                row[self._columns.index("mark")] = local
                row[self._columns.index("comment")] = as_text(mark.comment)
            self.marks[student, question] = mark
        self._write(self._title + csv_text([self._header, *self._rows], self._delimiter))

    def _new_row(self, student: str, question: str) -> list[str]:
        values = {"student": student, "question": question}
        values = {k: f"'{v}" if _FRAGILE.fullmatch(v) else as_text(v) for k, v in values.items()}
        values["out_of"] = f"{self._points[question]:g}"
        row = [values.get(column, "") for column in self._columns]
        self._rows.append(row)
        self._places[student, question].append(row)
        return row

    def _write(self, text: str) -> None:
        self._text = text
        write_whole(self._path, text, "utf-8-sig")

    def _read(self) -> str:
        try:
            return self._path.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise ValueError(f"{self._path} is not in UTF-8. Save it as 'CSV UTF-8'.") from None

    def _table(self) -> tuple[str, str, list[str], list[tuple[int, list[str]]]]:
        """Find the header, and with it the delimiter. Anything above it is a title."""
        lines = io.StringIO(self._text, newline="").readlines()
        for delimiter in ",;\t":
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
            header, title_lines = [], 0
            try:
                for row in reader:
                    if all([*map(_column, row)].count(needed) == 1 for needed in COLUMNS[:3]):
                        header, title = row, "".join(lines[:title_lines])
                        return delimiter, title, header, [(reader.line_num, r) for r in reader]
                    title_lines = reader.line_num
            except csv.Error:
                if header:  # left alone, a stray quote would swallow the marks below it
                    raise ValueError(
                        f"{self._path}, by line {reader.line_num}: a stray quotation mark."
                    ) from None
        raise ValueError(
            f"{self._path} has no header that names student, question and mark once each, with "
            "commas, semicolons or tabs between them. Restore it, and save as 'CSV UTF-8'."
        )

    def _take(self, row: list[str]) -> None:
        if len(row) > len(self._columns) and any(cell.strip() for cell in row):
            raise ValueError(
                f"there are {len(row)} values under {len(self._columns)} headings. Put quotes "
                f"round a value that holds {self._delimiter!r}, or write 1.5 for 1,5"
            )
        cells = dict(zip(self._columns, (cell.strip() for cell in row), strict=False))
        text, comment = cells.get("mark", ""), cells.get("comment", "")
        comment = comment[1:] if comment[:1] == "'" and _FORMULA.match(comment[1:]) else comment
        try:
            student = self._students.recognise(cells.get("student", ""), "student")
            question = self._questions.recognise(cells.get("question", ""), "question")
        except ValueError:
            if not (text or comment) or _key(text) == "mark":
                return  # an empty row, a repeated header, or a row with nothing to lose
            raise
        points = self._points_in(text, question, cells.get("out_of", "")) if text else None
        mark, earlier = Mark(points, comment), self.marks.get((student, question))
        if earlier not in (None, mark, Mark(None, "")) and (text or comment):
            raise ValueError(f"{student} has a second, different row for {question}. Delete one")
        if earlier is None or text or comment:
            self.marks[student, question] = mark
        self._places[student, question].append(row)

    def _points_in(self, text: str, question: str, stated_maximum: str) -> float:
        out_of, points = self._points[question], read_number(text)
        if stated_maximum and read_number(stated_maximum) != float(f"{out_of:g}"):
            raise ValueError(
                f"out_of is {stated_maximum!r}, but {question} is worth {out_of:g}. Correct it, "
                "and check the mark: write 1.5 for 1,5"
            )
        if question in self._adjustments:
            size = text.removeprefix("-" if question == PENALTY else "+")
            points = read_number(size.rstrip("% "))
            points = points * out_of / 100 if points and size.endswith("%") else points
        if points is None or not 0 <= points <= out_of:
            raise ValueError(f"the mark {text!r} is not a number from 0 to {out_of:g}")
        return points


def read_number(text: str) -> float | None:
    # No question is worth thousands, so a comma is a decimal comma.
    is_number = re.fullmatch(r"(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", text)
    return float(text.replace(",", ".")) if is_number else None


def _column(name: str) -> str:
    return _key(name).replace(" ", "_")


def _key(name: str) -> str:
    """A name without what spreadsheets change: case, padding, leading zeros and our apostrophe."""
    return " ".join(unicodedata.normalize("NFC", name).split()).lstrip("'0").casefold()


class _Spellings:
    """Finds the known name that a spreadsheet's cell stands for."""

    def __init__(self, known: Collection[str]) -> None:
        self._known, self._by_key = set(known), defaultdict(list)
        for name in known:
            self._by_key[_key(name)].append(name)

    def recognise(self, name: str, kind: str) -> str:
        exact = [each for each in (name, name.removeprefix("'")) if each in self._known]
        matches = exact[:1] or (self._by_key[_key(name)] if name else [])
        if len(matches) == 1:
            return matches[0]
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", name):
            raise ValueError(
                f"a spreadsheet has rounded a {kind}'s number to {name}. Type it again as in "
                "records/, after an apostrophe"
            )
        nearest = matches or difflib.get_close_matches(name, self._known, 1)
        advice = (
            f"Did you mean {nearest[0]!r}? Correct it" if nearest else "Spell it as in grades.csv"
        )
        raise ValueError(f"there is no {kind} {name!r}. {advice}")
