"""From a download to one submission a student. No kernel is needed."""

import io
import sys
import unicodedata
import zipfile
from contextlib import ExitStack

import pytest

from islcv.grading.submissions import attempts, uploads
from islcv.grading.submissions.names import Names
from islcv.grading.submissions.roster import roster

NAMES = Names(["hw1", "ridge-week"])


def rate(upload):
    is_ours = upload.size == 4 and upload.read() == b"ours" and upload.is_notebook
    return attempts.Rating(attempts.ANSWERED if is_ours else attempts.UNREADABLE, "")


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture
def students(tmp_path):
    """Who is found in some paths. A file that says "ours" looks like the assignment."""
    with ExitStack() as closing:

        def find(*paths):
            found = [each for path in paths for each in uploads.find_uploads(path, [], closing)]
            chosen = roster(found, NAMES, rate)
            for each in chosen:
                each.upload = attempts.choose(each.uploads, [""], NAMES, rate)[""]
            assert len({each.student for each in chosen}) == len(chosen)
            return {each.student: each for each in chosen}

        yield find


@pytest.fixture
def in_zip(tmp_path, students):
    def find(content):
        (tmp_path / "download.zip").write_bytes(content)
        return students(tmp_path / "download.zip")

    return find


def rivals(student):
    return [str(each.path) for each in attempts.rivals(student.uploads, [student.upload], NAMES)]


