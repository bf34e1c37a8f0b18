"""The table of timed formats, and reading a file or a folder of them."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from omnibench_spec import InputError, Segment

from ..encodings import Encoding
from ..ids import are_rooted, path_ids, speaker_names, without_audio_suffix
from ..table import TextFile, open_text
from ..text import read_text
from ..unused import Unused
from .nist import is_ctm, is_stm, parse_ctm, parse_stm
from .recording import Recording
from .seglst import is_seglst, read_seglst
from .subtitles import are_subtitles, parse_subtitles

_PARSERS: dict[str, Callable[[Path, list[str]], list[Recording]]] = {
    ".stm": parse_stm,
    ".vtt": parse_subtitles,
    ".srt": parse_subtitles,
    ".ctm": parse_ctm,
}
# Where a folder has one recording in several formats, the earliest of these is read.
TIMED_SUFFIXES = (".stm", ".json", ".vtt", ".srt", ".ctm")
_LINE = re.compile(r"(?m)^[^\S\n]*+(?!;;)(\S.*)")
_LINES_TO_TELL_BY = 20
# Downloaded subtitles are named as in talk.en.vtt.
_LANGUAGE_SUFFIX = re.compile(r"\.[a-z]{2}(?:-[A-Za-z]{2,4})?$")


class Found(Struct, frozen=True, kw_only=True):
    """The recordings in a folder, all with names, and the files that they came from."""

    recordings: list[Recording]
    files: set[Path]


def read_timed(file: TextFile, unused: Unused, *, may_guess: bool = True) -> list[Recording] | None:
    """A file's recordings, or None if it has another format. STM and CTM are told by name unless `may_guess`."""
    first = [found[1].strip() for found in islice(_LINE.finditer(file.head), _LINES_TO_TELL_BY)]
    path = Path(file.path)
    parse = _PARSERS.get(path.suffix.lower())
    if are_subtitles(first):
        parse = parse_subtitles
    elif is_seglst(file.head):
        return _without_paths(read_seglst(file, unused.columns))
    elif parse is None and may_guess:
        parse = parse_ctm if is_ctm(first) else parse_stm if is_stm(first) else None
    return None if parse is None else _without_paths(parse(path, file.lines()))


def read_folder(
    root: Path, files: Sequence[Path], encoding: Encoding, unused: Unused, *, plain_text: bool
) -> Found:
    """The recordings of all the transcripts among `files`. With `plain_text`, a `.txt` file is one too."""
    ranks = (*TIMED_SUFFIXES, ".txt") if plain_text else TIMED_SUFFIXES
    chosen: dict[tuple[str, str | None], Recording] = {}
    sources: dict[str, str] = {}
    for suffix in ranks:
        for path in (file for file in files if file.suffix.lower() == suffix):
            own_name = recording_name(path.relative_to(root))
            if sources.get(own_name, suffix) != suffix:
                continue
            for recording in _read_member(path, encoding, unused):
                name = recording.name or own_name
                if sources.setdefault(name, suffix) != suffix:
                    continue
                if earlier := chosen.get((name, recording.channel)):
                    raise InputError(
                        f"{earlier.path} and {path} both transcribe the recording {name[:80]!r}. Move one away."
                    )
                chosen[name, recording.channel] = replace(recording, name=name)
    return Found(recordings=list(chosen.values()), files={Path(each.path) for each in chosen.values()})


def _read_member(path: Path, encoding: Encoding, unused: Unused) -> list[Recording]:
    suffix = path.suffix.lower()
    if suffix == ".json":
        with path.open("rb") as file:  # most JSON beside audio is something else, and need not be readable
            if b"session_id" not in file.read(2**16).replace(b"\0", b""):
                return []
    recordings = read_timed(open_text(path, encoding), unused)
    if recordings is None and suffix == ".txt":
        return [Recording(path=path, segments=[Segment(text=" ".join(read_text(path, encoding).split()))])]
    return recordings or []


def recording_name(path: Path) -> str:
    """The name of the recording that a file is named for."""
    name = path.with_suffix("").as_posix()
    return without_audio_suffix(_LANGUAGE_SUFFIX.sub("", name) if path.suffix in (".srt", ".vtt") else name)


def _without_paths(recordings: list[Recording]) -> list[Recording]:
    """Some tools name a recording or a speaker by a path, which must not tell where that lay."""
    recordings = list(map(_with_plain_speakers, recordings))
    names = list(dict.fromkeys(each.name for each in recordings if each.name))
    short = path_ids(names) if are_rooted(names) else list(map(without_audio_suffix, names))
    if len(set(short)) < len(names) or not all(short):
        return recordings
    renamed: dict[str | None, str] = dict(zip(names, short, strict=True))
    return [replace(each, name=renamed.get(each.name)) for each in recordings]


def _with_plain_speakers(recording: Recording) -> Recording:
    given = [each.speaker for each in recording.segments]
    if (plain := list(speaker_names(given))) == given:
        return recording
    segments = zip(recording.segments, plain, strict=True)
    return replace(recording, segments=[replace(each, speaker=speaker) for each, speaker in segments])
