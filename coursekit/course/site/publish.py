"""Laying a course out for Sphinx, and putting the result in place."""

import html
import json
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from coursekit.core.errors import InputError
from coursekit.core.files import read_text, write_text
from coursekit.core.manifest import bundled_root
from coursekit.core.pages import render
from coursekit.course.build import staleness
from coursekit.course.copying import notebook_name, read
from coursekit.course.folder import Course, Lesson

STAMP, NEEDS = ".coursekit-site", ("sphinx", "myst_nb", "furo", "latex2mathml")
FIRST_PAGES = (
    "installing",
    "learning",
    "teaching",
    "grading",
    "tournaments",
    "authoring",
    "games",
    "training",
)
LINK = re.compile(r"\[([^\[\]]+)\]\((?!https?:|#)([^)#\s]+)[^)\s]*\)")
HERE = Path(__file__).parent


def write_site(folder: str | Path, course: Course, title: str = "coursekit") -> Path:
    """The lessons as learners get them, with the manual. Gives the front page."""
    folder = Path(folder).resolve()
    if not all(map(find_spec, NEEDS)):
        raise InputError("A site needs more packages. Add them with: pip install furo latex2mathml myst-nb")
    if folder.exists() and not (folder / STAMP).is_file() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder}: this holds something other than a site of ours. Choose a new folder.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "built")
        for name, text in _sources(course, title).items():
            write_text(source / name, text)
        _run_sphinx(source, built, html.escape(title))
        for name in (STAMP, ".nojekyll"):  # without the second, GitHub Pages leaves _static out
            write_text(built / name, "")
        _put_in_place(built, folder)
    return folder / "index.html"


def _sources(course: Course, title: str) -> dict[str, str]:
    """Only what is listed here can reach the site. The lab plans are left out, since they give answers."""
    manual = dict(_manual())
    pages = {
        notebook_name(lesson): _titled(lesson, _as_shipped(lesson)) for lesson in course.lessons
    } | manual
    order = sorted(manual, key=lambda name: (*FIRST_PAGES, Path(name).stem).index(Path(name).stem))
    front = _front_page(title, course, [name for name in order if name != "docs/reference.md"])
    linked = {name: _without_dead_links(name, text, pages) for name, text in pages.items()}
    return linked | {"index.md": front}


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


def _titled(lesson: Lesson, text: str) -> str:
    """Sphinx lists only a page that has a title."""
    notebook = json.loads(text)
    prose = ("".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    if not any(source.startswith("# ") for source in prose):
        notebook["cells"].insert(
            0, {"cell_type": "markdown", "id": "title", "metadata": {}, "source": f"# {lesson.title}"}
        )
    return json.dumps(notebook, indent=1)


def _without_dead_links(name: str, text: str, pages: dict[str, str]) -> str:
    """A link to a page that this site lacks becomes its words."""

    def kept(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), link[2]))
        is_a_file = Path(target).suffix in (".md", ".ipynb", ".py", ".js")
        return link[1] if is_a_file and target not in pages else link[0]

    return LINK.sub(kept, text)


def _front_page(title: str, course: Course, manual: list[str]) -> str:
    from coursekit.views import trailer

    wall = trailer.watch()._repr_mimebundle_()[0]["text/html"]
    return render("course/site/index.md", title=title, wall=wall, lessons=course.lessons, manual=manual)


def _run_sphinx(source: Path, built: Path, title: str) -> None:
    options = ["-q", "-c", str(HERE), "-d", str(source.with_name("trees")), "-D", f"html_title={title}"]
    command = [
        sys.executable,
        "-B",
        "-m",
        "sphinx",
        *options,
        "-D",
        f"project={title}",
        str(source),
        str(built),
    ]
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
