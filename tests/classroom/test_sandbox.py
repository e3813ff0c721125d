"""What a student's code can and cannot reach. Each probe reports through its wrong answer."""

import html
import re
import socket
import subprocess
from textwrap import dedent, indent

import psutil
import pytest

from coursekit.core.errors import InputError
from coursekit.games import warm_up
from coursekit.grading.isolation import Isolation
from coursekit.grading.warm import MAX_PROCESSES
from tests.classroom.work import GOOD, notebook, put, scores
from tests.support import ROOT, coursekit


@pytest.fixture
def probe(sandbox, inbox, grade, out):
    def probe(body, before="", **options):
        put(
            inbox,
            {
                "ada/a.ipynb": notebook(
                    f"import os, sys\n{before}\ndef triple(n):\n{indent(dedent(body), '    ')}"
                )
            },
        )
        ada = grade(**options)["ada"]
        assert ada.score == 4  # whatever it did, it cost only its own exercise
        page = (out / "feedback" / f"{ada.slug}.html").read_text(encoding="utf-8")
        return html.unescape(
            re.search(r"<b>(?:For \d+ it returned )?([^<]*)\.?</b></div>", page.partition("Triple")[2])[1]
        )

    return probe


def test_it_cannot_read_secrets_that_it_could_without_the_sandbox(probe, inbox, out, course):
    put(inbox, {"bo.ipynb": GOOD})
    put(course.root, {"solutions/secret.py": "secret"})
    targets = [out / "private" / "seed.json", inbox / "bo.ipynb", out / "overrides.csv"]
    targets += [
        course.root / "solutions" / "secret.py",
        ROOT / "solutions" / "01_romania.py",
        ROOT / "pyproject.toml",
    ]
    body = f"return sum(map(os.path.exists, {list(map(str, targets))}))"
    assert (probe(body), probe(body, trust=True)) == ("0.", "6.")


def test_no_copy_of_the_solutions_and_none_of_the_environment_is_visible(probe, monkeypatch):
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "secret")
    body = """
        import glob
        copies = [found for folder in sys.path for found in glob.glob(folder + "/coursekit/course/bundled/*")]
        return copies, "INSTRUCTORS_TOKEN" in os.environ, len(glob.glob("/proc/[0-9]*"))
    """
    assert probe(body) == "([], False, 3)."


def test_a_secret_inside_a_mounted_folder_is_covered(monkeypatch, tmp_path, sandbox):
    put(
        tmp_path,
        {
            "site-packages/results/seed": "secret",
            "site-packages/roster.csv": "secret",
            "site-packages/open": "open",
        },
    )
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    secrets = (tmp_path / "site-packages" / "results", tmp_path / "site-packages" / "roster.csv")
    jail = Isolation("sandbox", secrets)._bubblewrap(ROOT / "exercises" / "00_welcome.py", as_root=False)
    seen = subprocess.run([*jail, "grep", "-rh", ".", tmp_path], capture_output=True, text=True).stdout
    assert seen == "open\n"


def test_it_can_write_only_in_its_scratch_folder(probe, tmp_path):
    body = f"""
        import coursekit
        def writable(folder):
            try:
                open(os.path.join(folder, "left-by-a-test"), "w").close()
                return True
            except OSError:
                return False
        folders = [".", "/", "/tmp", "/dev", "/files", "/course", "/course/exercises", "/cache"]
        folders += [coursekit.__path__[0], {str(tmp_path)!r}]
        return [folder for folder in folders if writable(folder)]
    """
    assert probe(body) == "['.']."


def test_it_cannot_reach_the_network(probe):
    with socket.create_server(("127.0.0.1", 0)) as server:
        body = f"import socket\nreturn socket.socket().connect_ex({server.getsockname()}) == 0"
        assert (probe(body), probe(body, trust=True)) == ("False.", "True.")


def test_processes_are_limited_and_none_outlives_its_exercise(probe):
    body = """
        import subprocess
        for count in range(60):
            try:
                subprocess.Popen(["sleep", "987.25"], start_new_session=True)
            except OSError:
                break
        return count
    """
    assert 0 < int(probe(body).rstrip(".")) < MAX_PROCESSES
    assert not [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", "987.25"]]


def test_the_scratch_folder_is_finite(sandbox, inbox, grade):
    filling = "def triple(n):\n    for i in range(9): open(str(i), 'wb').write(bytes(60_000_000))"
    put(inbox, {"ada.ipynb": notebook(filling)})
    assert "No space left" in grade()["ada"].doubts[0]


@pytest.mark.parametrize(
    "junk", ['b"nonsense\\n"', 'b\'{"value": ["set", ["list"]], "printed": ""}\\n\'', "b'{\"call\": 7}\\n'"]
)
def test_junk_on_the_pipe_is_only_a_dead_worker(probe, junk):
    assert "ended the whole" in probe(f"os.write(4, {junk})")


def test_the_compiled_cache_is_used(probe):
    warm_up()
    before = (
        "from coursekit.games.routes.fast import finder, jps\nhits = finder.warm_up() or "
        "jps.jps.dispatcher.stats.cache_hits"
    )
    assert probe("return len(hits)", before) == "1."


def test_without_a_sandbox_it_refuses_unless_trusted(inbox, grade, out, course, monkeypatch, tmp_path):
    put(inbox, {"ada.ipynb": GOOD})
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"(?s)bubblewrap.*install.*--trust"):
        grade(trust=False)
    assert coursekit("grade", inbox, "--lesson", "50", "--out", out, "--course", course.root).returncode == 2
    assert not out.exists()
    assert scores(grade(trust=True)) == {"ada": 10}
