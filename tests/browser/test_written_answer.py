"""A student does what the cell for a written answer says, in JupyterLab."""

import pytest
from playwright.sync_api import expect

from coursekit.course.folder import Course
from coursekit.course.handout import write_handout
from coursekit.grading.written import replies_in
from tests.browser.lab import PANEL
from tests.classroom.work import put

pytestmark = pytest.mark.full

ANSWER = "My robot adds nothing, as it did before."  # a, b and d are also the notebook's shortcuts


def test_a_typed_answer_is_found(lab, tmp_path):
    put(tmp_path, {"mine/course.toml": 'written = true\n[[lesson]]\nname = "00_welcome"\ntitle = "Hello"'})
    write_handout(tmp_path / "lab", course=(course := Course(tmp_path / "mine")))
    file = (tmp_path / "lab" / "notebooks" / "00_welcome.ipynb").rename(lab.folder / "notebooks" / "a.ipynb")
    lab.open(file.name)
    place = f"{PANEL}.content.widgets.findIndex((cell) => cell.model.id.startsWith('answer'))"
    lab.page.evaluate(f"{PANEL}.content.scrollToItem({place}, 'center')")
    lab.page.locator(".jp-RenderedMarkdown").get_by_text("Click this cell and press Enter").click()
    lab.page.keyboard.press("Enter")
    expect(lab.page.locator(".jp-MarkdownCell .cm-focused")).to_be_visible()
    lab.page.keyboard.type(ANSWER)
    lab.save()
    [reply] = replies_in(file, course.lessons[0].paper.questions).values()
    assert reply.text == ANSWER
