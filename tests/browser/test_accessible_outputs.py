"""In JupyterLab, axe-core finds nothing in our outputs, and the keyboard alone works their controls."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from coursekit.grading.feedback import hints_html
from tests.browser import axe
from tests.support import COURSE, edited, write_notebook

pytestmark = pytest.mark.full

SETUP = """
import coursekit
from coursekit.games.routes import romania
from coursekit.labs import bomberman, football, ice, mario, racing, routes
from coursekit.views import trailer, trees
check = coursekit.lesson("00")
"""
CRASHING = f"def towards(me, gem):\n    print(me)\n    return me[2]  # {'far too long ' * 20}\n"
HINTS, REPLAY, TRAILER = 'check.hint("towards")', 'coursekit.play("gems", "champion")', "trailer.watch()"
MENUS, SLIDERS, BUTTONS = (
    "routes.roads.RouteExplorer()",
    "racing.SensorPanel()",
    'coursekit.play("boxes", "me")',
)
CARD, PICTURE, CANVAS = ".coursekit-card", "img[alt]", "canvas[aria-label]"
OUTPUTS = {  # each cell, and what it must show
    'check("in_the_garden", ...)': CARD,
    'check("in_the_garden", "wins")': CARD,
    CRASHING + 'check("towards", towards)': CARD,
    edited("towards", "gem_y > y", "gem_y < y") + 'check("towards", towards)': f"{CARD} img",
    "check.progress()": CARD,
    edited("towards") + 'check("towards", towards)': CARD,
    HINTS: CARD,
    'check.solution("towards")': "pre",
    'mine = check.mine("towards")': "code",
    'coursekit.make("gems")': PICTURE,
    "trees.blue(1, trees.orange(2, 3))": PICTURE,
    'coursekit.compare("gems", ["random"], games=2)': PICTURE,
    'coursekit.train("gems", games=20)': PICTURE,
    REPLAY: CANVAS,
    TRAILER: CANVAS,
    MENUS: CANVAS,
    SLIDERS: CANVAS,
    BUTTONS: CANVAS,
    'coursekit.play("gems", "me")': CANVAS,
    'coursekit.play("football", "me", "random")': CANVAS,
    'routes.roads.RoadTrip(romania.trip("Arad", "Bucharest"))': CANVAS,
    "routes.GridPainter()": CANVAS,
    'ice.Painter(ice.rink("pond"))': CANVAS,
    "bomberman.Sandbox()": CANVAS,
    "football.MatchPanel()": CANVAS,
    "mario.EvolutionPanel()": CANVAS,
    "racing.TrackEditor()": CANVAS,
    'coursekit.make("no such game")': "pre",  # last, since an error ends the run
}
MARKS = {code: f"# cell {number}." for number, code in enumerate(OUTPUTS)}
THEMES = {"JupyterLab Light": "true", "JupyterLab Dark": "false"}
MAX_TABS = 30
COMPILING = 300_000  # milliseconds


def run(lab, cells):
    """Run the cells, under a lesson's folded hints."""
    sources = [f"{MARKS[code]}\n{code}" for code in cells]
    path = write_notebook(lab.folder / "notebooks" / "outputs.ipynb", SETUP, *sources)
    notebook, hints = nbformat.read(path, 4), hints_html(COURSE.lesson("00").exercises["towards"])
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(hints))
    nbformat.write(notebook, path)
    lab.page.emulate_media(reduced_motion="reduce")  # so that nothing changes until a key is pressed
    lab.open(path.name)
    lab.command("notebook:run-all-cells")


def output(lab, code, shown=None):
    area = lab.cell(MARKS[code]).locator(".jp-Cell-outputArea")
    expect(area.locator(shown or OUTPUTS[code]).first).to_be_visible(timeout=COMPILING)
    area.scroll_into_view_if_needed()
    return area


