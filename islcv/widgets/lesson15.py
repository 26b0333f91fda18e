"""Lesson 15's exam: the notebook's own questions, one at a time, with a score."""

import re
from collections import Counter
from functools import partial
from pathlib import Path
from string import ascii_uppercase

import ipywidgets
import nbformat

from islcv.datasets import shipped
from islcv.exercises.questions import Question, read_questions
from islcv.widgets.live import live_box, show_live, still_html

NOTEBOOK = "15-do-i-know-it.ipynb"
SECTION_LINK = re.compile(r"\[[^\]]+\]\(\d\d-\S+\.ipynb#\S+\)")


class Exam:
    """Asks each question once, explains the pick, and ends with the sections to read again.

    The questions are the Markdown cells of the exam's notebook in the working folder, which a
    lecturer may have edited, or else of the one that came with the course.

    Examples
    --------
    >>> exam = Exam()
    >>> exam.pick([option.is_right for option in exam.questions[0].options].index(True))
    >>> exam.score
    1
    """

    def __init__(self) -> None:
        path = Path(NOTEBOOK) if Path(NOTEBOOK).is_file() else shipped("notebooks") / NOTEBOOK
        self.questions = read_questions(nbformat.read(path, as_version=4).cells)
        self.picks: list[int] = []
        self._asked, self._said = ipywidgets.Output(), ipywidgets.Output()
        self._options = ipywidgets.VBox()
        self._onward = ipywidgets.Button(button_style="primary")
        self._onward.on_click(lambda _: self._move_on())
        self.box = live_box(self._asked, self._options, self._said, self._onward)
        self._ask()

    @property
    def score(self) -> int:
        """How many of the picks so far were right."""
        return len(self.picks) - len(self._wrong())

    def pick(self, option: int) -> None:
        """Answer the next question with the option at this position."""
        options = self.questions[len(self.picks)].options
        self.picks.append(option)
        right = [each.is_right for each in options].index(True)
        for position, row in enumerate(self._options.children):
            row.children[0].disabled = True
            row.children[0].button_style = {option: "danger", right: "success"}.get(position, "")
        said = f"**Right.** {options[right].explanation}"
        if option != right:
            said = (
                f"**No.** {options[option].explanation}\n\n"
                f"**The answer is {ascii_uppercase[right]}.** {options[right].explanation}"
            )
        _write(self._said, said)
        self._offer("Next" if len(self.picks) < len(self.questions) else "See your score")

    def report(self) -> str:
        """The score and the sections to read again, most often missed first, as Markdown."""
        explanations = (" ".join(o.explanation for o in q.options) for q in self._wrong())
        links = Counter(link for text in explanations for link in SECTION_LINK.findall(text))
        advice = "".join(f"\n- {link}" for link, _ in links.most_common())
        score = f"**Your score: {self.score} of {len(self.questions)}.**"
        return f"{score} Read these again:\n{advice}" if advice else score

    def _wrong(self) -> list[Question]:
        answered = zip(self.questions, self.picks, strict=False)
        return [question for question, pick in answered if not question.options[pick].is_right]

    def _move_on(self) -> None:
        if not self._options.children:  # The score is showing.
            self.picks.clear()
        if len(self.picks) < len(self.questions):
            self._ask()
        else:
            self._show(self.report(), [])
            self._offer("Start again")

    def _ask(self) -> None:
        question = self.questions[len(self.picks)]
        rows = []
        for position, option in enumerate(question.options):
            look = {"width": "3em", "flex": "none"}
            button = ipywidgets.Button(description=ascii_uppercase[position], layout=look)
            button.on_click(partial(self._on_pick, len(self.picks), position))
            rows.append(ipywidgets.HBox([button, ipywidgets.HTML(option.label)]))
        self._show(question.stem, rows)
        self._offer("")

    def _on_pick(self, question: int, position: int, _: ipywidgets.Button) -> None:
        if question == len(self.picks):  # A double click must not answer the next question.
            self.pick(position)

    def _show(self, text: str, rows: list[ipywidgets.HBox]) -> None:
        _write(self._asked, text)
        _write(self._said, "")
        self._options.children = rows

    def _offer(self, label: str) -> None:
        self._onward.description = label
        self._onward.layout.display = None if label else "none"

    def _ipython_display_(self) -> None:
        what = f"The exam, with {len(self.questions)} questions."
        show_live(self.box, {"text/plain": what, "text/html": still_html(what)})


def _write(output: ipywidgets.Output, markdown: str) -> None:
    """JupyterLab then sets the text as it sets a cell, with links that open the lessons."""
    shown = {"output_type": "display_data", "data": {"text/markdown": markdown}, "metadata": {}}
    output.outputs = (shown,) if markdown else ()
