import random

import pytest

from .homework import SETUP, Work, grade, gradebook, summary

METHODS = ["sum", "mean", "std", "max", "min", "cumsum", "round", "argmax"]
WORDS = "the error fold mean bias rows test train high low model noise curve split".split()  # noqa: SIM905


def code(seed, name="total", comment=""):
    rng = random.Random(seed)
    steps = (
        f"{name} = (x {rng.choice('+-*')} {rng.randrange(9)}).{rng.choice(METHODS)}()"
        for _ in range(6)
    )
    return f"  {comment}\n".join(steps)


def essay(seed):
    return " ".join(random.Random(seed).choices(WORDS, k=60))


@pytest.mark.usefixtures("no_kernels")
def test_copies_are_pointed_out_and_cost_nothing(source, tmp_path):
    natural = code(99)
    work = {f"own{n}": Work(source, why=essay(n)).add("q1", code(n)) for n in range(8)}
    work["renamed"] = Work(source, why=essay(20)).add("q1", code(0, "value", "# mine"))
    work["reworded"] = Work(source, why=essay(1).replace("the", "a", 1)).add("q1", code(21))
    for name in ("given1", "given2"):
        work[name] = Work(source).add("q1", f"{SETUP}\n# a copy")
    for name, each in work.items():
        each.add("q2", natural).save(tmp_path / "in" / f"{name}.ipynb")
    assert grade(source, tmp_path / "in", "-o", tmp_path / "out") == 0
    section = summary(tmp_path / "out").partition("Near-identical work")[2].partition("</table>")[0]
    rows = section.split("<tr>")[2:]
    assert [[name for name in work if f">{name}<" in row] for row in rows] == [
        ["own0", "renamed"],
        ["own1", "reworded"],
    ]
    assert "their code" in rows[0] and "answer to why" in rows[1]
    assert {row["score"] for row in gradebook(tmp_path / "out").values()} == {"6"}
