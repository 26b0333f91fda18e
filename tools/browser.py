"""Drive the lessons in real JupyterLab, in Chromium, on a screen the size of a projector's."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, Page, sync_playwright

WIDTH, HEIGHT = 1280, 720
PATIENCE = 120  # seconds
CONTROLS = ".widget-slider .noUi-handle, .widget-dropdown select, .widget-checkbox input, button"
ERRORS = ".islcv-error, .jupyter-widgets-error-widget, [data-mime-type$='jupyter.stderr']"
FLAGS = [
    "--disable-gpu",
    # With a roomy heap from the start, a page collects its garbage far less often.
    "--js-flags=--initial-old-space-size=1000 --min-semi-space-size=32",
    # The first two are pages that each window would load for an address bar that nobody sees. This
    # list replaces Playwright's, so the rest are those of its own that keep it steady and offline.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,"
    "DestroyProfileOnBrowserClose,HttpsUpgrades,MediaRouter,OptimizationHints,"
    "NetworkTimeServiceQuerying",
]
# By default JupyterLab asks the internet for news.
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Every cell is on the page at once, and not only those in view.
    "notebook-extension/tracker": {"windowingMode": "none"},
}
# Other tests need nbgrader, which brings these extensions. A student has none of them.
LAB_EXTRAS = ["@jupyter/nbgrader", "@jupyter-notebook/lab-extension"]
SERVER_EXTRAS = ["notebook"] + [
    f"nbgrader.server_extensions.{name}"
    for name in ("assignment_list", "course_list", "formgrader", "validate_assignment")
]


def find_chromium() -> str | None:
    """The browser named by the environment variable CHROMIUM, or else one on the PATH."""
    usual = ["chromium", "chromium-browser", "google-chrome"]
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else usual
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def headless_chromium() -> Iterator[Browser]:
    """Start that browser, and stop it on exit."""
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS) as browser,
    ):
        yield browser


@dataclass
class Lesson:
    """A notebook that is open in JupyterLab."""

    page: Page

    def command(self, name: str) -> None:
        """Run one of JupyterLab's commands and wait for it."""
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    @contextmanager
    def out_of_sight(self) -> Iterator[None]:
        """Hide the cells meanwhile, so that the browser lays them out once and not at each step."""
        rule = self.page.add_style_tag(content=".jp-Notebook {display: none}")
        try:
            yield
        finally:
            rule.evaluate("rule => rule.remove()")

    def run_all(self) -> None:
        """Run every cell, and wait for the widgets' pictures."""
        self.command("notebook:clear-all-cell-outputs")
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(_WIDGETS_ARE_DRAWN)

    def errors(self) -> list[str]:
        """Every traceback, warning and widget error on the page."""
        return self.page.locator(ERRORS).all_text_contents()

    def widgets(self) -> list[Locator]:
        """The live widgets, from the top down."""
        return self.page.locator(".jp-OutputArea-output .widget-vbox:has(img.widget-image)").all()

    def save(self) -> None:
        """Save the notebook, as Ctrl+S does."""
        self.page.evaluate("jupyterapp.shell.currentWidget.context.save()")


_WIDGETS_ARE_DRAWN = """() => {
    const expected = jupyterapp.shell.currentWidget.model.toJSON().cells
        .flatMap(cell => cell.outputs ?? [])
        .filter(output => String(output.data?.['text/html']).includes('islcv-still'))
    const drawn = [...document.querySelectorAll('.islcv-live')]
        .filter(box => [...box.querySelectorAll('img')].every(image => image.naturalWidth))
    return drawn.length >= expected.length
        || document.querySelector('.jupyter-widgets-error-widget')
}"""


def controls(widget: Locator) -> list[Locator]:
    """A widget's sliders, menus, tick boxes and buttons."""
    return widget.locator(CONTROLS).all()


def picture(widget: Locator) -> str:
    """The pixels that a widget shows, as text. One that cannot be seen is an error."""
    return widget.evaluate(_PIXELS)


_PIXELS = """box => {
    const image = box.querySelector('img'), canvas = document.createElement('canvas')
    if (!image.checkVisibility({opacityProperty: true, visibilityProperty: true})
        || !image.clientWidth || !image.clientHeight)
        throw new Error('The picture is hidden.')
    canvas.width = image.clientWidth
    canvas.height = image.clientHeight
    canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height)
    return canvas.toDataURL()
}"""


