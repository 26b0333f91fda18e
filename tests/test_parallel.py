import io
import subprocess
import sys
import threading
import time
import warnings

import joblib
import nbformat
import pandas as pd
import pytest
import sklearn
from distributed import Client, LocalCluster, get_client, get_task_stream
from jupyter_client.manager import run_kernel
from nbclient import NotebookClient
from sklearn.ensemble import RandomForestRegressor

import islcv
from islcv import parallel

SLOW_WORK = """
import time
from islcv import parallel
parallel.PATIENCE = 0.05
print("before")
done = list(parallel.run(time.sleep, [(0.06,)] * 5, 5))
"""


def fold_errors(n_jobs):
    models = {"unseeded forest": RandomForestRegressor(3), "spline": "mpg ~ bs(weight, df=5)"}
    data = islcv.load("Auto").drop(columns="name")
    return islcv.cross_validate(
        models, data, islcv.kfold(4), target="mpg", n_jobs=n_jobs
    ).fold_errors


def test_two_processes_give_the_numbers_of_one():
    pd.testing.assert_frame_equal(fold_errors(2), fold_errors(None), rtol=1e-12)


def test_a_dask_cluster_gives_the_numbers_of_one_process():
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        # Dask's own start-up races if two threads of a worker first ask for its client at once.
        client.submit(lambda: get_client().id).result()
        with get_task_stream(client) as tasks, joblib.parallel_config(backend="dask"):
            on_cluster = fold_errors(-1)
        assert tasks.data
    pd.testing.assert_frame_equal(on_cluster, fold_errors(None), rtol=1e-12)


@pytest.mark.parametrize(("patience", "shown"), [(0, True), (60, False)])
def test_a_terminal_gets_a_bar_only_for_long_work(monkeypatch, patience, shown):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stderr", terminal)
    monkeypatch.setattr(parallel, "PATIENCE", patience)
    assert list(parallel.run(abs, [(-1,), (-2,)], 2)) == [1, 2]
    assert ("Fitting" in terminal.getvalue()) == shown


def test_a_live_notebook_gets_a_bar_that_ends_empty():
    messages = []
    with run_kernel() as client:
        client.execute_interactive(SLOW_WORK, allow_stdin=True, output_hook=messages.append)
    shown = [m["content"]["data"] for m in messages if "display_data" in m["msg_type"]]
    assert any("Fitting" in data.get("text/plain", "") for data in shown)
    assert shown[-1] == {}


def test_a_notebook_run_by_a_program_stores_no_bar():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SLOW_WORK)])
    outputs = NotebookClient(notebook).execute().cells[0].outputs
    assert [output.get("text") for output in outputs] == ["before\n"]


FIRST_USE_IN_THREADS = """
import time
from concurrent.futures import ThreadPoolExecutor
import islcv

def fit(turn):
    time.sleep(0.02 * turn)
    return islcv.fit("mpg ~ bs(weight, df=5)", auto)

auto = islcv.load("Auto")
print(len(list(ThreadPoolExecutor(8).map(fit, range(8)))))
"""


def test_threads_may_race_to_the_first_formula_of_a_process():
    assert subprocess.check_output([sys.executable, "-c", FIRST_USE_IN_THREADS]).strip() == b"8"


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_workers_have_the_settings_of_scikit_learn_that_the_caller_has(backend):
    def settings():
        return list(parallel.run(sklearn.get_config, [()] * 3, 3, n_jobs=2))

    with joblib.parallel_config(backend=backend):
        with sklearn.config_context(transform_output="pandas"):
            assert settings() == [sklearn.get_config()] * 3
        assert settings() == [sklearn.get_config()] * 3


def test_threads_that_overlap_lose_no_warning():
    first_in, second_in = threading.Event(), threading.Event()

    def overlapping(name):
        """The first to start is the first to end, which catch_warnings cannot bear."""
        if name == "first":
            first_in.set()
            second_in.wait(10)
        else:
            first_in.wait(10)
            second_in.set()
            time.sleep(0.05)
        warnings.warn(name, stacklevel=1)

    with warnings.catch_warnings(record=True) as heard, joblib.parallel_config(backend="threading"):
        warnings.simplefilter("default")
        filters = list(warnings.filters)
        list(parallel.run(overlapping, [("first",), ("second",)], 2, n_jobs=2))
        warnings.warn("later", stacklevel=1)
        assert warnings.filters == filters
    assert [str(warning.message) for warning in heard] == ["first", "second", "later"]
