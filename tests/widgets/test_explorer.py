"""What holds for every widget. Each lesson's own file checks the numbers that it computes."""

import re
from itertools import product

import matplotlib
import numpy as np
import pytest

from islcv.plots.style import STYLE
from islcv.widgets import Explorer, explorers, slider
from islcv.widgets.controls import extremes

every_widget = pytest.mark.parametrize(
    "kind", explorers(), ids=lambda kind: f"{kind.__module__.rpartition('.')[2]}-{kind.__name__}"
)


def frame(widget):
    return [(ax.get_xlim(), ax.get_ylim(), ax.get_position().bounds) for ax in widget.figure.axes]


@every_widget
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_every_corner_draws_on_still_axes_and_leaves_nothing_behind(kind):
    widget = kind()
    start, picture, axes = widget.values, widget.image.value, frame(widget)
    for corner in product(*map(extremes, widget.controls.values())):
        widget.set(**dict(zip(widget.controls, corner, strict=True)))
        assert frame(widget) == axes
        assert not re.search(r"\b(nan|inf)\b", widget.caption.value), corner
    widget.set(**start)
    assert widget.image.value == picture


@every_widget
def test_every_control_changes_the_picture(kind):
    widget = kind()
    for name, control in widget.controls.items():
        start, pictures = control.value, set()
        for value in extremes(control):
            control.value = value
            pictures.add(bytes(widget.image.value))
        assert len(pictures) == len(extremes(control)), name
        control.value = start


class Reciprocal(Explorer):
    alt = "A level line."

    def compute(self, x):
        return 1 / x

    def backdrop(self, figure):
        self.ax = figure.subplots()

    def draw(self, result):
        self.ax.plot([0.2, 0.8], [result, result])

    def readout(self, result):
        return f"<{result}>"


@pytest.fixture
def widget():
    return Reciprocal(x=slider("x", 0, 5, value=2))


def test_the_blitted_picture_equals_a_full_redraw(widget):
    widget.set(x=4)
    blitted = np.array(widget.figure.canvas.buffer_rgba())
    with matplotlib.rc_context(STYLE):
        widget.figure.canvas.draw()
    assert np.array_equal(blitted, widget.figure.canvas.buffer_rgba())


def test_an_error_is_shown_until_the_next_good_value(widget):
    with pytest.raises(ZeroDivisionError):
        widget.controls["x"].value = 0
    assert "ZeroDivisionError" in widget.caption.value
    widget.controls["x"].value = 4
    assert "Error" not in widget.caption.value
    assert widget.result == 0.25


def test_without_a_kernel_there_is_a_described_picture_and_the_readout(widget):
    bundle = widget.still()
    assert bundle["text/plain"] == "A level line."
    assert 'alt="A level line."' in bundle["text/html"]
    assert "&lt;0.5&gt;" in bundle["text/html"]