def write(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("ours")


# For each file, whose graded attempt it is; None where it is not used.
DOWNLOADS = {
    "canvas": {
        "lee_LATE_123_456_hw1 (2).ipynb": "lee_123",
        "lee_123_99_hw1.ipynb": None,
        "lee_124_457_hw1.ipynb": "lee_124",
        "kim_125_458_Untitled.ipynb": "kim_125",
        "kim_125_459_figure.png": None,
        "ng_126_460_hw1.ipynb.json": "ng_126",
        "garcíamaría_127_461_hw1-1.ipynb": "garcíamaría_127",
        "roy_128_462_hw1.pdf": "roy_128",
        "__MACOSX/._lee_124_457_hw1.ipynb": None,
        ".ipynb_checkpoints/lee_124_457_hw1-checkpoint.ipynb": None,
        ".DS_Store": None,
    },
    "moodle": {
        "Ann Lee_11_assignsubmission_file_/hw1.ipynb": "Ann Lee_11",
        "Ann Lee_12_assignsubmission_file_/my_1_2_work.ipynb": "Ann Lee_12",
        "Bo Li_13_assignsubmission_file_hw1.ipynb": "Bo Li_13",
    },
    "blackboard": {
        "HW 1_alee_attempt_2027-01-30-20-30-10_hw1.ipynb": None,
        "HW 1_alee_attempt_2027-02-01-08-00-00_a.ipynb": "alee",
        "HW 1_alee_attempt_2027-02-01-08-00-00.txt": None,
        "HW 1_bli_attempt_2027-01-30-20-30-10_hw1.ipynb": "bli",
    },
    "brightspace": {
        "11-90 - Ann Lee - Feb 1, 2027 905 AM - hw1.ipynb": "Ann Lee_11",
        "11-90 - Ann Lee - Jan 30, 2027 1130 PM - hw1.ipynb": None,
    },
    "brightspace, day first": {
        "index.html": None,
        "12-90 - Bo Li - 30 January, 2027 905 AM/hw1.ipynb": None,
        "12-90 - Bo Li - 2 February, 2027 905 AM/hw1.ipynb": "Bo Li_12",
    },
    "sakai": {
        "HW 1/grades.csv": None,
        "HW 1/Lee, Ann(alee)/timestamp.txt": None,
        "HW 1/Lee, Ann(alee)/Submission attachment(s)/hw1.ipynb": "Lee, Ann(alee)",
        "HW 1/Li, Bo(bli)/comments.txt": None,
        "HW 1/Li, Bo(bli)/Submission attachment(s)/hw1.pdf": "Li, Bo(bli)",
    },
    "repositories": {
        "hw1-ann/hw1.ipynb": "hw1-ann",
        "hw1-bo/README.md": None,
        "hw1-bo/notebooks/hw1.ipynb": "hw1-bo",
    },
    "a course code": {f"stat_101_{n}_hw1.ipynb": f"stat_101_{n}_hw1" for n in (71, 72, 73)},
    "the homework's number": {f"hw_1_{n}.ipynb": f"hw_1_{n}" for n in ("71_ann", "72_bo")},
    "saved twice": {"ann.ipynb": None, "ann (1).ipynb": "ann", "bo (20271).ipynb": "bo (20271)"},
    "only a checkpoint": {
        "wu_127_460_hw1-checkpoint.ipynb": "wu_127",
        "ann/.ipynb_checkpoints/hw1-checkpoint.ipynb": "ann",
        "bo/.ipynb_checkpoints/hw1-checkpoint.ipynb": None,
        "bo/hw1.ipynb": "bo",
        ".ipynb_checkpoints/gone_5_6_hw1-checkpoint.ipynb": None,
    },
    "canvas's other names": {
        "anon_aB3xZ_458_hw1.ipynb": "anon_aB3xZ",
        "anon_LATE_77xyz_459_hw1.ipynb": "anon_77xyz",
        "ox_LATE_129_link.html": "ox_129",
    },
    "blackboard with underscores": {
        f"{title}_{user}_attempt_2027-01-30-20-30-10_my_hw1.ipynb": user
        for title, user in [("HW 1", "ann_lee"), ("HW 1", "bo_lee"), ("Problem_Set_1", "cy")]
    },
    "student numbers": {
        "V00200000/hw1.ipynb": "V00200000",
        "V00200001/v2/hw1.ipynb": "V00200001",
        "lee_V00200002.ipynb": "lee_V00200002",
        "lee_V00200003.ipynb": "lee_V00200003",
    },
    "the source's folder": {"ann/ridge-week/hw1.ipynb": "ann", "bo/ridge-week/hw1.ipynb": "bo"},
    "a folder each": {
        "class/ann/hw1.ipynb": None,
        "class/ann/hw1 (1).ipynb": "ann",
        "class/ann/data/cars.csv": None,
        "class/bo/my work.ipynb": "bo",
        "class/cy/attempt 2/hw1.ipynb": None,
        "class/cy/attempt 10/hw1.ipynb": "cy",
        "class/di/hw1.pdf": "di",
    },
    "nbgrader's folders": {
        "ann/ps1/hw1.ipynb": "ann",
        "ann/notes.txt": None,
        "bo/ps1/hw1.ipynb": "bo",
        "cy/ps1/hw1.pdf": "cy",
    },
    "sections": {"s1/ann.ipynb": "ann", "s1/bo.ipynb": "bo", "s2/cy/hw1.ipynb": "cy"},
    "namesakes": {
        "s1/ann/hw1.ipynb": "s1/ann",
        "s2/ann/hw1.ipynb": "s2/ann",
        "s2/bo/x.ipynb": "bo",
    },
    "like canvas": {"ann/lab_1_2_x.ipynb": "ann", "bo/lab_1_2_x.ipynb": "bo"},
    "canvas sections": {
        "s1/a1_5_6_hw1.ipynb": "a1_5",
        "s1/a2_7_8_hw1.ipynb": None,
        "s1/a2_7_9_hw1.ipynb": "a2_7",
        "s2/cy/hw1.ipynb": "cy",
    },
    "everyone's words": {
        "hw1_answers.ipynb": "hw1_answers",
        "hw1_answers (1).ipynb": "hw1_answers (1)",
        "ann/hw1.ipynb": None,
        "ann/my hw1 fixed.ipynb": "ann",
        "My/solutions/hw1.ipynb": "My",
    },
    "numbered": {"student-1.ipynb": "student-1", "student-2.ipynb": "student-2"},
    "dated folder": {"stats_2027_01_hw/ann.ipynb": "ann", "stats_2027_01_hw/bo.ipynb": "bo"},
    "no names": {
        "Untitled.ipynb": "Untitled",
        "hw1.ipynb": "hw1.ipynb",
        "hw1.ipynb.json": "hw1.ipynb.json",
        "hw1 (1).ipynb": "hw1 (1)",
    },
}


@pytest.mark.parametrize("kind", DOWNLOADS)
@pytest.mark.parametrize("form", ["zip", "folder"])
def test_every_student_once(kind, form, in_zip, students, tmp_path):
    files = DOWNLOADS[kind]
    write(tmp_path / "download", files)
    content = zipped(dict.fromkeys(files, "ours"))
    found = in_zip(content) if form == "zip" else students(tmp_path / "download")
    used = {str(each.upload.path): name for name, each in found.items()}
    assert used == {file: student for file, student in files.items() if student}


def test_the_attempt_used_is_the_latest_that_can_be_read_and_is_stated(in_zip):
    lee = in_zip(zipped({"lee_1_2_hw1.ipynb": "ours", "lee_1_3_hw1.ipynb": "{"}))["lee_1"]
    assert (str(lee.upload.path), rivals(lee)) == ("lee_1_2_hw1.ipynb", ["lee_1_3_hw1.ipynb"])


def test_a_document_that_may_be_anothers_is_pointed_out(in_zip):
    found = in_zip(zipped(dict.fromkeys(["s1/ann.ipynb", "s1/bo.pdf", "s2/cy.ipynb"], "ours")))
    assert rivals(found["s1"]) == ["s1/bo.pdf"]


def test_files_given_one_by_one(students, tmp_path):
    names = ["ann/hw1.ipynb", "bo/hw1.ipynb", "late/cy.ipynb"]
    write(tmp_path, [*names, "ann/figure.png"])
    assert list(students(*(tmp_path / name for name in names))) == ["ann", "bo", "cy"]
    assert list(students(tmp_path / "ann", tmp_path / "bo")) == ["ann", "bo"]


def test_a_students_own_zip_is_a_folder(in_zip):
    found = in_zip(zipped({"ann.zip": zipped({"hw1.ipynb": "ours"}), "bo.ipynb": "ours"}))
    assert list(found) == ["ann", "bo"]
    assert found["ann"].upload.read() == b"ours"


@pytest.mark.parametrize("written", [unicodedata.normalize("NFD", "Zoë").encode(), b"Zo\x89"])
def test_accents_as_macos_and_windows_write_them(in_zip, written):
    placeholder = "Z" * len(written)
    content = zipped({f"{placeholder}.ipynb": "ours"}).replace(placeholder.encode(), written)
    assert list(in_zip(content)) == ["Zoë"]


def test_a_bad_entry_costs_only_its_owner(in_zip, tmp_path):
    content = zipped({"../out.ipynb": "ours", "big.ipynb": "ours", "ann.ipynb": "ours"})
    at = content.rindex(b"big.ipynb") - 22  # where the zip's directory keeps the unpacked size
    found = in_zip(content[:at] + (3 * 2**30).to_bytes(4, "little") + content[at + 4 :])
    assert found["ann"].upload.read() == b"ours"
    with pytest.raises(ValueError, match="limit of 100 MB"):
        found["big"].upload.read()
    with pytest.raises(ValueError, match="leads out of the zip"):
        found[".. out"].upload.read()
    assert [file.name for file in tmp_path.iterdir()] == ["download.zip"]


def test_an_entry_cannot_be_larger_than_it_says(in_zip):
    content = zipped({"ann.ipynb": "x" * 10**6})
    at = content.rindex(b"ann.ipynb") - 22
    found = in_zip(content[:at] + (10).to_bytes(4, "little") + content[at + 4 :])
    with pytest.raises(ValueError, match="unreadable"):
        found["ann"].upload.read()


@pytest.mark.parametrize(
    ("content", "why"), [(b"PK broken", "not a zip"), (zipped({"a": "", "b": ""}), "more than")]
)
def test_a_refused_zip_still_has_a_row(in_zip, monkeypatch, content, why):
    monkeypatch.setattr(uploads, "ZIP_ENTRY_LIMIT", 1)
    with pytest.raises(ValueError, match=why):
        in_zip(content)["download"].upload.read()


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_a_link_is_not_followed(students, tmp_path):
    write(tmp_path, ["source.ipynb", "in/bo.ipynb"])
    (tmp_path / "in" / "ann.ipynb").symlink_to(tmp_path / "source.ipynb")
    with pytest.raises(ValueError, match="a link"):
        students(tmp_path / "in")["ann"].upload.read()
