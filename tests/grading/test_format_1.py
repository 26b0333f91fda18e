"""A folder written by islcv 0.1.0, with marks given by hand, opens and regrades whole.

format-1.zip holds the source, what was handed in, and `graded/` as that version left it: a class
from Canvas, one file from Blackboard, an overruled test, a PDF marked by hand and a resubmission.
It is zipped so that no formatter or line-ending rule changes the bytes that its digests are of.
"""

import zipfile
from pathlib import Path

import pytest

from .homework import grade, gradebook

SCORES = {"cy_13": "4", "di_14": "7", "ed_15": "6", "lee": "10", "leeann_11": "9.5", "zoe_12": "7"}


@pytest.fixture
def term(tmp_path, monkeypatch):
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "graded"


def scores(output):
    return {student: row["score"] for student, row in gradebook(output).items()}


def test_two_students_whom_it_took_for_one_part_and_the_mark_stays(term):
    (bo,) = Path("emailed").iterdir()
    bo.with_name(bo.name.replace("bo_lee", "ann_lee")).write_bytes(bo.read_bytes())
    assert grade("source/hw1.ipynb", "emailed", "-o", term) == 0
    assert scores(term) == SCORES | {"ann_lee": "6"}
    assert gradebook(term)["lee"]["file"] == bo.name


def test_it_opens_with_one_file_and_then_regrades_whole(term):
    marks = (term / "marks.csv").read_bytes()
    assert scores(term) == SCORES
    for given in (["late"], ["download", "emailed"], ["download", "emailed", "late", "--fresh"]):
        assert grade("source/hw1.ipynb", *given, "-o", term) == 0
        assert scores(term) == SCORES
        assert (term / "marks.csv").read_bytes() == marks
        page = (term / "feedback" / "leeann_11.html").read_text("utf-8")
        assert "Good, but short" in page
        assert "data:image/png" in page
        summary = (term / "summary.html").read_text("utf-8")
        assert "seed 7" in summary
        assert "changed after it was marked" in summary
        assert "Second thoughts." in (term / "written" / "why.html").read_text("utf-8")
