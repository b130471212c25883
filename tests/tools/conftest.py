import os
import shutil
import subprocess
from pathlib import Path

import pytest
from page import Page
from selenium import webdriver

SITE = Path(__file__).parents[2] / "bindings" / "web" / "site" / "index.html"
FORMS = ["chromium-gui", "firefox-static", "chromium-static", "firefox-gui"]


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "forms: the browser and board combinations to run by default"
    )
    config.addinivalue_line("markers", "only: the only combinations that the test supports")


def pytest_generate_tests(metafunc):
    """A board test runs in the forms that it names, or in all if INAROW_ALL_FORMS is set."""
    if "page" in metafunc.fixturenames:
        only, named = (metafunc.definition.get_closest_marker(it) for it in ["only", "forms"])
        usual = FORMS if os.environ.get("INAROW_ALL_FORMS") else named.args if named else FORMS[:1]
        metafunc.parametrize("page", only.args if only else usual, indirect=True)


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["headless", "no-sandbox", "disable-gpu", "disable-background-networking"]:
        options.add_argument(f"--{flag}")
    options.add_argument("--window-size=1280,900")
    preferences = {
        "download.default_directory": str(downloads),
        "profile.default_content_setting_values.automatic_downloads": 1,
    }
    options.add_experimental_option("prefs", preferences)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as browser:
        yield browser


@pytest.fixture(scope="session")
def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    for flag in ["--headless", "--width=1280", "--height=900"]:
        options.add_argument(flag)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as browser:
        yield browser


@pytest.fixture(scope="module")
def gui(request, tmp_path_factory):
    """Starts `inarow gui` with the module's GUI_FLAGS, and yields its address and folder."""
    folder = tmp_path_factory.mktemp("gui")
    command = ["inarow", "gui", "--no-open", "--port=0", "--hash=16", "--threads=1"]
    command += getattr(request.module, "GUI_FLAGS", [])
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder) as server:
        yield server.stdout.readline().strip(), folder
        assert server.poll() is None
        server.kill()


@pytest.fixture
def page(request, gui, downloads):
    """The board, not yet opened, in a browser whose storage is wiped afterwards."""
    name, form = request.param.split("-")
    address = gui[0] if form == "gui" else SITE.as_uri()
    page = Page(request.getfixturevalue(name), address, downloads)
    yield page
    try:
        page.check_for_faults()
    finally:
        page.wipe()
