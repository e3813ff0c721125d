"""Painting the ice with a mouse, and moving its sliders with the keyboard."""

import pytest
from playwright.sync_api import expect

from coursekit.games.ice import read_rink
from tests.browser.lab import spot
from tests.support import write_notebook

pytestmark = pytest.mark.full


def test_the_route_follows_the_brush_and_the_sliders(lab):
    code = 'from coursekit.labs import ice\nice.Painter(ice.rink("shore"))'
    write_notebook(lab.folder / "notebooks" / "paint.ipynb", code)
    lab.open("paint.ipynb")
    canvas = (cell := lab.run("Painter")).locator("canvas").first

    def expect_to_say(text):
        expect(cell.locator(f'canvas[aria-label*="{text}"]')).to_be_visible()

    expect_to_say("leads to (8, 2)")
    for place in (5.5, 0.5), (6.5, 2.5):  # a hole in each way to the large bucket
        lab.page.mouse.click(*spot(canvas, read_rink("shore").scene(), place))
    expect_to_say("leads to (0, 2)")
    cell.get_by_role("button", name="Restore the map").click()
    expect_to_say("leads to (8, 2)")
    cell.get_by_role("slider").nth(1).press("End")  # the highest cost
    expect_to_say("leads to (0, 2)")
