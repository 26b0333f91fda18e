from islcv import plots
from islcv.core.drawing.style import looks


def test_roles_keep_their_colours_and_other_labels_take_turns():
    colors = [look["color"] for look in looks(["Test error", 1, "training", "testy"])]
    assert colors == [plots.TEST, plots.SERIES[0], plots.TRAINING, plots.SERIES[1]]
