"""Where this machine keeps installed corpora, recordings and results."""

import os
from pathlib import Path


def home() -> Path:
    """The folder that OMNIBENCH_HOME names, or else the user's data folder. It may not exist yet."""
    if chosen := os.environ.get("OMNIBENCH_HOME"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_data_path("omnibench", appauthor=False)


def downloads_folder() -> Path:
    return home() / "downloads"
