"""The student's own check."""

import asyncio

from islcv.cli import main
from islcv.grading import check_notebook

from .homework import Work, source_notebook, write_source

CALL = "from islcv.grading import check_notebook\ncheck_notebook()"


def test_only_the_blank_question_is_named(source, capsys):
    work = Work(source, a2=None, a3="result = 100 + spread(x)").add("q3", "later = spread(x)")
    work.add("why", "print(later)")
    assert main(["check", str(work.save(source.with_name("mine.ipynb")))]) == 1
    *problems, last = capsys.readouterr().out.splitlines()
    assert problems[0].startswith("Question 2 · Cell 7 (a2): not answered yet")
    assert not [line for line in problems[1:] if "not answered" in line or "NameError" in line]
    assert "Re-ran" in last


def test_from_inside_the_notebook(tmp_path, monkeypatch, capsys):
    notebook = source_notebook()
    notebook.cells[5].source += "\nWrite it from scratch."
    source = write_source(tmp_path, notebook)
    borrowed = "import islcv\ndef spread(v): return islcv.loo() and np.ptp(v)"
    work = Work(source, a2=borrowed, why=" ").add("setup", "x = np.ones(20)").add("why", CALL)
    monkeypatch.setenv("JPY_SESSION_NAME", str(work.save(tmp_path / "mine.ipynb")))

    async def in_a_kernel():
        check_notebook()

    asyncio.run(in_a_kernel())
    said = capsys.readouterr().out
    assert "Cell 3: it replaces `x`" in said
    assert "Question 2 · Cell 8 (a2): it uses islcv.loo" in said
    assert "Explain · Cell 14 (why): not answered yet" in said
    assert "3 problems" in said


def test_with_no_file_it_says_what_to_do(monkeypatch, capsys):
    monkeypatch.setenv("JPY_SESSION_NAME", "fileId=1abc")
    check_notebook()
    assert "On Colab" in capsys.readouterr().out
