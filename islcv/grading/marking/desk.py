"""The widget in which a person marks: one question, and one answer at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets

from islcv.grading.marking.pile import Pile
from islcv.grading.marking.rubric import Item, Rubric
from islcv.grading.reporting.marks import read_number
from islcv.grading.reporting.pages import number

_ITEM_KEYS = "123456789"
_HELP = "Keys here: 1–9 items · f full · 0 zero · space next · b back · u unmarked"


def _wide(width: str) -> widgets.Layout:
    return widgets.Layout(width=width, flex="0 0 auto") if width else widgets.Layout(flex="1 1 0")


def _text(placeholder: str, width: str = "") -> widgets.Text:
    return widgets.Text(placeholder=placeholder, continuous_update=False, layout=_wide(width))


class Desk(widgets.VBox):
    """Every action reads the folder afresh, changes it at once, and shows what is then on disk."""

    def __init__(self, pile: Pile) -> None:
        self._pile, self._is_drawing, self._shown = pile, False, ("", "")
        self._item_rows: list[widgets.HBox] = []
        self._brief, self._answer, self._status = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self._items, self._place = widgets.VBox(), widgets.HTML(layout=_wide(""))
        rows = [self._top_row(), self._brief, self._answer, self._marking_row(), self._items]
        super().__init__([*rows, self._new_item_row(), self._status])
        self.add_class("islcv-desk")
        self._open(pile.questions[0].name)
        self._act(self._to_unmarked, start=0)

    def _top_row(self) -> widgets.HBox:
        options = [(f"{q.heading} ({q.name})".strip(), q.name) for q in self._pile.questions]
        self._menu = widgets.Dropdown(options=options, layout=_wide("22em"))
        self._menu.observe(self._on_question, "value")
        self._names = widgets.Checkbox(description="Show names", indent=False, layout=_wide("9em"))
        self._when(self._names, lambda *_: None)
        steps = {"Back": partial(self._step, by=-1), "Next": partial(self._step, by=1)}
        buttons = [self._button(name, action, "5em") for name, action in steps.items()]
        buttons.append(self._button("Next unmarked", self._to_unmarked, "10.5em"))
        return widgets.HBox([self._menu, self._place, self._names, *buttons])

    def _marking_row(self) -> widgets.HBox:
        self._keys = widgets.Text(layout=_wide("2.5em")).add_class("islcv-keys")
        self._keys.observe(self._on_keys, "value")
        self._mark = _text("Mark", "5em")
        self._when(self._mark, self._type_mark)
        self._out_of = widgets.Label(layout=_wide("2.5em"))
        self._comment = widgets.Textarea(
            placeholder="A comment for this student",
            rows=1,
            continuous_update=False,
            layout=_wide(""),
        )
        self._when(self._comment, lambda rubric, text: rubric.set_comment(self._student, text))
        full = self._button("Full marks", self._full_marks, "7em")
        legend = widgets.HTML(f"<small>{_HELP}</small>", layout=_wide("16em"))
        return widgets.HBox([self._keys, legend, full, self._mark, self._out_of, self._comment])

    def _new_item_row(self) -> widgets.HBox:
        self._new_worth = widgets.Text(placeholder="Worth", layout=_wide("5em"))
        self._new_text = widgets.Text(
            placeholder="A new item: −1 deducts, +1 earns, no worth is a comment", layout=_wide("")
        )
        options = [("Start from full marks", False), ("Start from 0", True)]
        self._start = widgets.Dropdown(options=options, layout=_wide("13em"))
        self._when(self._start, lambda rubric, zero: rubric.start_from(zero=zero))
        add = self._button("Add", self._add_item, "4em")
        return widgets.HBox([add, self._new_worth, self._new_text, self._start])

    def _item_row(self, n: int) -> widgets.HBox:
        key = _ITEM_KEYS[n] if n < len(_ITEM_KEYS) else "Tick"
        tick = self._button(key, lambda rubric: rubric.toggle(self._student, n), "4em")
        worth, text = _text("Worth", "5em"), _text("Retired")
        self._when(worth, lambda rubric, new: self._change(rubric, n, worth=_worth(new)))
        self._when(text, lambda rubric, new: self._change(rubric, n, text=new.strip()))
        return widgets.HBox([tick, worth, text, widgets.Label(layout=_wide("13em"))])

    def _button(self, name: str, action: Callable[[Rubric], object], width: str) -> widgets.Button:
        button = widgets.Button(description=name, layout=_wide(width))
        button.on_click(lambda _: self._act(action))
        return button

    def _when(self, control: widgets.Widget, action: Callable[[Rubric, Any], object]) -> None:
        def changed(change: Any) -> None:
            if not self._is_drawing:
                self._act(lambda rubric: action(rubric, change.new))

        control.observe(changed, "value")

    def _act(self, action: Callable[..., object], **arguments: Any) -> None:
        try:
            with self._pile.rubric(self._question) as rubric:
                said = action(rubric, **arguments) if self._students else "Nobody answered this."
            self._status.value = escape(said if isinstance(said, str) else self._progress(rubric))
            self._draw(rubric)
        except (ValueError, OSError) as error:  # such as marks.csv being open in Excel
            self._status.value = f'<span class="islcv-lost">Not saved: {escape(str(error))}</span>'

    def _open(self, name: str) -> None:
        self._question = next(each for each in self._pile.questions if each.name == name)
        self._students, self._at = self._pile.students(self._question), 0
        self._brief.value, self._answer.value = self._pile.brief(self._question), ""
        self._shown, self._place.value = ("", ""), ""

    def _on_question(self, change: Any) -> None:
        self._open(change.new)
        self._act(self._to_unmarked, start=0)

    def _on_keys(self, change: Any) -> None:
        """Act on what was typed. The box is never emptied, which would race with fast typing."""
        for key in _inserted(change.old, change.new):
            self._act(self._press, key=key.lower())

    def _press(self, rubric: Rubric, key: str) -> object:
        if key in _ITEM_KEYS[: len(rubric.items)]:
            rubric.toggle(self._student, _ITEM_KEYS.index(key))
            return None
        actions: dict[str, Callable[[Rubric], object]] = {
            " ": partial(self._step, by=1),
            "b": partial(self._step, by=-1),
            "u": self._to_unmarked,
            "f": self._full_marks,
            "0": lambda rubric: rubric.set_mark(self._student, 0),
        }
        return actions[key](rubric) if key in actions else f"The key {key} does nothing."

    @property
    def _student(self) -> str:
        return self._students[self._at]

    def _step(self, _: Rubric, by: int) -> None:
        self._at = min(max(self._at + by, 0), len(self._students) - 1)

    def _to_unmarked(self, rubric: Rubric, start: int = 1) -> None:
        count = len(self._students)
        order = ((self._at + n) % count for n in range(start, start + count))
        self._at = next((n for n in order if rubric.mark(self._students[n]) is None), self._at)

    def _full_marks(self, rubric: Rubric) -> None:
        for n in rubric.ticks.get(self._student, []):
            if rubric.items[n].worth < 0:
                rubric.toggle(self._student, n)
        rubric.set_mark(self._student, self._question.points)

    def _type_mark(self, rubric: Rubric, text: str) -> None:
        rubric.set_mark(self._student, _worth(text) if text.strip() else None)

    def _add_item(self, rubric: Rubric) -> None:
        if not self._new_text.value.strip():
            raise ValueError("Write the item's text first.")
        item = Item(self._new_text.value.strip(), _worth(self._new_worth.value))
        if item.worth > 0 and not any(each.worth for each in rubric.items):
            rubric.start_from(zero=True)  # from full marks, it could earn nothing
        rubric.add_item(self._student, item)
        self._new_text.value = self._new_worth.value = ""

    def _change(self, rubric: Rubric, n: int, **changes: Any) -> str:
        typed = rubric.change_item(n, replace(rubric.items[n], **changes))
        kept = f", but for {len(typed)} whose mark was typed" * bool(typed)
        return f"Everyone who has the item is updated{kept}."

    def _progress(self, rubric: Rubric) -> str:
        left = sum(rubric.mark(student) is None for student in self._students)
        done = "All marked. Grade again to bring the scores and pages up to date."
        return f"Saved in marks.csv. {left} still to mark." if left else done

    def _draw(self, rubric: Rubric) -> None:
        if not self._students:
            return
        student, self._is_drawing = self._student, True
        try:
            if self._shown != (self._question.name, student):
                self._answer.value = self._pile.answer(self._question, student)
                self._shown = self._question.name, student
            name = f": <b>{escape(student)}</b>" * self._names.value
            self._place.value = f"Answer {self._at + 1} of {len(self._students)}{name}"
            self._mark.value = number(rubric.mark(student))
            self._out_of.value = f"/ {self._question.points:g}"
            self._comment.value, self._start.value = rubric.own_comment(student), rubric.from_zero
            self._draw_items(rubric)
        finally:
            self._is_drawing = False

    def _draw_items(self, rubric: Rubric) -> None:
        self._item_rows += map(self._item_row, range(len(self._item_rows), len(rubric.items)))
        for n, (item, row) in enumerate(zip(rubric.items, self._item_rows, strict=False)):
            tick, worth, text, count = row.children
            is_ticked = n in rubric.ticks.get(self._student, [])
            tick.button_style, tick.icon = ("primary", "check") if is_ticked else ("", "")
            worth.value, text.value = f"{item.worth:+g}" if item.worth else "", item.text
            count.value = f"given to {sum(n in each for each in rubric.ticks.values())}"
        self._items.children = self._item_rows[: len(rubric.items)]


def _inserted(old: str, new: str) -> str:
    while old and new and old[0] == new[0]:
        old, new = old[1:], new[1:]
    return new.removesuffix(old)


def _worth(text: str) -> float:
    signed = text.strip().replace("−", "-")
    size = read_number(signed.lstrip("+-") or "0")
    if size is None:
        raise ValueError(f"{text!r} is not a number.")
    return -size if signed.startswith("-") else size
