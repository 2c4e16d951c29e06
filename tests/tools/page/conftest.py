import os
import shutil

import pytest
from page import Page, Report, built
from selenium.webdriver import Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service

FLAGS = """headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update
    disable-sync disable-dev-shm-usage disable-smooth-scrolling window-size=1280,1040
    disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess disable-site-isolation-trials"""

# It takes a third less time than the whole browser. Debian's script of that name would leave it running at the end.
HEADLESS_SHELL = "/usr/lib/chromium/chromium-headless-shell"


def installed(program):
    path = shutil.which(program)
    assert path, f"{program} is not in PATH; scripts/test installs it"
    return path


@pytest.fixture(scope="session")
def driver():
    options = ChromeOptions()
    options.binary_location = HEADLESS_SHELL if os.path.exists(HEADLESS_SHELL) else installed("chromium")
    for flag in FLAGS.split() + (["no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with Chrome(service=Service(installed("chromedriver")), options=options) as chrome:
        yield chrome


@pytest.fixture
def page(driver):
    """At 1280 pixels. Whatever the page writes to the console, or throws, fails the test."""
    page = Page(driver)
    page.resize(1280)
    yield page
    assert [entry["message"] for entry in driver.get_log("browser")] == []


@pytest.fixture(params=[1280, 800])
def each_width(request, page):
    page.resize(request.param)
    return request.param


@pytest.fixture
def report(tmp_path):
    return Report(tmp_path)


@pytest.fixture(scope="session")
def matmul(tmp_path_factory):
    """The ping-pong matmul of the demo, whose second launch has two buffers."""
    return Report(tmp_path_factory.mktemp("matmul")).run(built("grouped_matmul"))


@pytest.fixture(scope="session")
def rows(tmp_path_factory):
    return Report(tmp_path_factory.mktemp("rows")).run_rows()
