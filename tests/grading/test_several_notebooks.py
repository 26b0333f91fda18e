"""One assignment in two notebooks, with the same question names in both."""

import nbformat
import pytest

from islcv.cli import main

from .homework import Work, give_marks, grade, gradebook, source_notebook, summary, write_source


@pytest.fixture
def parts(tmp_path):
    first = write_source(tmp_path / "week3").rename(tmp_path / "week3" / "part1.ipynb")
    second = source_notebook()
    second.cells[0].source = "# Homework 1, continued"
    nbformat.write(second, first.with_name("part2.ipynb"))
    return first, first.with_name("part2.ipynb")


def test_from_release_to_one_total(parts, tmp_path):
    (one, two), output = parts, tmp_path / "out"
    assert main(["release", str(one.parent), "-o", str(tmp_path / "handout"), "--seeds=0"]) == 0
    assert len(list((tmp_path / "handout").glob("part?.ipynb"))) == 2
    Work(one).save(tmp_path / "in" / "ann_1_5_b.ipynb")
    Work(two, a3="").save(tmp_path / "in" / "ann_1_6_a.ipynb")
    Work(two).save(tmp_path / "in" / "bo_2_7_part2.ipynb")
    Work(one).save(tmp_path / "in" / "cy_3_8_part1.ipynb")
    (tmp_path / "in" / "cy_3_9_part2.ipynb").write_text("{")

    def scores(given):
        assert grade(one.parent, given, "-o", output) == 0
        return [row["score"] for row in gradebook(output).values()]

    assert scores(tmp_path / "in") == ["9", "6", ""]
    ann = gradebook(output)["ann_1"]
    assert (ann["max_score"], ann["part1.q3"], ann["part2.q3"]) == ("20", "3", "0")
    assert "part1 was not handed in" in summary(output)
    give_marks(output, "ann_1,part2.why,4")
    assert scores(Work(one).save(tmp_path / "bo_LATE_2_10_part1.ipynb")) == ["13", "12", ""]


@pytest.mark.usefixtures("no_kernels")
def test_folders_and_loose_files(parts, tmp_path):
    for part in parts:
        for path in (f"ann/{part.name}", f"bo_{part.name}", f"cy/cy {part.name}"):
            Work(part).save(tmp_path / "in" / path)
    assert grade(parts[0].parent, tmp_path / "in", "-o", tmp_path / "out") == 0
    scores = {name: row["score"] for name, row in gradebook(tmp_path / "out").items()}
    assert scores == {"ann": "12", "bo": "12", "cy": "12"}
