"""Laying a course out for Sphinx, and putting the result in place."""

import html
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from coursekit.core.errors import InputError
from coursekit.core.files import read_text, write_bytes, write_text
from coursekit.core.manifest import bundled_root
from coursekit.core.pages import render
from coursekit.course.build import staleness
from coursekit.course.copying import notebook_name, read
from coursekit.course.folder import Course, Lesson
from coursekit.course.site.links import pictures_in, without_dead_links

STAMP, NEEDS = ".coursekit-site", ("furo", "latex2mathml", "myst_nb", "sphinx", "ziamath")
FOR_LEARNERS = ("installing", "learning")
FIRST_PAGES = (*FOR_LEARNERS, "teaching", "grading", "tournaments", "authoring", "games", "training")
HERE = Path(__file__).parent


def write_site(folder: str | Path, course: Course, title: str = "coursekit") -> Path:
    """The lessons as learners get them, with the manual. Gives the front page."""
    folder = Path(folder).resolve()
    if not all(map(find_spec, NEEDS)):
        raise InputError(f"A site needs more packages. Add them with: pip install {' '.join(NEEDS)}")
    if folder.exists() and not (folder / STAMP).is_file() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder}: this holds something other than a site of ours. Choose a new folder.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "built")
        for name, content in _sources(course, title).items():
            write_bytes(source / name, content)
        _run_sphinx(source, built, html.escape(title))
        for name in (STAMP, ".nojekyll"):  # without the second, GitHub Pages leaves _static out
            write_text(built / name, "")
        _put_in_place(built, folder)
    return folder / "index.html"


def _sources(course: Course, title: str) -> dict[str, bytes]:
    """Only what is listed here can reach the site. The lab plans are left out, since they give answers."""
    manual = dict(_manual())
    notebooks = {notebook_name(lesson): _titled(lesson, _as_shipped(lesson)) for lesson in course.lessons}
    prose = [(name, cell) for name, notebook in notebooks.items() for cell in _prose(notebook)]
    shown = (path for name, cell in prose for path in pictures_in(name, "".join(cell["source"])))
    pictures = {path: file.read_bytes() for path in shown if (file := course.root / path).is_file()}
    files = {*manual, *notebooks, *pictures}
    for name, cell in prose:
        cell["source"] = without_dead_links(name, "".join(cell["source"]), files)
    texts = {name: without_dead_links(name, text, files) for name, text in manual.items()}
    texts |= {name: json.dumps(notebook, indent=1) for name, notebook in notebooks.items()}
    texts["index.md"] = _front_page(title, course, [name for name in manual if name != "docs/reference.md"])
    return pictures | {name: text.encode() for name, text in texts.items()}


def _manual() -> Iterator[tuple[str, str]]:
    root = bundled_root()
    for file in (*sorted(root.glob("docs/*.md")), *sorted(root.glob("docs/champions/*.md"))):
        yield file.relative_to(root).as_posix(), read_text(file, max_megabytes=5)


def _as_shipped(lesson: Lesson) -> str:
    """Never a notebook that somebody may have worked in."""
    if not lesson.own("solutions"):
        ours = Lesson(bundled_root(), lesson.name, lesson.title)
        if not ours.own("notebooks"):
            raise InputError(
                f"{lesson.root}: lesson {lesson.number} has no source here. Use its author's course."
            )
        return read(ours.file("notebooks"))
    if why := staleness(lesson):
        raise InputError(f"{why}. Run `coursekit build` first.")
    return read(lesson.file("notebooks"))


def _titled(lesson: Lesson, text: str) -> Any:
    """Sphinx lists only a page that has a title."""
    notebook = json.loads(text)
    if not any("".join(cell["source"]).startswith("# ") for cell in _prose(notebook)):
        heading = {"cell_type": "markdown", "id": "title", "metadata": {}, "source": f"# {lesson.title}"}
        notebook["cells"].insert(0, heading)
    return notebook


def _prose(notebook: Any) -> list[Any]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]


def _front_page(title: str, course: Course, manual: list[str]) -> str:
    from coursekit.views import trailer

    wall = trailer.watch()
    if not {ours.name for ours in Course(bundled_root()).lessons} <= {one.name for one in course.lessons}:
        wall = replace(wall, clips=[clip | {"note": ""} for clip in wall.clips])  # which names our lessons
    order = sorted(manual, key=lambda name: (*FIRST_PAGES, Path(name).stem).index(Path(name).stem))
    markup = wall._repr_mimebundle_()[0]["text/html"]
    return render("course/site/index.md", title=title, wall=markup, lessons=course.lessons, manual=order)


def _run_sphinx(source: Path, built: Path, title: str) -> None:
    options = ["-q", "-c", str(HERE), "-d", str(source.with_name("trees"))]
    options += ["-D", f"html_title={title}", "-D", f"project={title}"]
    command = [sys.executable, "-B", "-m", "sphinx", *options, str(source), str(built)]
    if subprocess.run(command, stdout=sys.stderr).returncode:
        raise InputError("Sphinx could not build the site, for the reason above.")


def _put_in_place(built: Path, folder: Path) -> None:
    """A lesson that has left the course leaves the site. Anything else there, such as a CNAME, stays."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        new = {path.relative_to(built) for path in built.rglob("*")}
        shutil.copytree(built, folder, dirs_exist_ok=True)
        for page in (page for page in folder.glob("notebooks/*.html") if page.relative_to(folder) not in new):
            page.unlink()
    except OSError as error:
        raise InputError(f"{folder}: cannot write here ({error}).") from error