def move(widget: Locator, control: Locator) -> float:
    """Move a control one step, as a user would. Returns the seconds until a new picture shows."""
    box, node = widget.element_handle(), control.element_handle()  # Each search takes a while.
    node.scroll_into_view_if_needed()
    box.evaluate(_WATCH_PICTURE)
    if node.get_attribute("role") == "slider":
        at_end = node.get_attribute("aria-valuenow") == node.get_attribute("aria-valuemax")
        node.press("ArrowLeft" if at_end else "ArrowRight")
    elif node.evaluate("node => node.tagName") == "SELECT":
        node.select_option(index=node.evaluate("node => (node.selectedIndex + 1) % node.length"))
    else:
        node.click()
    return box.evaluate("box => box.changed") / 1000


_WATCH_PICTURE = """box => {
    let start
    for (const type of ['keydown', 'change', 'click'])
        addEventListener(type, () => { start ??= performance.now() }, {capture: true, once: true})
    box.changed = new Promise((done, fail) => {
        const shown = () => done(performance.now() - start)
        box.addEventListener('load', shown, {capture: true, once: true})
        setTimeout(() => fail(new Error('The picture did not change.')), 30000)
    })
}"""


class Lab:
    """A JupyterLab server on loopback, with settings of its own, and a browser to visit it."""

    def __init__(self, browser: Browser, folder: Path) -> None:
        self.browser, self.folder = browser, folder
        self._start()

    @contextmanager
    def open(self, notebook: Path) -> Iterator[Lesson]:
        """Open a notebook. One from elsewhere is copied in, so that autosave cannot touch it."""
        if notebook.parent != self.folder:
            shutil.copy(notebook, self.folder)
        lesson = Lesson(self._page)
        with lesson.out_of_sight():
            self._page.evaluate(_OPEN, notebook.name)
            self._page.wait_for_function(_KERNEL_IS_IDLE)
        try:
            yield lesson
        finally:
            self._page.evaluate(_CLOSE)

    def restart(self) -> None:
        """Stop the server and start it again on the same folder, as on the next day."""
        self.stop()
        self._start()

    def stop(self) -> None:
        """Close the page and stop the server."""
        self._page.close()
        self._server.terminate()
        self._server.wait()

    def _start(self) -> None:
        token = secrets.token_hex()
        self._page = self.browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        self._page.set_default_timeout(PATIENCE * 1000)
        self._server = _start_server(self.folder, token)
        try:
            self._page.goto(f"{_wait_for_url(self._server, self.folder)}lab?reset&token={token}")
            self._page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        except BaseException:
            self.stop()
            raise


_OPEN = """async path => {
    await (window.stopping ??= {})[path]
    const panel = await jupyterapp.commands.execute('docmanager:open', {path})
    await panel.revealed
    jupyterapp.shell.activateById(panel.id)
}"""
_KERNEL_IS_IDLE = (
    "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
)
# A kernel takes a second to stop, and only its own notebook need wait for that.
_CLOSE = """() => {
    const panel = jupyterapp.shell.currentWidget, {path, id} = panel.sessionContext.session ?? {}
    panel.dispose()
    if (id) stopping[path] = jupyterapp.serviceManager.sessions.shutdown(id)
}"""


@contextmanager
def jupyterlab() -> Iterator[Lab]:
    """Start JupyterLab and Chromium. Stop both on exit."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, headless_chromium() as browser:
        lab = Lab(browser, Path(folder))
        try:
            yield lab
        finally:
            lab.stop()


def _start_server(folder: Path, token: str) -> subprocess.Popen[bytes]:
    for plugin, values in SETTINGS.items():
        _write(folder / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings", values)
    page = {"disabledExtensions": dict.fromkeys(LAB_EXTRAS, True)}
    _write(folder / "config" / "labconfig" / "page_config.json", page)
    server = {"ServerApp": {"jpserver_extensions": dict.fromkeys(SERVER_EXTRAS, False)}}
    _write(folder / "config" / "jupyter_server_config.json", server)
    shutil.rmtree(folder / "runtime", ignore_errors=True)  # It holds the last server's address.
    environment = os.environ | {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(folder / "config"),
        "JUPYTER_DATA_DIR": str(folder / "jupyter"),  # where it records which notebooks it trusts
        "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(folder / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / "workspaces"),
    }
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    options += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with (folder / "server.log").open("wb") as log:
        return subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)


def _write(file: Path, settings: object) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(settings), encoding="utf-8")


def _wait_for_url(server: subprocess.Popen[bytes], folder: Path) -> str:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        # The server writes its address, and then a page that redirects there.
        if any(folder.glob("runtime/jpserver-*-open.html")):
            return json.loads(next(folder.glob("runtime/jpserver-*.json")).read_bytes())["url"]
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start:\n" + (folder / "server.log").read_text("utf-8"))
