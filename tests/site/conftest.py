import pytest
from playwright.sync_api import sync_playwright

from tools.browser import HEIGHT, WIDTH, find_chromium

# The first two are pages that each window would load for an address bar that nobody sees. This list
# replaces Playwright's, so the rest repeat those of its own that keep Chromium steady and offline.
UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,DestroyProfileOnBrowserClose,"
    "HttpsUpgrades,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying"
)


@pytest.fixture(scope="module")
def chromium():
    if find_chromium() is None:
        pytest.skip("no Chromium for the browser test: put it on the PATH, or name it in CHROMIUM")
    switches = ["--disable-gpu", f"--disable-features={UNWANTED}"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=switches) as browser,
    ):
        yield browser


@pytest.fixture(scope="module")
def tab(chromium):
    """One tab serves many tests, since a new one costs more than most of them do."""
    return chromium.new_context(offline=True).new_page()


@pytest.fixture
def page(tab):
    """A new reader with no network. A script's error or a missing file fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "requestfailed": lambda r: "ABORTED" in r.failure or faults.append(r.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    for other in tab.context.pages[1:]:
        other.close()
    tab.evaluate("location.protocol === 'file:' && localStorage.clear()")
    assert faults == []
