import shutil
from pathlib import Path

import pytest


@pytest.fixture
def run(tmp_path):
    """A copy of the golden speech run."""
    return shutil.copytree(Path(__file__).parents[3] / "fixtures/speech", tmp_path / "run")
