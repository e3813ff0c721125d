"""The manual's examples run, its links lead somewhere, and its reference is the docstrings'."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys

import pytest

from coursekit import games
from coursekit.arena.learners.catalogue import learners_of
from coursekit.arena.playing import play
from coursekit.course.start import copy_course
from tests.classroom.work import put, table, zipped
from tests.support import ROOT, coursekit, coursekit_json, write_notebook

PAGES = sorted(path.name for path in (ROOT / "docs").glob("*.md"))
QUICK = {"games.md", "own-game.md"}
FOLLOWED_IN_A_BROWSER = "teaching.md"
NAMED_FILE = re.compile(r"^`([\w/.]+)`\n\n```\w+\n(.*?)```", re.DOTALL | re.MULTILINE)
ELSEWHERE = re.compile(r"/srv/|~/|--scheduler|ppo_racing")  # these need a hub, a cluster or a long training
RULE_CARD = [
    "Name",
    "Players",
    "Turns",
    "Observation",
    "Actions",
    "Score",
    "Ending",
    "Chance",
    "Maps",
    "Agents",
]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", NAMED_FILE.sub("", page(name)), re.DOTALL)


def commands(name):
    lines = (line for block in blocks(name, "sh") for line in block.splitlines())
    ours = (line for line in lines if line.startswith("coursekit ") and not ELSEWHERE.search(line))
    return [shlex.split(line, comments=True)[1:] for line in ours]


def write_example_course(folder, name="authoring.md"):
    put(folder, dict(NAMED_FILE.findall(page(name))))


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in QUICK else pytest.mark.full)
        for name in PAGES
        if blocks(name, "python")
    ],
)
def test_the_python_examples(name, tmp_path):
    write_example_course(tmp_path, name)
    hub = "from traitlets.config import Config; c = Config()"  # as JupyterHub reads its settings
    put(tmp_path, {"page.py": "\n".join([hub, *blocks(name, "python")])})
    subprocess.run([sys.executable, "-P", "page.py"], cwd=tmp_path, check=True)


def write_what_commands_read(folder, name):
    write_example_course(folder, name)
    copy_course(folder / "my-course")
    entry = "def football_agent(state): return state.moves[0]\ndef path_to(came_from, state): return []"
    files = {
        "submissions.zip": zipped({"ada.py": entry}),
        "submissions/ada.py": "def nim_agent(state): return 1",
        "export.csv": "Student,ID,SIS User ID,Section,Lesson 01 (7)\nada,1,1,A,\n",
        "arena.map": "type octile\nheight 1\nwidth 2\nmap\n..\n",
        "arena.map.scen": "version 1\n0 arena.map 2 1 0 0 1 0 1\n",
        "levels/first.txt": games.spec("mario").game().map,
        "Monza.csv": games.spec("racing").game("oval").map,
        "course.toml": '[[lesson]]\nname = "00_welcome"\ntitle = "Welcome"\n' + "".join(blocks(name, "toml")),
    }
    put(folder, files if blocks(name, "toml") else {k: v for k, v in files.items() if k != "course.toml"})
    if "my-laps" in page(name):
        play("racing", "states", map="oval laps=1").record.save(folder / "my-laps" / "race-1.json")


def shortened(command):
    """The last of a repeated option counts."""
    if "--help" in command:
        return command
    if command[0] == "train":
        few_levels = ["--levels", 1] * (command[1] == "mario")
        return [*command, f"--{learners_of(games.spec(command[1]))[0].unit}", 1, *few_levels]
    extra = {"play": ["--games", 1, "--ticks", 20], "tournament": ["--games", 2, "--rounds", 1, "--seed", 1]}
    trust = command[0] in ("grade", "tournament") and not shutil.which("bwrap")
    return [*command, *extra.get(command[0], []), *["--trust"] * trust]


@pytest.mark.full
@pytest.mark.parametrize("name", [name for name in PAGES if commands(name) and name != FOLLOWED_IN_A_BROWSER])
def test_the_commands(name, tmp_path):
    write_what_commands_read(tmp_path, name)
    for command in commands(name):
        result = coursekit(*shortened(command), cwd=tmp_path)
        assert result.returncode == 0, (command, result.stderr)


@pytest.mark.parametrize("name", games.GAMES)
def test_each_game_has_the_rule_card_and_it_names_every_agent(name):
    card = re.search(r"^\| \| \|\n.*\n((?:\|.*\n)+)", page(f"{name}.md"), re.MULTILINE)[1]
    rows = dict(re.findall(r"^\| (\w+) \|(.*)", card, re.MULTILINE))
    assert list(rows) == RULE_CARD
    agents = {agent for seat in (0, 1) for agent in games.spec(name).agents_for(seat)}
    assert agents <= set(re.findall(r"`(\w+)`", rows["Agents"]))


def test_links_lead_to_files_and_headings():
    broken = []
    for file in [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.md")]:
        for path, heading in re.findall(
            r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", file.read_text(encoding="utf-8")
        ):
            target = file.parent / path if path else file
            text = target.read_text(encoding="utf-8") if heading and target.exists() else ""
            titles = (re.sub(r"[^\w -]", "", title) for title in re.findall(r"^#+ (.*)", text, re.MULTILINE))
            if not target.exists() or (
                heading and heading not in [t.lower().replace(" ", "-") for t in titles]
            ):
                broken.append(f"{file.name}: {path}#{heading}")
    assert not broken


def test_the_reference_is_made_from_the_docstrings():
    assert runpy.run_path(str(ROOT / "tools" / "write_reference.py"))["page"]() == page("reference.md")


@pytest.mark.full
def test_an_instructors_own_lesson(tmp_path):
    write_example_course(tmp_path)
    assert coursekit("build", cwd=tmp_path).returncode == 0
    assert coursekit("build", "--solved", "solved", cwd=tmp_path).returncode == 0
    assert coursekit_json("check", tmp_path / "notebooks" / "50_steps.ipynb")["score"] == 0
    assert coursekit_json("check", tmp_path / "solved" / "50_steps.ipynb")["score"] == 2
    handed_in = write_notebook(
        tmp_path / "inbox" / "ada.ipynb", "def steps(path): return len(path[1:])"
    ).parent
    options = [
        "--lesson",
        "50",
        "--out",
        "results",
        "--course",
        ".",
        *["--trust"] * (not shutil.which("bwrap")),
    ]
    assert (
        coursekit_json("grade", handed_in, *options, cwd=tmp_path)["students"][0]["status"] == "needs_review"
    )
    assert table(tmp_path / "results" / "grades.csv")[1][2:6] == ["5", "needs_review", "2", ""]
    assert coursekit("handout", "handout", cwd=tmp_path).returncode == 0
    assert coursekit_json("check", tmp_path / "handout" / "notebooks" / "50_steps.ipynb")["max_score"] == 2
