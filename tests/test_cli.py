import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from islcv.cli import main
from islcv.datasets import shipped

from .grading.homework import Work, write_source

ROOT = Path(__file__).parents[1]


def names(folder):
    return sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*.*"))


def test_init_copies_the_course_and_keeps_changed_files(tmp_path, monkeypatch, capsys):
    course, mine = tmp_path / "course", tmp_path / "mine"
    wanted = ["01-a.ipynb", "02-b.ipynb", "assignments/a1.ipynb"]
    for name in [*wanted, "assignments/source/a1.ipynb", ".ipynb_checkpoints/01-a.ipynb"]:
        (course / name).parent.mkdir(exist_ok=True)
        (course / name).write_text("ours")
    monkeypatch.setattr("islcv.workspace.shipped", lambda _: course)
    assert main(["init", str(mine)]) == 0
    assert names(mine) == wanted
    (mine / "01-a.ipynb").write_text("my notes")
    (mine / "02-b.ipynb").unlink()
    assert main(["init", str(mine)]) == 0
    assert [(mine / name).read_text() for name in wanted] == ["my notes", "ours", "ours"]
    assert f"Kept your {mine / '01-a.ipynb'}" in capsys.readouterr().out


def test_a_tilde_that_the_shell_left_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    assert main(["init", "~/course"]) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
    assert list((tmp_path / "home" / "course").glob("01-*.ipynb"))


def test_init_from_a_wheel(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        shipped_names = archive.namelist()
    assert "islcv/grading/reporting/templates/feedback.html" in shipped_names
    unwanted = ("assignments/source/", "checkpoint", "__pycache__")
    assert not [name for name in shipped_names if any(word in name for word in unwanted)]
    (tmp_path / "site/islcv/notebooks/from-the-wheel.txt").write_text("")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    command = [sys.executable, "-m", "islcv", "init", "mine"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    copied, course = names(tmp_path / "mine"), shipped("notebooks")
    notebooks = [*course.glob("*.ipynb"), *course.glob("assignments/*.ipynb")]
    assert {
        "from-the-wheel.txt",
        *(file.relative_to(course).as_posix() for file in notebooks),
    } <= set(copied)


def test_check_finds_what_a_clean_rerun_would(tmp_path, capsys):
    source = write_source(tmp_path)
    assert main(["check", str(Work(source).save(tmp_path / "good.ipynb"))]) == 0
    assert "every cell ran" in capsys.readouterr().out
    work = Work(source, a1="result = from_a_deleted_cell", a2=None, why=None)
    assert main(["check", str(work.save(tmp_path / "bad.ipynb"))]) == 1
    said = capsys.readouterr().out
    assert "Cell 4 (a1): NameError: name 'from_a_deleted_cell'" in said
    assert "Cell 7 (a2): not answered yet" in said
    assert "Cell 13 (why): not answered yet" in said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check nowhere.ipynb", "nowhere.ipynb: No such file"),
        ("check offset.txt", "not a notebook"),
        ("release offset.txt -o out", "cannot be used as a source"),
        ("grade hw1.ipynb nowhere -o out --no-sandbox", "no file or folder nowhere"),
        ("grade hw1.ipynb . -o out --no-sandbox", "no submissions"),
        ("grade hw1.ipynb . -o . --no-sandbox", "another folder"),
        ("init offset.txt", "offset.txt"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(write_source(tmp_path).parent)
    assert main(arguments.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_narrow_encoding_does_not_stop_a_message(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert main(["init", str(tmp_path / "Łukasz")]) == 0
    assert b"u0141ukasz" in sys.stdout.buffer.getvalue()


@pytest.mark.parametrize("option", ["--jobs=0", "--seed=-1", "--cell-timeout=soon"])
def test_a_bad_number_is_refused(capsys, option):
    with pytest.raises(SystemExit):
        main(["grade", "a.ipynb", "b.ipynb", "-o", "out", option])
    assert "not a whole number" in capsys.readouterr().err
