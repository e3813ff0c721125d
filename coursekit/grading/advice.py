"""What to run when the sandbox cannot start, on this very system."""

import shutil
import sys
from pathlib import Path

PROFILE = """\
This system's AppArmor forbids the namespaces that the sandbox needs. Allow them, to bubblewrap alone:
  echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' |
    sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser -r /etc/apparmor.d/bwrap"""
CONTAINER = """\
A container forbids the namespaces that the sandbox needs, unless it runs as a user other than root, with:
  docker run --user 1000 --security-opt seccomp=unconfined --security-opt apparmor=unconfined \\
    --security-opt systempaths=unconfined …
  podman run --userns keep-id --security-opt unmask=ALL …
The manual's page on grading has a whole recipe."""
SWITCHES = {"kernel.unprivileged_userns_clone": 1, "user.max_user_namespaces": 15000}  # off at 0
INSTALLERS = {"apt-get": "install", "dnf": "install", "zypper": "install", "apk": "add"}
ELSEWHERE = {
    "win32": "Install WSL 2 with `wsl --install`, and grade inside it.",
    "darwin": "Grade inside Linux: `brew install lima`, `limactl start`, and then `lima`.",
}


def how_to_get_a_sandbox(root: Path = Path("/")) -> str:
    return (
        "Students' code is run only in a sandbox, which needs Linux and bubblewrap 0.6 or "
        f"later.\n{_remedy(root)}\n"
        "With --trust it runs unconfined, and can read and change anything that you can, marks included."
    )


def _remedy(root: Path) -> str:
    if sys.platform != "linux":
        return ELSEWHERE.get(sys.platform, "Grade inside a Linux virtual machine.")
    if not shutil.which("bwrap"):
        installer = next(filter(shutil.which, INSTALLERS), "apt-get")
        return f"Install it:\n  sudo {installer} {INSTALLERS[installer]} bubblewrap"
    if (root / ".dockerenv").exists() or (root / "run" / ".containerenv").exists():
        return CONTAINER
    if _setting(root, "kernel.apparmor_restrict_unprivileged_userns") == b"1":
        return PROFILE
    for name in (name for name in SWITCHES if _setting(root, name) == b"0"):
        return f"User namespaces are turned off here. Turn them on:\n  sudo sysctl -w {name}={SWITCHES[name]}"
    return "See whether it works here at all:\n  bwrap --unshare-all --ro-bind / / --proc /proc true"


def _setting(root: Path, name: str) -> bytes:
    file = root.joinpath("proc", "sys", *name.split("."))
    return file.read_bytes().strip() if file.is_file() else b""
