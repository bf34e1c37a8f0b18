"""Fetching public sets into the home, once, and unpacking them."""

import gzip
import logging
import re
import shutil
import tarfile
import zlib
from pathlib import Path

from omnibench_spec import InputError, whole_file

from ._destination import file_sha256
from ._home import downloads_folder
from ._listing import OnProgress

_CHUNK_BYTES = 2**18
_PLAIN_NAME = re.compile(r"[0-9][0-9A-Za-z_.-]{0,100}")


class _Bar:
    """Passes on what pooch tells a progress bar."""

    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress = on_progress
        self._done = self.total = 0

    def update(self, size: int) -> None:
        self._done += size
        self._on_progress("download", min(self._done, self.total or self._done), self.total)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass


def download(url: str, name: str, sha256: str | None, on_progress: OnProgress) -> Path:
    """The file `name` among the downloads, fetched unless it is there with the right digest.

    Without `sha256`, the digest of the first download is kept and checked from then on.
    """
    import pooch

    target = downloads_folder() / name
    first = target.with_name(f"{name}.sha256")
    if sha256 is None and first.is_file():
        sha256 = first.read_text("ascii", "replace").strip()
    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(progressbar=_Bar(on_progress), chunk_size=_CHUNK_BYTES, timeout=30)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        pooch.retrieve(url, sha256 and f"sha256:{sha256}", name, target.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        # A mirror's address may hold a password, and the library's own messages may repeat it.
        raise InputError(
            f"Cannot download {re.sub('//[^/]*@', '//', url)}: {_cause(error)}. "
            "Try again, or fetch the set elsewhere and give its folder with --source."
        ) from None
    if sha256 is None:
        with whole_file(first, replaces=b"") as file:
            file.write(f"{file_sha256(target)}\n".encode())
    return target


def _cause(error: Exception) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code}"
    if not isinstance(error, OSError):
        return "what arrived does not match its digest"
    return error.strerror or "the connection failed"


def unpack(archive: Path, folder: Path) -> Path:
    """Copy the clips and transcripts of a `.tar.gz`, whose names start with a digit, into `folder`.

    No path, link or mode is taken from the archive, so it cannot reach outside. pooch's own unpacking
    promises that only from Python 3.12.
    """
    try:
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
            for member in tar:
                name = member.name.rpartition("/")[2]
                if member.isfile() and _PLAIN_NAME.fullmatch(name) and (data := tar.extractfile(member)):
                    with (folder / name).open("wb") as file:
                        shutil.copyfileobj(data, file)
            while stream.read(_CHUNK_BYTES):  # gzip checks its checksum at the very end
                pass
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError):
        if archive.parent == downloads_folder():
            archive.unlink()
            archive.with_name(f"{archive.name}.sha256").unlink(missing_ok=True)
        raise InputError(f"{archive} is not a whole .tar.gz archive. Download it again.") from None
    return folder
