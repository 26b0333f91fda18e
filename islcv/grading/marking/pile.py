"""The answers in an output folder, one question at a time."""

from contextlib import AbstractContextManager
from pathlib import Path

from islcv.grading.marking.rubric import Rubric, open_rubric
from islcv.grading.reporting.pages import TEMPLATES
from islcv.grading.reporting.records import FORMAT, Store, digest
from islcv.grading.source.homework import Question


class Pile:
    def __init__(self, output: Path) -> None:
        self._store = Store(output)
        run = self._store.last_run()
        if not run:
            raise ValueError(
                f"{output.resolve()} holds no grades. Give the folder that `islcv grade -o` wrote."
            )
        if run["format"] != FORMAT:
            raise ValueError(f"Run `islcv grade` into {output} once more, to bring it up to date.")
        questions = [Question(**fields) for fields in run["questions"]]
        self._points = {question.name: question.points for question in questions}
        self.questions = [question for question in questions if question.by_hand]
        if not self.questions:
            raise ValueError(f"{run['assignment']} has no question to mark by hand.")
        self._names: dict[Path, str] = {}

    def students(self, question: Question) -> list[str]:
        """Who answered, in an order that says nothing about their names. A blank has its 0."""
        found = []
        for record in self._store:
            attempt = record.attempts.get(question.notebook)
            if attempt and attempt.result.cells and question.name not in record.result.points:
                found.append(record.student)
        return sorted(found, key=lambda student: digest(question.name.encode(), student.encode()))

    def rubric(self, question: Question) -> AbstractContextManager[Rubric]:
        # A late submission may have been graded, and marked by someone else, since the last look.
        for path in self._store.paths():
            if path not in self._names:
                self._names[path] = self._store.read(path).student
        return open_rubric(self._store.output, question, set(self._names.values()), self._points)

    def brief(self, question: Question) -> str:
        return TEMPLATES.get_template("desk_brief.html").render(question=question)

    def answer(self, question: Question, student: str) -> str:
        """The answer, beside what the student's notebook drew and printed, the nearest first."""
        record = self._store.get(student)
        assert record is not None
        answer = record.result.answer(question.name)
        own = record.attempts[question.notebook].result.cells
        name = question.name.removeprefix(f"{question.notebook}.")
        at = next((n for n, cell in enumerate(own) if cell.question == name), len(own))
        others = [cell for cell in [*own[:at][::-1], *own[at:]] if cell.question != name]
        template = TEMPLATES.get_template("desk_answer.html")
        return template.render(answer=answer, others=others)
