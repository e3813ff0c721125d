"""Jupyter Notebook, in whichever version is installed: 7, or the classic one that Colab's versions bring."""

import json
import re

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.server import Server
from tests.support import answer_source, write_notebook

pytestmark = pytest.mark.full

LIKE_COLAB = """
import sys, types
from coursekit.views import stage

def no_loop():
    raise RuntimeError("no task runs between cells")

sys.modules["google.colab"] = types.ModuleType("google.colab")
stage.asyncio = types.SimpleNamespace(get_running_loop=no_loop)
"""
CELLS = [
    "import coursekit\ncheck = coursekit.lesson(0)\n"
    + answer_source("towards")
    + "check('towards', towards)",
    'coursekit.play("gems", "champion", "random")',
    'live = coursekit.play("gems", "me", "random")\nlive',
    'from coursekit.games.football.lab import MatchPanel\nMatchPanel("random", "random", games=1)',
    "print('ticks', len(live.match.history) > 3, 'clock', live.clock)",
]


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path, "notebook")
    yield server
    server.stop()


@pytest.mark.parametrize("kernel", ["", LIKE_COLAB], ids=["jupyter", "like colab"])
def test_feedback_replays_and_panels(kernel, server, page, tmp_path):
    file = write_notebook(tmp_path / "a.ipynb", kernel + CELLS[0], *CELLS[1:])
    server.start()
    page.set_viewport_size({"width": 1280, "height": 3000})
    page.goto(f"{server.url}/notebooks/a.ipynb?token={server.token}")
    ready = "window.Jupyter?.notebook?.kernel?.info_reply?.status || window.jupyterapp?.shell.currentWidget"
    page.wait_for_function(f"{ready}?.sessionContext?.session?.kernel?.status === 'idle'", timeout=120_000)
    cells = page.locator(".code_cell, .jp-CodeCell")

    def run(number):
        cells.nth(number).locator(".CodeMirror, .cm-content").click()
        page.keyboard.press("ControlOrMeta+Enter")
        return cells.nth(number)

    expect(run(0)).to_contain_text("2 / 2", timeout=120_000)
    expect(run(1).locator(".counter")).to_have_text(re.compile(r"^[1-9]\d* /"))

    game = run(2)
    expect(game.locator(".caption")).to_contain_text("Click the board")
    game.locator("canvas").click()
    expect(game.locator(".caption")).not_to_contain_text("Click the board")
    for key in "ddaaswdd":  # each is also a notebook's shortcut
        page.keyboard.press(key, delay=250)
    page.keyboard.press("Escape")
    expect(game.locator(".caption")).to_contain_text("Click the board")

    match = run(3)
    match.locator(".widget-dropdown select").last.select_option(index=2)
    match.get_by_role("button", name="Start").click()
    expect(match.locator(".caption")).to_contain_text(re.compile("win|draw"), timeout=120_000)

    expect(run(4)).to_contain_text("ticks True clock None")
    expect(cells).to_have_count(len(CELLS))
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "a.ipynb" in response.url
    ):
        page.keyboard.press("ControlOrMeta+s")
    assert "2 / 2" in json.dumps(nbformat.read(file, 4))
