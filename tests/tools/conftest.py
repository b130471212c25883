import shutil
import subprocess

import pytest
from selenium import webdriver


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["headless", "no-sandbox", "disable-gpu", "disable-background-networking"]:
        options.add_argument(f"--{flag}")
    options.add_argument("--window-size=1280,900")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as browser:
        yield browser


@pytest.fixture(scope="module")
def gui(tmp_path_factory):
    """The address of `inarow gui`, and the folder that it runs in."""
    folder = tmp_path_factory.mktemp("gui")
    command = ["inarow", "gui", "--no-open", "--port=0", "--hash=16"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder) as server:
        yield server.stdout.readline().strip(), folder
        assert server.poll() is None
        server.kill()
