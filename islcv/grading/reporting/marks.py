"""marks.csv: the marks that a person gives. It is theirs, so rows are only ever added to it."""

import csv
import difflib
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from islcv.grading.reporting.records import write_whole

COLUMNS = ("student", "question", "mark", "out_of", "comment")


@dataclass(frozen=True)
class Mark:
    points: float | None
    comment: str


def as_text(value: str) -> str:
    """Keep a spreadsheet from taking a name for a formula."""
    return f"'{value}" if re.match(r"\s*[=+\-@]|[\t\r]", value) else value


def csv_text(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(as_text, row) for row in rows)
    return text.getvalue()


class MarksFile:
    """The marks in a file, by student and question, however a spreadsheet has saved it."""

    def __init__(self, path: Path, students: Collection[str], points: Mapping[str, float]) -> None:
        self._path, self._students, self._points = path, students, points
        self.marks: dict[tuple[str, str], Mark] = {}
        self._text = self._read() if path.exists() else csv_text([COLUMNS])
        self._delimiter, self._columns, rows = self._table()
        for line, row in rows:
            try:
                self._take(row)
            except ValueError as error:
                raise ValueError(f"{path}, line {line}: {error}.") from None

    def get(self, student: str, question: str) -> Mark:
        return self.marks.get((student, question), Mark(None, ""))

    def add_rows(self, wanted: Iterable[tuple[str, str]]) -> None:
        """Append an empty row for each student and question that lacks one."""
        new = [
            {"student": student, "question": question, "out_of": f"{self._points[question]:g}"}
            for student, question in wanted
            if (student, question) not in self.marks
        ]
        if new or not self._path.exists():
            rows = [[row.get(column, "") for column in self._columns] for row in new]
            text = self._text.rstrip("\r\n") + "\r\n" + csv_text(rows, self._delimiter)
            write_whole(self._path, text, "utf-8-sig")

    def _read(self) -> str:
        try:
            return self._path.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError:
            raise ValueError(f"{self._path} is not in UTF-8. Save it as 'CSV UTF-8'.") from None

    def _table(self) -> tuple[str, list[str], list[tuple[int, list[str]]]]:
        """Find the header, and with it the delimiter. Anything above it is a title."""
        for delimiter in ",;\t":
            text = io.StringIO(self._text, newline="")
            reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
            columns: list[str] = []
            try:
                for row in reader:
                    names = [_key(name).replace(" ", "_") for name in row]
                    if all(names.count(needed) == 1 for needed in COLUMNS[:3]):
                        columns = names
                        return delimiter, columns, [(reader.line_num, row) for row in reader]
            except csv.Error:
                if columns:  # left alone, a stray quote would swallow the marks below it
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
        try:
            student = _recognise(cells.get("student", ""), self._students, "student")
            question = _recognise(cells.get("question", ""), self._points, "question")
        except ValueError:
            if not (text or comment) or _key(text) == "mark":
                return  # an empty row, a repeated header, or a row with nothing to lose
            raise
        out_of = self._points[question]
        if text and cells.get("out_of") and _number(cells["out_of"]) != float(f"{out_of:g}"):
            raise ValueError(
                f"out_of is {cells['out_of']!r}, but {question} is worth {out_of:g}. Correct it, "
                "and check the mark: write 1.5 for 1,5"
            )
        mark = Mark(_number(text) if text else None, comment)
        if text and (mark.points is None or not 0 <= mark.points <= out_of):
            raise ValueError(f"the mark {text!r} is not a number from 0 to {out_of:g}")
        earlier = self.marks.get((student, question))
        if earlier not in (None, mark, Mark(None, "")) and (text or comment):
            raise ValueError(f"{student} has a second, different row for {question}. Delete one")
        if earlier is None or text or comment:
            self.marks[student, question] = mark


def _number(text: str) -> float | None:
    # No question is worth thousands, so a comma is a decimal comma.
    is_number = re.fullmatch(r"(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", text)
    return float(text.replace(",", ".")) if is_number else None


def _key(name: str) -> str:
    """A name without what spreadsheets change: case, padding, leading zeros and our apostrophe."""
    return " ".join(unicodedata.normalize("NFC", name).split()).lstrip("'0").casefold()


def _recognise(name: str, known: Collection[str], kind: str) -> str:
    if name in known:
        return name
    matches = [each for each in known if _key(each) == _key(name)] if name else []
    if len(matches) == 1:
        return matches[0]
    nearest = matches or difflib.get_close_matches(name, known, 1)
    advice = f"Did you mean {nearest[0]!r}" if nearest else "Spell it as in grades.csv"
    raise ValueError(f"there is no {kind} {name!r}. {advice}" + ("? Correct it" if nearest else ""))
