"""A table with a row for each clip: a NeMo manifest, Hugging Face's audiofolder, Common Voice."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from omnibench_spec import InputError

from .._entries import Clip
from .._readers import Column, Table
from .._readers.columns import (
    AUDIO,
    DURATION,
    END,
    ID,
    OFFSET,
    REFERENCE_NAMES,
    SPEAKER,
    START,
    TERMS,
    TEXT_NAMES,
)
from .._readers.ids import speaker_names, table_ids, without_audio_suffix
from .._readers.row_details import LANGUAGE, read_languages, row_tags
from .._readers.table import filled
from .._readers.text import shown
from .files import AudioIndex, audio_near, is_cut_already, locate, span

CLIP_COLUMNS = {
    "audio": AUDIO,
    "id": replace(ID, flag=None),
    "text": Column(
        kind="text",
        names=TEXT_NAMES + REFERENCE_NAMES,
        fallbacks=("raw_text", "raw_transcription"),
    ),
    # VoxPopuli has this in every row, and its raw text only in most.
    "spare_text": Column(kind="text", names=("normalized_text", "text_normalized")),
    "language": LANGUAGE,
    "speaker": SPEAKER,
    "terms": TERMS,
    "offset": replace(OFFSET, fallbacks=START.names),
    "end": END,
    "duration": DURATION,
}

_LOOKS_LIKE_TEXT = re.compile(
    r"(?:(?<!con)te?xt|transcript|transcription|sentence|caption|wrd)s?$|^text", re.IGNORECASE
)


def table_clips(table: Table, by: Sequence[str]) -> list[Clip]:
    """The clips of a table of `CLIP_COLUMNS` that names audio files, or whose ids are their names."""
    if "audio" in table.columns:
        files = audio_files(table, filled(table, "audio", "Name the clip's file, or remove the row."))
    else:
        folder, index = Path(table.path).parent, AudioIndex(audio_near(Path(table.path)))
        names = map(without_audio_suffix, filled(table, "id", "Name the clip, or remove the row."))
        files = [index.find(folder / name) or folder / name for name in names]
    uses = Counter(files)
    clips = described_clips(table, files, by)
    bounds = zip(*map(table.optional, ("offset", "duration", "end")), strict=True)
    for row, (file, (offset, length, end)) in enumerate(zip(files, bounds, strict=True)):
        # A duration with no offset merely describes its file, often roughly.
        if offset is not None or end is not None or (uses[file] > 1 and "offset" in table.columns):
            start = offset or 0.0
            end = start + length if end is None and length else end
            if not (start and end and uses[file] == 1 and is_cut_already(file, start, end)):
                start_s, end_s = span(file, start, end)
                clips[row] = replace(clips[row], start_s=start_s, end_s=end_s)
        elif length and clips[row].text:
            clips[row] = replace(clips[row], stated_s=length)
    _refuse_unmarked_segments(table, clips)
    return clips


def audio_files(table: Table, names: Sequence[str]) -> list[Path]:
    """Paths lie beside the table, in Common Voice's `clips`, or under the working folder."""
    folder = Path(table.path).parent
    return locate(names, [folder, folder / "clips", Path(), folder / "audio", folder / "wavs"])


def described_clips(
    table: Table, audio: Sequence[Path | Callable[[], bytes]], by: Sequence[str]
) -> list[Clip]:
    """Whole clips, with the ids, texts and other details of a table's rows."""
    if not {"text", "spare_text"} & table.columns.keys():
        for name in filter(_LOOKS_LIKE_TEXT.search, table.header):
            raise InputError(
                f"{table.path}: there is no column 'text', but there is {shown(name)}. "
                "Rename it to text if it holds the transcripts, or else remove it."
            )
    written = zip(table.optional("text"), table.optional("spare_text"), strict=True)
    texts = [text if spare is None or (text and text.strip()) else spare for text, spare in written]
    if table.delimiter and any(text and text.strip() for text in texts):
        # CSV has no null, and an empty cell is far more often unfinished work than silence, beside others with words.
        texts = [text if text and text.strip() else None for text in texts]
    read_languages(table)
    rows = zip(
        table_ids(table),
        audio,
        texts,
        speaker_names(table.optional("speaker")),
        table.optional("terms"),
        table.optional("language"),
        row_tags(table.columns, by) if by else [None] * len(texts),
        strict=True,
    )
    return [
        Clip(
            id=name, audio=sound, text=text, speaker=speaker, terms=terms or (), language=language, tags=tags
        )
        for name, sound, text, speaker, terms, language, tags in rows
    ]


def _refuse_unmarked_segments(table: Table, clips: list[Clip]) -> None:
    texts: dict[object, str | None] = {}
    for row, clip in enumerate(clips):
        if texts.setdefault((clip.audio, clip.start_s, clip.end_s), clip.text) != clip.text:
            raise InputError(
                f"{table.where(row)}: an earlier row gives other words for {shown(str(clip.audio))}. "
                "If the rows are parts of it, give each its seconds in columns named start and end."
            )