def findings(lab, outputs):
    lab.page.add_style_tag(content="body { height: 100vh }")  # it has none, so axe-core would see no text
    for theme, is_light in THEMES.items():
        lab.command("apputils:change-theme", {"theme": theme})
        expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-light", is_light)
        expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)
        for code, shown in outputs.items():
            yield from (f"{theme}, {code[-40:]}: {one}" for one in axe.findings(output(lab, code, shown)))


def test_axe_finds_nothing_in_either_theme_nor_in_an_untrusted_copy(lab):
    axe.require()
    lab.page.set_viewport_size({"width": 1280, "height": 1500})  # so that each output is seen whole
    run(lab, OUTPUTS)
    found = list(findings(lab, OUTPUTS))

    lab.save()
    notebook = nbformat.read(lab.folder / "notebooks" / "outputs.ipynb", 4)
    notebook.cells[0].source += " "  # no longer the file that was signed
    nbformat.write(notebook, lab.folder / "notebooks" / "copy.ipynb")
    lab.open("copy.ipynb")
    cards = {code: shown for code, shown in OUTPUTS.items() if CARD in shown}
    found += findings(lab, cards | dict.fromkeys([REPLAY, TRAILER, MENUS], PICTURE))
    assert not found, "\n".join(found)


def tab_to(control):
    """From its cell, where the arrow keys and Escape leave the focus. It must be seen to be focused."""
    control.evaluate("(node) => (node.getRootNode().host ?? node).closest('.jp-Cell').focus()")
    for _ in range(MAX_TABS):
        control.page.keyboard.press("Tab")
        if control.evaluate("(node) => node.matches(':focus')"):
            if control.get_attribute("type") != "range":  # whose thumb has a ring instead
                expect(control).not_to_have_css("outline-style", "none")
            return control.page.keyboard
    pytest.fail(f"Tab does not reach {control}.")


def test_the_keyboard_alone_works_each_kind_of_control(lab):
    run(lab, [HINTS, REPLAY, MENUS, SLIDERS, BUTTONS, TRAILER])
    for place in (output(lab, HINTS), lab.page.locator(".jp-MarkdownOutput")):
        hint = place.get_by_text("a good step?")
        keys = tab_to(place.locator("summary").first)
        keys.press("Enter")
        expect(hint).to_be_visible()
        keys.press("Space")
        expect(hint).to_be_hidden()

    replay = output(lab, REPLAY)
    tab_to(replay.get_by_role("button", name="Step forward")).press("Enter")
    expect(replay.locator(".counter")).to_have_text(re.compile("^1 /"))
    tab_to(replay.get_by_label("Position")).press("ArrowRight")
    expect(replay.locator(".counter")).to_have_text(re.compile("^2 /"))
    tab_to(replay.get_by_label("Speed")).press("ArrowDown")
    expect(replay.get_by_label("Speed")).to_have_value("2")
    switch = replay.get_by_role("button", name="plan")
    expect(switch).to_have_attribute("aria-pressed", "true")
    tab_to(switch).press("Space")
    expect(switch).to_have_attribute("aria-pressed", "false")

    menus = output(lab, MENUS)
    tab_to(menus.get_by_label("From", exact=True)).press("ArrowDown")
    expect(menus.locator(".title")).to_contain_text("from Bucharest")

    sliders = output(lab, SLIDERS)
    before = sliders.locator(".caption").text_content()
    tab_to(sliders.get_by_role("slider", name="Across")).press("ArrowRight")
    expect(sliders.locator(".caption")).not_to_have_text(before)

    buttons = output(lab, BUTTONS)
    move = buttons.get_by_role("button", name="(0, 0, 'down')")
    tab_to(move).press("Enter")
    expect(move).to_have_count(0)
    expect(buttons.get_by_role("group")).to_be_focused()  # one Tab before the next moves

    trailer = output(lab, TRAILER)
    tab_to(trailer.get_by_role("button", name="Play")).press("Enter")
    expect(trailer.get_by_role("button", name="Pause")).to_be_focused()
