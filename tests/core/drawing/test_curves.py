from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from islcv import plots


def draw(labels, se=0.5):
    error = pd.Series(np.arange(len(labels), 0.0, -1), index=labels)
    se = pd.Series(se, index=labels)
    ax = plots.cv_curve(error, se, best=labels[-1], best_one_se=labels[0], loss_name="MSE")
    ax.figure.canvas.draw()
    return ax


@pytest.mark.parametrize(
    ("labels", "scale"),
    [
        (list(range(1, 51)), "linear"),
        ([0.0, 0.1, 10.0], "linear"),
        (list(np.logspace(-3, 3, 7)), "log"),
        ([1, 2, 5, 10, 20, 50, 100], "log"),
    ],
)
def test_numeric_labels_stand_at_their_values(labels, scale):
    ax = draw(labels)
    assert ax.get_xscale() == scale
    assert list(ax.lines[0].get_xdata()) == labels


@pytest.mark.parametrize("labels", [["tree", "mpg ~ $x^$"], ["only"], [1, "a"], [(1, 2), (3, 4)]])
def test_other_labels_are_written_as_they_are(labels):
    assert [tick.get_text() for tick in draw(labels).get_xticklabels()] == list(map(str, labels))


def test_the_chosen_models_and_the_one_se_line_are_marked():
    ax = draw([1, 2, 3])
    marks = {line.get_label(): line.get_xydata().tolist() for line in ax.lines}
    assert marks["lowest: 3"] == [[3, 1]]
    assert marks["simplest within one SE: 1"] == [[1, 3]]
    assert [[0, 1.5], [1, 1.5]] in marks.values()


def test_without_a_standard_error_only_the_lowest_is_marked():
    assert [text.get_text() for text in draw([1, 2], np.nan).get_legend().texts] == ["lowest: 2"]


def test_a_wild_fit_does_not_set_the_scale():
    ax = plots.points(pd.DataFrame({"x": [0, 1], "y": [0, 1]}), "x", "y")
    plots.fitted_curves(pd.DataFrame({"wild": [0, 1e6]}), ax=ax)
    assert ax.get_ylim()[1] < 2


def test_labels_of_curves_that_end_together_do_not_overlap():
    ax = plots.error_curves(pd.DataFrame({"a": [0, 5], "b": [1, 5], "c": [2, 5.01]}))
    ax.set_ylim(0, 4)
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert len(boxes) == 3
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(box.x1, box.y1) for box in boxes)
