"""Real Chromium, and real JupyterLab opened by `coursekit start`."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.lab import Lab
from tests.support import lacking

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")  # no wider: Playwright keeps an event loop running while it is open
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        lacking("Chromium is not on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1300, "height": 1000})
    yield context.new_page()
    context.close()


@pytest.fixture
def lab(page, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, settings = secrets.token_hex(), tmp_path / "settings"
    (settings / "labconfig").mkdir(parents=True)
    (settings / "jupyter_server_config.json").write_text(
        '{"ServerApp": {"ip": "127.0.0.1"}, "LabApp": {"open_browser": false, "expose_app_in_browser": true,'
        '"extension_manager": "readonly", "check_for_updates_class": "jupyterlab.NeverCheckForUpdate"}}'
    )
    (settings / "labconfig" / "page_config.json").write_text(
        '{"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": true}}'
    )
    environment = {"JUPYTER_PORT": str(port), "JUPYTER_TOKEN": token, "JUPYTER_CONFIG_DIR": str(settings)}
    with (tmp_path / "server.log").open("w") as log:
        command = [sys.executable, "-m", "coursekit", "start"]
        server = psutil.Popen(
            command, cwd=tmp_path, env=os.environ | environment, stdout=log, stderr=subprocess.STDOUT
        )
    try:
        while "is running at" not in (tmp_path / "server.log").read_text(errors="replace"):
            assert server.poll() is None and time.time() - server.create_time() < 120, (
                "JupyterLab did not start"
            )
            time.sleep(0.2)
        yield Lab(page, f"http://127.0.0.1:{port}", token, tmp_path / "my-course")
    finally:
        with suppress(psutil.Error):
            for process in [*server.children(recursive=True), server]:
                with suppress(psutil.Error):
                    process.kill()
        server.wait()
