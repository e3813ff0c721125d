"""The private seed's file, which `grade` and the Gradescope autograder share."""

import secrets
from pathlib import Path
from typing import Any

from coursekit.core.files import load_versioned

VERSION, BITS = 1, 128


def new_seed() -> int:
    return secrets.randbits(BITS)


def load_seed(file: Path) -> dict[str, Any]:
    """Its `lesson` and `seed`."""
    return load_versioned(file, "seed", VERSION, lesson=str, seed=int)
