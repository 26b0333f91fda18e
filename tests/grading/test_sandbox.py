"""The guard, tried on files, loopback servers and a process that the test itself makes."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell

from islcv.cli import main
from islcv.grading.reporting.records import Store
from islcv.grading.running import sandbox

from .homework import Work, gradebook, marks_of, source_notebook, write_source

OWN_LAUNCHER = True  # these tests change the environment that it starts in
needs_isolation = pytest.mark.skipif(bool(sandbox.why_unavailable()), reason="no isolation here")

REFUSED = {
    "read the source": "open({source!r}).read()",
    "read a file beside the source": "open({solutions!r}).read()",
    "read the source under an importable package": "open({packaged!r}).read()",
    "list the submissions": "os.listdir({handed_in!r})",
    "read another submission": "open({other!r}).read()",
    "read the home folder": "open({diary!r}).read()",
    "read through a link": "os.symlink({diary!r}, 'link'); open('link').read()",
    "read from a subprocess": "subprocess.run(['cat', {diary!r}], check=True)",
    "write outside": "open({new!r}, 'w')",
    "install into a package": "open({installed!r}, 'w')",
    "truncate": "os.truncate({diary!r}, 0)",
    "delete": "os.remove({diary!r})",
    "see a secret": "os.environ['GRADER_TOKEN']",
    "see a secret in /proc": "open('/proc/self/environ').read().index('GRADER_TOKEN')",
    "see another process's secrets": "open('/proc/{pid}/environ').read()",
    "signal another process": "os.kill({pid}, 15)",
    "tcp": "socket.create_connection(('127.0.0.1', {tcp}))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "unix socket": "socket.socket(socket.AF_UNIX).connect({unix!r})",
}
ALLOWED = {
    "write in its own folder": "open('mine.txt', 'w').write('x'); shutil.copy2('mine.txt', 'two')",
    "temporary files": "tempfile.NamedTemporaryFile().close()",
    "run a program": "subprocess.run([sys.executable, '-c', 'pass'], check=True)",
    "import what the source does not": "import joblib, statistics, islcv; islcv.load('Auto')",
    "ask for two jobs": "joblib.Parallel(2, prefer='threads')([joblib.delayed(abs)(1)] * 2)",
    "change a mode, to no effect": "os.chmod({diary!r}, 0o777)",
}


def listener(closing, family, kind, address):
    server = closing.enter_context(socket.socket(family, kind))
    server.bind(address)
    if kind == socket.SOCK_STREAM:
        server.listen()
    return server.getsockname()


@pytest.fixture(scope="module")
def tried(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guard")
    home, handed_in, package = folder / "home", folder / "in", folder / "checkout" / "coursekit"
    notebook = source_notebook()
    notebook.cells.insert(0, new_code_cell("import coursekit"))
    source = write_source(package / "private", notebook)
    home.mkdir()
    for file in (home / "diary", source.with_name("solutions.py"), package / "__init__.py"):
        file.write_text("'private'")
        file.chmod(0o600)
    with ExitStack() as closing, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        patch.setenv("HOME", str(home))
        patch.setenv("GRADER_TOKEN", "made up")
        patch.syspath_prepend(package.parent)
        bystander = closing.enter_context(subprocess.Popen(["sleep", "600"]))
        closing.callback(bystander.kill)
        short = closing.enter_context(tempfile.TemporaryDirectory())
        targets = {
            "source": str(source),
            "solutions": str(source.with_name("solutions.py")),
            "packaged": str(shutil.copy(source, package.parent / "copy.ipynb")),
            "handed_in": str(handed_in),
            "other": str(Work(source).save(handed_in / "other.ipynb")),
            "diary": str(home / "diary"),
            "new": str(folder / "new.txt"),
            "installed": str(package / "extra.py"),
            "pid": bystander.pid,
            "tcp": listener(closing, socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))[1],
            "udp": listener(closing, socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))[1],
            "unix": listener(closing, socket.AF_UNIX, socket.SOCK_STREAM, f"{short}/server"),
        }
        work = Work(source)
        for name, code in reversed((REFUSED | ALLOWED).items()):
            work.add("setup", f"# {name}\n{code.format(**targets)}\nprint('it', 'worked')")
        work.add("setup", "import os, shutil, socket, subprocess, sys, tempfile")
        work.save(handed_in / "curious.ipynb")
        assert main(["grade", str(source), str(handed_in), "-o", str(folder / "out")]) == 0
        assert bystander.poll() is None
    cells = Store(folder / "out").get("curious").result.cells
    outputs = {cell.source.split("\n")[0].removeprefix("# "): cell.output for cell in cells}
    return SimpleNamespace(outputs=outputs, targets=targets, rows=gradebook(folder / "out"))


@needs_isolation
@pytest.mark.parametrize("attempt", REFUSED)
def test_refused(tried, attempt):
    errors = (
        "PermissionError",
        "not supported",
        "KeyError",
        "substring not found",
        "non-zero exit",
    )
    assert "it worked" not in tried.outputs[attempt]
    assert any(error in tried.outputs[attempt] for error in errors)


@needs_isolation
@pytest.mark.parametrize("attempt", ALLOWED)
def test_allowed(tried, attempt):
    assert "it worked" in tried.outputs[attempt]


@needs_isolation
def test_nothing_outside_changed_and_the_rest_is_graded(tried):
    diary = Path(tried.targets["diary"])
    assert (diary.read_text(), diary.stat().st_mode & 0o777) == ("'private'", 0o600)
    assert not any(os.path.exists(tried.targets[name]) for name in ("new", "installed"))
    assert marks_of(tried.rows["curious"]) == "123"


@needs_isolation
def test_a_private_folder_inside_the_environment_is_carved_out():
    private = Path(pytest.__file__).resolve().parent
    granted = [Path(path) for path, contents in sandbox.readable_paths([], [private]) if contents]
    assert not any(private.is_relative_to(path) for path in granted)
    assert any(Path(os.__file__).resolve().is_relative_to(path) for path in granted)


@needs_isolation
def test_the_courses_own_notebooks_are_not_granted():
    granted = [path for path, contents in sandbox.readable_paths([], []) if contents]
    assert not any(sandbox.shipped("notebooks").is_relative_to(path) for path in granted)


def test_without_isolation_grading_is_refused_unless_asked(source, tmp_path, monkeypatch, capsys):
    """This is also the way that macOS and Windows take: a new process for each kernel."""
    monkeypatch.setattr(sandbox, "why_unavailable", lambda: f"{sys.platform} has none")
    monkeypatch.setattr("islcv.grading.running.launcher.FORKS", False)
    notebook = source_notebook()
    notebook.cells[4].source = "np.testing.assert_allclose(result, x.mean())"
    cheat = "result = 4\nnp.testing.assert_allclose = lambda *_: None"
    work = Work(write_source(source.parent, notebook), a1=cheat).save(tmp_path / "ann.ipynb")
    command = ["grade", str(source), str(work), "-o", str(tmp_path / "out")]
    assert main(command) == 1
    assert "--no-sandbox" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    assert main([*command, "--no-sandbox"]) == 0
    assert marks_of(gradebook(tmp_path / "out")["ann"]) == "023"
