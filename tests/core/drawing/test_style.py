import subprocess
import sys

from islcv import plots
from islcv.core.drawing.style import looks


def test_importing_islcv_leaves_matplotlib_alone():
    code = "import sys, islcv, islcv.plots; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_roles_keep_their_colours_and_other_labels_take_turns():
    colors = [look["color"] for look in looks(["Test error", 1, "training", "testy"])]
    assert colors == [plots.TEST, plots.SERIES[0], plots.TRAINING, plots.SERIES[1]]
