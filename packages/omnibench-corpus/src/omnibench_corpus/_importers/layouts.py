"""The table of layouts that `prepare --from` knows, and the choice among them."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from omnibench_spec import MANIFEST_FILE, REFERENCES_FILE, InputError

from .._entries import Clip, Prompt
from .._readers import Encoding
from .._readers.row_details import tag_names
from .._readers.text import StrPath
from .._readers.timed.recording import is_ignored
from .._readers.unused import Unused
from .audio_folder import list_audio, list_transcribed_audio
from .files import Source, is_audio, scan
from .kaldi import list_kaldi
from .lhotse import list_lhotse
from .librispeech import list_librispeech
from .mls import list_mls
from .parquet import list_parquet
from .tables import list_table

# Each returns None for a source that is not its own. The first to answer wins, so a layout that has
# text comes before one that would take the same audio without it.
_LAYOUTS: tuple[Callable[[Source], list[Clip] | list[Prompt] | None], ...] = (
    list_kaldi,
    list_lhotse,
    list_librispeech,
    list_mls,
    list_transcribed_audio,
    list_table,
    list_parquet,
    list_audio,
)


def list_entries(
    path: StrPath,
    *,
    encoding: Encoding = "utf-8",
    has_text: bool = False,
    by: Sequence[str] = (),
    unused: Unused | None = None,
) -> list[Clip] | list[Prompt]:
    """List what a file or folder holds, in the order that is quickest to read. Never empty.

    A clip's `text` is None where the source gives none. Audio files are not checked to exist.
    `has_text` is the user's word that even a column of empty texts is meant. What is left out is added to `unused`.
    """
    source = replace(scan(Path(path), encoding, tag_names(by)), unused=unused or Unused())
    if {source.path / MANIFEST_FILE, source.path / REFERENCES_FILE} <= set(source.files):
        raise InputError(f"{path} is a prepared dataset already. Give it to `bench` or `run` as it is.")
    for layout in _LAYOUTS:
        if entries := layout(source):
            break
    else:
        raise InputError(
            f"{path} holds no audio and no table. Give a folder of audio, a LibriSpeech tree, a Kaldi data "
            "folder, a NeMo manifest, or a CSV, TSV, JSON Lines, xlsx or Parquet table."
        )
    if source.by and not entries[0].tags:
        raise InputError(
            f"--by keeps a column of a table of clips or prompts, and {path} is none. Leave it out."
        )
    if isinstance(entries[0], Clip):
        entries = _scored_clips(source, entries)
    else:
        _note_unused_files(source, set())
    # Manifests made for inference hold an empty text as a placeholder in every row.
    may_be_placeholders = layout in (list_table, list_parquet) and not has_text
    if may_be_placeholders and all(
        isinstance(entry, Clip) and not (entry.text or "").strip() for entry in entries
    ):
        return [replace(clip, text=None) for clip in cast(list[Clip], entries)]
    return entries


def _scored_clips(source: Source, clips: list[Clip]) -> list[Clip]:
    """TED-LIUM has rows for the gaps between its segments, in every layout that it is published in."""
    kept = [clip for clip in clips if not is_ignored(clip.text)]
    if not kept:
        raise InputError(f"{source.path}: every sample is marked as not to be scored. Give some that are.")
    if skipped := len(clips) - len(kept):
        source.unused.other[f"{skipped:,} marked ignore_time_segment_in_scoring"] = None
    _note_unused_files(source, {clip.audio for clip in clips if isinstance(clip.audio, Path)})
    return kept


def _note_unused_files(source: Source, audio: set[Path]) -> None:
    rest = [file for file in source.files if file not in source.used and file not in audio]
    if rest and not source.is_file:
        # A table may spell a path in another way than the folder's listing does.
        same = set(map(os.path.realpath, audio)) if any(map(is_audio, rest)) else set()
        source.unused.files += [
            file.relative_to(source.path).as_posix()
            for file in rest
            if not same or os.path.realpath(file) not in same
        ]
