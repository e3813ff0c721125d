"""Install the course beside this file, and run a command in it: `python run.py coursekit start`.

It changes nothing in the Python that runs it, which may be an old one, or one that the system manages.
"""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools"
NO_PIP = "This needs pip or venv, and the network. On Debian or Ubuntu, run: sudo apt install python3-venv"


def find_uv() -> "str | None":
    return next(
        filter(None, (shutil.which("uv", path=str(TOOLS / part)) for part in ("bin", "Scripts"))), None
    )


def works(*command: object) -> bool:
    return subprocess.run([str(word) for word in command], check=False).returncode == 0


def install_uv() -> None:
    """Into a folder of its own, which even a managed Python allows. It may lack pip or venv."""
    install = "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv"
    if subprocess.run([sys.executable, "-m", "pip", "-V"], capture_output=True, check=False).returncode == 0:
        works(sys.executable, *install, "--no-user", "--upgrade", "--target", TOOLS)
    elif works(sys.executable, "-m", "venv", TOOLS):
        works(TOOLS / ("Scripts" if sys.platform == "win32" else "bin") / "python", *install)


def options_for(command: "list[str]", system: str, machine: str, folder: str) -> "list[str]":
    wanted = {
        "--no-dev": command[0] == "coursekit",
        "--extra=site": command[:2] == ["coursekit", "site"],
        # numba has no wheels for an Intel Mac with a later Python.
        "--python=>=3.11,<3.14": (system, machine) == ("darwin", "x86_64"),
        # An editable install is a path in a text file, which Python 3.11 reads in Windows's code page.
        "--no-editable": system == "win32" and not folder.isascii(),
    }
    return [option for option, is_wanted in wanted.items() if is_wanted]


def main(command: "list[str]") -> int:
    if not command:
        sys.exit(__doc__)
    if not find_uv():
        install_uv()
    uv = find_uv() or sys.exit(NO_PIP)
    options = options_for(command, sys.platform, platform.machine(), str(ROOT))
    process = subprocess.Popen([uv, "run", "--project", str(ROOT), *options, *command])
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the command has heard it too, and may ask before it stops
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
