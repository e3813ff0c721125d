import tarfile
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The files that 8e33f3b wrote (see make.py). Copy any that a test would change."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("8e33f3b.tar.xz")) as archive:
        archive.extractall(folder, **({"filter": "data"} if hasattr(tarfile, "data_filter") else {}))
    return folder
