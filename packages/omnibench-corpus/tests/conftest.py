import numpy as np
import pytest
import soundfile


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("OMNIBENCH_HOME", str(folder))
    return folder


@pytest.fixture
def tone():
    """Writes a sine wave to a file, and returns the file's path."""

    def write(path, hz=440, *, seconds=0.25, rate=16_000, channels=1, level=0.5, **options):
        wave = level * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, np.column_stack([wave] * channels), rate, **options)
        return path

    return write


@pytest.fixture
def snapshot():
    """Every file under a folder with its bytes, and every folder with None."""

    def read(folder):
        paths = folder.rglob("*")
        return {p.relative_to(folder).as_posix(): p.read_bytes() if p.is_file() else None for p in paths}

    return read


@pytest.fixture
def flip():
    """Changes one bit of a file."""

    def change(path, at=-1):
        data = bytearray(path.read_bytes())
        data[at] ^= 1
        path.write_bytes(data)

    return change
