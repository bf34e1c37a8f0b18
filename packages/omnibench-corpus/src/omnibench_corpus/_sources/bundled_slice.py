"""The eleven LibriSpeech clips that the package carries, and their installed copy."""

from pathlib import Path

from msgspec.structs import replace

from omnibench_spec import MANIFEST_FILE, AudioInput, InputError, read_manifest, read_pcm

from .._entries import Clip
from .._home import home
from .._listing import Listing, Request, no_progress, speech_task
from .._readers import read_text

TASK = "asr.librispeech.slice.en.v1"

_CARRIED = Path(__file__).parents[1] / "data" / "librispeech-slice"
_CONTENT_SHA256 = "611116365d517bed402afb419e91fee00b301e257460aa0d4d19ff83c996859a"


def list_slice(request: Request) -> Listing:
    """The installed clips, each checked against its digest. A missing or damaged copy is made again."""
    import filelock

    from .._dataset import write_dataset
    from .._destination import draft_folder, replace_members

    carried, folder = _carried(), home() / "corpora" / "librispeech-slice"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder.with_suffix(".lock")):
            if not _is_intact(folder, carried):
                with draft_folder(folder.parent) as draft:
                    if write_dataset(carried, draft, no_progress).dataset.content_sha256 != _CONTENT_SHA256:
                        raise InputError(f"The clips in {_CARRIED} are damaged. Install omnibench again.")
                    replace_members(draft, folder)
            manifest = read_manifest(folder)
    except OSError as error:
        raise InputError(
            f"Cannot install the bundled clips in {folder}: {error.strerror}. "
            "Set OMNIBENCH_HOME to a folder that you can write to."
        ) from None
    files = {sample.id: folder / sample.path for sample in manifest.samples if isinstance(sample, AudioInput)}
    clips = [replace(clip, audio=files[clip.id]) for clip in carried.entries]
    return replace(carried, entries=clips, conversions=manifest.source.conversions)


def _carried() -> Listing:
    lines = (line.partition(" ") for line in read_text(_CARRIED / "2094-142345.trans.txt").splitlines())
    return Listing(
        task=speech_task(TASK, "en"),
        entries=[
            Clip(id=name, audio=_CARRIED / f"{name}.flac", text=text, speaker="2094")
            for name, _, text in lines
        ],
        kind="truth",
        credit=read_text(_CARRIED / "CREDIT.txt").strip(),
        remakeable=True,
    )


def _is_intact(folder: Path, carried: Listing) -> bool:
    from .._destination import edited_documents

    try:
        manifest = read_manifest(folder)
        found = manifest.task, manifest.source.credit, manifest.dataset.content_sha256
        if found != (carried.task, carried.credit, _CONTENT_SHA256) or MANIFEST_FILE in edited_documents(
            folder
        ):
            return False
        return all(isinstance(clip, AudioInput) and read_pcm(folder, clip) for clip in manifest.samples)
    except InputError:
        return False
