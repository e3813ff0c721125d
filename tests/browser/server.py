"""Real JupyterLab, opened by `coursekit start`, or another Jupyter, in a folder of the test's own."""

import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil

CLASSIC_CONFIG = '{"NotebookApp": {"ip": "127.0.0.1", "open_browser": false, "allow_root": true}}'
CONFIG = """{"ServerApp": {"ip": "127.0.0.1", "allow_root": true},
"JupyterNotebookApp": {"open_browser": false, "expose_app_in_browser": true},
"LabApp": {"open_browser": false, "expose_app_in_browser": true, "extension_manager": "readonly",
"check_for_updates_class": "jupyterlab.NeverCheckForUpdate"}}"""
PAGE_CONFIG = '{"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": true}}'


def _is_listening(port):
    """The log says that the server is running a little before it is."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    def __init__(self, home, program="coursekit start"):
        self.program = program.split()
        self.home, self.token, self.settings = home, secrets.token_hex(), home / "settings"
        (self.settings / "labconfig").mkdir(parents=True)
        (self.settings / "jupyter_server_config.json").write_text(CONFIG)
        (self.settings / "jupyter_notebook_config.json").write_text(CLASSIC_CONFIG)
        (self.settings / "labconfig" / "page_config.json").write_text(PAGE_CONFIG)

    def start(self):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url, log = f"http://127.0.0.1:{port}", self.home / "server.log"
        own = {
            "JUPYTER_PORT": str(port),
            "JUPYTER_TOKEN": self.token,
            "JUPYTER_CONFIG_DIR": str(self.settings),
        }
        with log.open("w") as file:
            command = [sys.executable, "-m", *self.program]
            self.process = psutil.Popen(
                command, cwd=self.home, env=os.environ | own, stdout=file, stderr=subprocess.STDOUT
            )
        deadline = time.monotonic() + 180
        while not _is_listening(port):
            assert self.process.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(0.2)

    def stop(self):
        with suppress(psutil.Error):
            for process in [*self.process.children(recursive=True), self.process]:
                with suppress(psutil.Error):
                    process.kill()
        self.process.wait()
