"""marks.csv, saved the ways that people and spreadsheets save it."""

import pytest

from islcv.grading.reporting.marks import Mark, MarksFile

STUDENTS = ["Zoë", "007", "=SUM(A1)"]
CLEAN = (
    "student,question,mark,out_of,comment\r\n"
    'Zoë,why,2.5,4,"Good, but short"\r\n007,why,0,4,\r\n\'=SUM(A1),why,,4,\r\n'
)
SEMICOLONS = (
    "student;question;mark;out_of;comment\nZoë;why;2,5;4;Good, but short\n007;why;0;4;\n"
    "'=SUM(A1);why;;4;\n"
)
SAME = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "old Mac line ends": CLEAN.replace("\n", ""),
    "no last line end": CLEAN.rstrip(),
    "semicolons and decimal commas": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "Excel's sep line": "sep=;\n" + SEMICOLONS,
    "a quoted decimal comma": CLEAN.replace("2.5", '"2,5"'),
    "a title": "Marks for homework 1,,,,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("007", ",,,,\n\n007") + ",,,,\n",
    "padding": CLEAN.replace(",why,", " , why , ").replace("mark,", " mark ,"),
    "other case": CLEAN.replace("student,question", "Student,QUESTION").replace("Zoë", "ZOË"),
    "an accent stored apart": CLEAN.replace("ë", "e\u0308"),
    "lost zeros and apostrophe": CLEAN.replace("007", "7").replace("'=", "="),
    "fixed decimals": CLEAN.replace("2.5,4", "2.50,4.00"),
    "scientific notation": CLEAN.replace("2.5", "2.50E+00"),
    "a row twice": CLEAN + "007,why,0,4,\n",
    "other columns, in another order": (
        'mark,marker,comment,question,student\n2.5,me,"Good, but short",why,Zoë\n0,me,,why,007\n'
    ),
}
REFUSED = {
    "line 2: there are 6 values": CLEAN.replace("2.5", "2,5"),
    "out_of is '5'": CLEAN.replace('2.5,4,"Good, but short"', "2,5,4"),
    "'25' is not a number from 0 to 4": CLEAN.replace("2.5", "25"),
    "'-1' is not a number": CLEAN.replace("2.5", "-1"),
    "'02-May' is not a number": CLEAN.replace("2.5", "02-May"),
    "'nan' is not a number": CLEAN.replace("2.5", "nan"),
    "'1,000.5' is not a number": CLEAN.replace("2.5", '"1,000.5"'),
    "Did you mean 'Zoë'": CLEAN.replace("Zoë", "Zoe"),
    "no question 'how'": CLEAN.replace("why", "how"),
    "no student ''": CLEAN + ",,2.5,,\n",
    "second, different row": CLEAN + "007,why,1,4,\n",
    "no header": CLEAN.partition("\n")[2],
    "stray quotation mark": CLEAN.replace('short"', "short"),
}


@pytest.fixture
def read(tmp_path):
    def read(text=None, encoding="utf-8"):
        if text is not None:
            (tmp_path / "marks.csv").write_bytes(text.encode(encoding))
        return MarksFile(tmp_path / "marks.csv", STUDENTS, {"why": 4, "q1": 1})

    return read


@pytest.mark.parametrize("variant", SAME)
def test_the_same_marks_are_read_and_survive_new_rows(read, variant):
    read(SAME[variant]).add_rows([("Zoë", "why"), ("Zoë", "q1")])
    marks = read()
    expected = [Mark(2.5, "Good, but short"), Mark(0, ""), Mark(None, "")]
    assert [marks.get(student, "why") for student in STUDENTS] == expected
    assert ("Zoë", "q1") in marks.marks


@pytest.mark.parametrize("message", REFUSED)
def test_doubt_is_refused_with_its_cause(read, message):
    with pytest.raises(ValueError, match=message):
        read(REFUSED[message])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named(read, encoding):
    with pytest.raises(ValueError, match="CSV UTF-8"):
        read(CLEAN, encoding)


def test_long_numbers_survive_a_spreadsheet(tmp_path):
    students, path = (
        ["202700000001", "202700000002", "007", "07", "12-3", "1e5"],
        tmp_path / "m.csv",
    )
    MarksFile(path, students, {"why": 4}).add_rows((name, "why") for name in students)
    assert all(line.startswith("'") for line in path.read_text("utf-8-sig").splitlines()[1:])
    path.write_text(path.read_text("utf-8-sig").replace("why,,", "why,2,"))
    assert set(MarksFile(path, students, {"why": 4}).marks) == {(name, "why") for name in students}
    path.write_text("student,question,mark\n2.027E+11,why,2")
    with pytest.raises(ValueError, match="has rounded"):
        MarksFile(path, students, {"why": 4})


@pytest.mark.parametrize("variant", SAME)
def test_saving_one_mark_changes_no_other(read, variant):
    read(SAME[variant]).save("why", {"007": Mark(1.5, "-1 for this;\nand, that")})
    expected = [Mark(2.5, "Good, but short"), Mark(1.5, "-1 for this;\nand, that"), Mark(None, "")]
    assert [read().get(student, "why") for student in STUDENTS] == expected


def test_a_new_file_keeps_a_formula_as_text(read, tmp_path):
    read().add_rows([("=SUM(A1)", "why")])
    assert (tmp_path / "marks.csv").read_bytes().endswith(b"\r\n'=SUM(A1),why,,4,\r\n")
