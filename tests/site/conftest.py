import pytest

from tools.browser import HEIGHT, WIDTH, find_chromium, headless_chromium


@pytest.fixture(scope="module")
def chromium():
    if find_chromium() is None:
        pytest.skip("no Chromium for the browser test: put it on the PATH, or name it in CHROMIUM")
    with headless_chromium() as browser:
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
