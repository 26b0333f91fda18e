import pytest

from islcv.exercises.questions import read_question


def fold(label, body):
    return f"<details><summary>{label}</summary>\n\n{body}\n\n</details>\n"


RIGHT, WRONG = fold("Five", "**Right.** One a row."), fold("One", "**No.** Each has a turn.")


def test_a_prediction_is_read_with_its_options_in_order():
    question = read_question(f"> **Predict.** How many fits?\n\n{WRONG}{RIGHT}")
    assert (question.stem, question.is_prediction) == ("> **Predict.** How many fits?", True)
    assert question.options == [("One", False, "Each has a turn."), ("Five", True, "One a row.")]


def test_other_folds_are_no_question():
    assert read_question("**Pencil problem.** Add.\n" + fold("Worked answer", "Four.")) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (WRONG + WRONG, "Exactly one"),
        (RIGHT + RIGHT, "Exactly one"),
        (RIGHT + fold("Two", "Hardly."), "'Two' must open"),
        (RIGHT + WRONG + "More prose.", "'More prose.' a cell of its own"),
    ],
)
def test_a_malformed_question_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        read_question("How many?\n" + options)
