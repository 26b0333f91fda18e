"""Settings for the whole test run: the doctests, the notebooks and tests/."""

import gc
import os
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).parent
sys.path.insert(0, str(ROOT))  # for tools/, which is not installed
# The workers already fill the cores, and threads that wait for one slow a fit tenfold. This must
# come before numpy is imported. The notebooks' kernels inherit it.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
STARTUP = ROOT / "tests" / "startup"
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.getenv("PYTHONPATH"), str(STARTUP)]))
runpy.run_path(str(STARTUP / "sitecustomize.py"))


def pytest_configure(config: pytest.Config) -> None:
    # Set here and not in pyproject.toml, where a path would depend on the working directory.
    config.option.nbval_sanitize_with = str(ROOT / "tools" / "nbval.cfg")
    config.option.nbval_current_env = True


def pytest_collection_finish() -> None:
    """Only a process that runs tests gets here: the one that starts the workers need not wait."""
    import matplotlib

    matplotlib.use("Agg")
    gc.freeze()  # or every full collection would go through all the libraries again


@pytest.fixture(autouse=True)
def close_figures() -> Iterator[None]:
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
