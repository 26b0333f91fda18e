"""Each system's importer, reduced to the rules by which it takes or ignores a file.

Canvas's are from lib/gradebook_importer.rb and Assignment#infer_comment_context_from_filename.
Moodle's are from mod/assign/feedback/offline and feedback/file/importziplib.php. Blackboard's and
Brightspace's are from their manuals, on uploading to the Grade Center and on importing grades.
"""

import csv
import io
import re


def rows_of(content, delimiter=",", encoding="utf-8-sig"):
    return list(csv.reader(io.StringIO(content.decode(encoding), newline=""), delimiter=delimiter))


def canvas_marks(content, assignment_id):
    header, *rows = max(rows_of(content), rows_of(content, ";"), key=lambda rows: len(rows[0]))
    assert "Student" in header[0] and "ID" in header[1] and "Section" in header[4]
    (at,) = (n for n, name in enumerate(header) if name.endswith(f"({assignment_id})"))
    students = [row for row in rows if row[1] and "Points Possible" not in row[0]]
    return {row[1]: row[at].replace(",", ".") for row in students}


def canvas_attachment(name):
    parts = name.rpartition("/")[2].split("_")
    assert not parts[-1].startswith("link")
    return tuple(part for part in parts if part.isdigit())[:2]


def moodle_marks(content, words):
    header, *rows = rows_of(content)
    assert words["modified"] in header
    marks = {}
    for row in (dict(zip(header, row, strict=True)) for row in rows):
        mark, maximum = (row[words[name]].replace(",", ".") for name in ("grade", "maximum"))
        if mark and 0 <= float(mark) <= float(maximum):
            marks[row[words["id"]][len(words["participant"]) :]] = float(mark)
    return marks


def moodle_participant(name):
    _, participant, kind, plugin, *_ = name.split("/")[0].split("_", 4)
    assert (kind, plugin) == ("assignsubmission", "file")
    return participant


def blackboard_marks(content, column_id, **form):
    header, *rows = rows_of(content, **form)
    if not form:  # with commas, every value is in quotes
        assert re.fullmatch(r'("[^"]*"(,|\r\n))+', content.decode("utf-8-sig"))
    (at,) = (n for n, name in enumerate(header) if name.endswith(f"|{column_id}"))
    return {row[header.index("Username")]: row[at] for row in rows}


def brightspace_marks(content, item):
    header, *rows = rows_of(content)
    assert header[-1] == "End-of-Line Indicator" and all(row[-1] == "#" for row in rows)
    (at,) = (n for n, name in enumerate(header) if name.startswith(f"{item} Points Grade"))
    return {row[0]: row[at] for row in rows}
