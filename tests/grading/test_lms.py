"""From a system's download and sheet to the files that its importer takes."""

import zipfile
from types import SimpleNamespace

import pytest

from . import importers
from .homework import Work, give_marks, grade, gradebook, summary

pytestmark = pytest.mark.usefixtures("no_kernels")

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework 1 (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Lee, Ann",11,0071,alee,A,4.00,,80.00
"Lee, Ann",12,0072,alee2,A,=1+1,2.00,
"Müller, Zoë",13,0073,zm,A,,,
"Roy, Di",14,0074,droy,A,,EX,
"Wu, Ed",15,0075,ewu,A,,,
"Ox, Flo",16,0076,fox,A,,,
"Absent, Al",17,0077,aab,A,3.00,,
"""
MOODLE = {
    "English": (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments",
        "Participant ",
        "20.00",
    ),
    "German": (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert "
        "werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar",
        "Teilnehmer/in",
        '"20,00"',
    ),
}
BLACKBOARD = """\
"Last Name","First Name","Username","Total [Total Pts: up to 10 Score] |1","A_b [Total Pts: 10 Score] |2"
"Lee","Ann","ann_lee","","Needs Grading"
"Lee","Bo","bo_lee","","Needs Grading"
"Lee","Cy","lee","",""
"""  # noqa: E501
BRIGHTSPACE = """\
OrgDefinedId,Last Name,First Name,Ridge Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator
#001,Lee,Ann,,#
#002,Lee,Ann,,#
#003,van Li,Bo,,#
"""  # noqa: E501


@pytest.fixture
def week(source, tmp_path):
    """Grade some files, each worth 6, give marks by hand, and grade again with a sheet."""

    def run(files, marks, sheet, *options, encoding="utf-8-sig"):
        output, path = tmp_path / "out", tmp_path / "in" / "sheet.csv"
        for name in files:
            Work(source, why=name).save(tmp_path / "in" / name)
        path.write_bytes(sheet.encode(encoding))
        command = source, tmp_path / "in", "-o", output, "--gradebook", path, *options
        assert grade(*command) == 0
        give_marks(output, *marks)
        assert grade(*command) == 0
        with zipfile.ZipFile(output / "upload" / "feedback.zip") as archive:
            pages = {name: archive.read(name).decode() for name in archive.namelist()}
        sheet = (output / "upload" / "gradebook.csv").read_bytes()
        return SimpleNamespace(sheet=sheet, pages=pages, summary=summary(output), output=output)

    return run


def test_canvas(week, source, tmp_path):
    files = ["leeann_11_51_hw1.ipynb", "leeann_LATE_12_52_hw_2_3.ipynb", "zoe_13_53_hw1.ipynb"]
    files += ["roydi_14_54_hw1.ipynb", "ewu.ipynb", "gone_99_55_hw1.ipynb", "Ann Lee.ipynb"]
    marks = [f"{name},why,3.5" for name in ("leeann_11", "leeann_12", "roydi_14", "ewu", "gone_99")]
    marks += ["leeann_12,penalty,10%,,A day late", "leeann_11,bonus,1", "Ann Lee,why,1"]
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "oxflo_LATE_16_link.html").write_text("<html>")
    done = week(files, marks, CANVAS)
    expected = {"11": "10.5", "12": "8.5", "13": "", "14": "EX", "15": "9.5", "16": "", "17": ""}
    assert importers.canvas_marks(done.sheet, 8) == expected
    before, after = importers.rows_of(CANVAS.encode()), importers.rows_of(done.sheet)
    assert [row[:6] + row[7:] for row in after] == [row[:6] + row[7:] for row in before]
    assert after[:3] == before[:3]
    pages = {importers.canvas_attachment(name): page for name, page in done.pages.items()}
    assert list(pages) == [("11", "51"), ("12", "52")]
    assert "A day late" in pages["12", "52"] and "A day late" not in pages["11", "51"]
    absent = done.summary.partition("Handed in nothing")[2].partition("</ul>")[0]
    assert absent.count("<li>") == 1 and "Absent, Al" in absent
    for words in ("matches nobody", "2 people in the sheet", "replaces the 2.00", "<h2>Late</h2>"):
        assert words in done.summary
    assert gradebook(done.output)["leeann_12"]["penalty"] == "-1"

    # Without the sheet, what an earlier run left for upload could be out of date.
    assert grade(source, tmp_path / "in" / files[0], "-o", done.output) == 0
    assert list((done.output / "upload").iterdir()) == []


def test_canvas_with_semicolons_and_another_maximum(week, capsys):
    sheet = "Student;ID;SIS User ID;SIS Login ID;Section;A (7);B (8)\n"
    sheet += "Points Possible;;;;;5,00;25,00\nLee, Ann;11;;;;;\n"
    done = week(["lee_11_51_hw1.ipynb"], ["lee_11,why,3.5"], sheet, "--column=b")
    assert importers.canvas_marks(done.sheet, 8) == {"11": "23.75"}
    assert b";23,75" in done.sheet
    assert "scaled from 10 to the column's maximum of 25" in done.summary
    assert "scaled to its maximum of 25" in capsys.readouterr().out


def test_two_submissions_for_one_row_fill_in_neither(week):
    marks = ["zoe_13,why,1", "Zoe Muller,why,2"]
    done = week(["zoe_13_53_hw1.ipynb", "Zoe Muller.ipynb"], marks, CANVAS)
    assert importers.canvas_marks(done.sheet, 8)["13"] == ""
    assert done.summary.count("Another submission also matches") == 2


@pytest.mark.parametrize("language", MOODLE)
def test_moodle(week, language):
    header, participant, maximum = MOODLE[language]
    people = [(881, "Ann Lee", "Sent - 2 hours late"), (882, "Ann Lee", ""), (883, "Bo_Li", "")]
    rows = [f"{participant}{n},{name},{n}@x.org,{s},,{maximum},Yes,-,-," for n, name, s in people]
    files = [f"Ann Lee_{n}_assignsubmission_file/hw1.ipynb" for n in (881, 882)] + ["Bo Li.ipynb"]
    marks = ["Ann Lee_881,why,2.25", "Bo Li,why,4", "Bo Li,bonus,2"]
    done = week(files, marks, "\n".join([header, *rows]))
    names = header.split(",")
    words = dict(id=names[0], grade=names[4], maximum=names[5], modified=names[8])
    marks = importers.moodle_marks(done.sheet, words | {"participant": participant})
    assert marks == {"881": 16.5, "883": 20}
    assert [importers.moodle_participant(name) for name in done.pages] == ["881", "883"]
    assert "2 hours late" in done.summary and "Cut to the maximum" in done.summary


@pytest.mark.parametrize("form", [{}, {"delimiter": "\t", "encoding": "utf-16"}])
def test_blackboard(week, form):
    users = {"ann_lee": "30-20-30", "bo_lee": "31-01-30", "di_lee": "30-20-30"}
    files = [f"A_b_{user}_attempt_2027-01-{at}-10_hw1.ipynb" for user, at in users.items()]
    sheet = BLACKBOARD.replace('","', f'"{form.get("delimiter", ",")}"')
    marks = ["b_ann_lee,why,1", "b_di_lee,why,1"]
    encoding = form.get("encoding", "utf-8-sig")
    done = week(files, marks, sheet, "--due=2027-01-30 23:59", encoding=encoding)
    expected = {"ann_lee": "7", "bo_lee": "Needs Grading", "lee": ""}
    assert importers.blackboard_marks(done.sheet, 2, **form) == expected
    assert done.summary.count("Late by") == done.summary.count("Late by 1 h 31 min") == 1


def test_brightspace_never_matches_a_name_that_two_share(week):
    people = {"11": "Ann Lee", "12": "Bo van Li"}
    files = [f"{n}-9 - {name} - Feb 1, 2027 905 AM - hw1.ipynb" for n, name in people.items()]
    done = week(files, ["Ann Lee_11,why,1", "Bo van Li_12,why,2"], BRIGHTSPACE)
    assert importers.brightspace_marks(done.sheet, "Ridge") == {"#001": "", "#002": "", "#003": "8"}
    assert "Handed in 2027-02-01 09:05" in done.summary


def test_brightspace_without_names_matches_logins_and_says_what_the_download_needs(week):
    sheet = "Username,Ridge Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n"
    files = ["11-9 - Ann Lee - Feb 1, 2027 905 AM - hw1.ipynb", "bli.ipynb"]
    done = week(
        files, ["bli,why,2", "Ann Lee_11,why,1"], sheet + "#ann.lee,,#\n#ann.lee2,,#\n#bli,,#"
    )
    marks = importers.brightspace_marks(done.sheet, "Ridge")
    assert marks == {"#ann.lee": "", "#ann.lee2": "", "#bli": "8"}
    assert "with first and last names" in done.summary


@pytest.mark.parametrize(
    ("sheet", "options", "message"),
    [
        (CANVAS.replace("Homework 1", "Essay"), [], "--column which column"),
        (CANVAS, ["--column=Exam"], "'Quiz (7)', 'Homework 1 (8)'"),
        (CANVAS.replace("10.00", "0.00"), [], "takes no points"),
        (BLACKBOARD, ["--column=Total"], "takes no points"),
        ("Identifier,Full name,Grade,Scale\nParticipant 1,Ann,,Pass", [], "no column that takes"),
        ("name,mark\nann,3", [], "not a sheet that islcv knows"),
        ("", [], "not a sheet that islcv knows"),
        ("PK\x03\x04\udcff", [], "Export it as CSV"),
    ],
)
def test_a_doubtful_sheet_is_refused_before_any_grading(
    source, tmp_path, capsys, sheet, options, message
):
    (tmp_path / "sheet.csv").write_bytes(sheet.encode(errors="surrogateescape"))
    options = ["--gradebook", tmp_path / "sheet.csv", *options]
    assert grade(source, tmp_path, "-o", tmp_path / "out", *options) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
