"""Each lesson is run, saved, and opened the next morning on a new server."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.lab import PANEL
from tests.support import each_lesson

pytestmark = pytest.mark.full

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
SHOW_CELL = f"async (index) => {{ await {PANEL}.content.scrollToItem(index, 'start') }}"


def visit(lab, index):
    lab.page.evaluate(SHOW_CELL, index)
    return lab.page.locator(f'.jp-CodeCell[data-windowed-list-index="{index}"] .jp-OutputArea')


@pytest.mark.parametrize("lesson", each_lesson(in_ci=("00", "13")))
def test_a_lesson_keeps_its_pictures_and_its_panels_fit_the_screen(lab, lesson):
    lab.open(name := f"{lesson.name}.ipynb")
    lab.run_all()
    lab.save()
    cells = json.loads((lab.folder / "notebooks" / name).read_text(encoding="utf-8"))["cells"]
    assert [one for cell in cells for one in cell.get("outputs", ()) if "ename" in one] == []
    panels = [i for i, cell in enumerate(cells) if WIDGET_VIEW in json.dumps(cell.get("outputs"))]
    room = lab.page.locator(".jp-Notebook:visible").bounding_box()["height"]
    for index in panels:
        output = visit(lab, index)
        expect(output.locator(".title")).not_to_be_empty()
        expect(output.locator(".coursekit-still")).to_be_hidden()
        assert output.locator(".coursekit-panel").bounding_box()["height"] <= room, cells[index]["source"]

    lab.reopen(name)
    for index in panels:
        output = visit(lab, index)
        expect(output.locator(".coursekit-still img")).to_be_visible()
        expect(output).to_contain_text("Run this cell", use_inner_text=True)
        expect(output).not_to_contain_text("widget", use_inner_text=True)
    replays = [i for i, cell in enumerate(cells) if "data-film" in json.dumps(cell.get("outputs"))]
    for index in replays:
        expect(visit(lab, index).locator("canvas").first).to_be_visible()
    assert panels or replays
