"""The static site, from files on this machine, with every other request refused."""

import html
import re

import pytest
from playwright.sync_api import expect

from coursekit.core.errors import InputError
from coursekit.course.build import build
from coursekit.course.folder import Course
from coursekit.course.site.publish import write_site
from tests import test_docs as docs
from tests.classroom.work import put
from tests.support import COURSE, answer_source, lesson_code

pytestmark = pytest.mark.full

ILLUSTRATED = r"""
# %% [markdown]
# ![A map](map.svg) See [the exam](../exam.pdf), and `rules[0](a.b)`.
#
# $$\begin{aligned} a &= b \\ c &= d \end{aligned}$$
#
# \begin{align} a &= b \\ c &= d \end{align}
"""


def words_of(file):
    return "".join(html.unescape(re.sub(r"<[^>]*>", "", file.read_text(encoding="utf-8"))).split())


def gives_no_solution(site):
    everything = "".join(map(words_of, site.rglob("*.html")))
    for lesson in COURSE.lessons:
        blank = "".join("".join(lesson_code(lesson, False)).split())
        assert blank[:30] in everything
        for name in (name for name, exercise in lesson.exercises.items() if not exercise.is_prediction):
            lines = ["".join(line.split()) for line in answer_source(name).splitlines()]
            hidden = [line for line in lines if line not in blank and not line.startswith(("import", "from"))]
            assert not all(line in everything for line in hidden), name
    assert not [path for path in site.rglob("*") if path.suffix in (".py", ".ipynb", ".toml")]


def has_no_dead_link(site):
    for page in site.rglob("*.html"):
        for target in re.findall(r'href="([\w./-]+)[#"]', page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_site(page, tmp_path, capfd):
    site, outside = write_site(tmp_path / "site", COURSE).parent, []
    assert "WARNING" not in capfd.readouterr().err
    gives_no_solution(site)
    has_no_dead_link(site)
    page.route(re.compile("^http"), lambda route: outside.append(route.request.url) or route.abort())
    page.goto((site / "index.html").as_uri())
    expect(page.locator("canvas")).to_have_count(5)
    page.get_by_role("searchbox").or_(page.locator(".sidebar-search")).first.fill("admissible")
    page.keyboard.press("Enter")
    page.locator("#search-results").get_by_role("link", name=re.compile("Heuristics for A")).first.click()
    expect(page.locator("math").first).to_be_attached()
    assert page.evaluate("async () => (await document.fonts.load('1em \"STIX Two Math\"')).length") == 1

    page.set_viewport_size({"width": 360, "height": 720})
    for scheme, name in ("dark", "00_welcome"), ("light", "01_romania"), ("dark", "16_mdps"):
        page.emulate_media(color_scheme=scheme)
        page.goto((site / "notebooks" / f"{name}.html").as_uri())
        replay = page.locator(".coursekit-replay").first
        replay.scroll_into_view_if_needed()
        replay.get_by_role("button", name="Step forward").click()
        expect(replay.locator(".counter")).to_have_text(re.compile(r"^[1-9]\d* /"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert replay.locator(".controls").evaluate("row => row.scrollWidth <= row.clientWidth")
    assert not outside


def test_an_instructors_own_course(tmp_path):
    docs.write_example_course(tmp_path / "mine")
    put(tmp_path, {"site/notes.txt": "mine"})
    with pytest.raises(InputError, match="new folder"):
        write_site(tmp_path / "site", Course(tmp_path / "mine"))
    with pytest.raises(InputError, match="not built"):
        write_site(tmp_path / "new", Course(tmp_path / "mine"))
    source = tmp_path / "mine" / "solutions" / "50_steps.py"
    source.write_text(source.read_text(encoding="utf-8") + ILLUSTRATED, encoding="utf-8")
    put(tmp_path / "mine", {"notebooks/map.svg": "<svg/>", "exam.pdf": "secret"})
    build(Course(tmp_path / "mine"))
    site = write_site(tmp_path / "new", Course(tmp_path / "mine"), "AI <101>").parent
    has_no_dead_link(site)
    lesson = words_of(site / "notebooks" / "50_steps.html")
    assert "Countingsteps" in lesson and "AI<101>" in lesson and "len(path)-1" not in lesson
    page = (site / "notebooks" / "50_steps.html").read_text(encoding="utf-8")
    assert (site / "_images" / "map.svg").is_file() and "_images/map.svg" in page
    assert "exam.pdf" not in page and "Seetheexam,andrules[0](a.b)" in lesson and page.count("<mtr>") == 4
    assert "lessons 3 and 4" not in (site / "index.html").read_text(encoding="utf-8")
