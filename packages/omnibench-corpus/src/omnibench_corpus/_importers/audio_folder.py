"""A folder of audio, with or without a `.txt` file for each clip."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .._entries import Clip
from .._readers import read_text
from .._readers.ids import path_ids
from .files import Source, is_audio


def list_transcribed_audio(source: Source) -> list[Clip] | None:
    """The clips of a folder in which some audio has a transcript."""
    audio = list(filter(is_audio, source.files))
    files = (
        list(filter(Path.is_file, source.path.parent.glob("*.[tT][xX][tT]")))
        if source.is_file and audio
        else source.files
    )
    texts = [file for file in files if file.suffix.lower() == ".txt"]
    transcripts = _match(audio, texts)
    if not transcripts:
        return None
    if not source.is_file:
        # A numbered transcript among the others is a sample whose audio has gone. README.txt is not.
        used, suffix = set(transcripts.values()), audio[0].suffix
        folders = {text.parent for text in used}
        for text in texts:
            if text not in used and text.parent in folders and text.stem[-1].isdigit():
                audio.append(text.with_suffix(suffix))
                transcripts[audio[-1]] = text
    return _clips(source, audio, transcripts)


def list_audio(source: Source) -> list[Clip] | None:
    """The clips of a folder that has no text."""
    audio = list(filter(is_audio, source.files))
    return _clips(source, audio, {}) if audio else None


def _match(audio: Sequence[Path], texts: Sequence[Path]) -> dict[Path, Path]:
    """Each clip's transcript: beside it, else of the same name elsewhere, else a take's `text.txt`."""
    beside = {(text.parent, text.stem): text for text in texts}
    stems = Counter(file.stem for file in [*audio, *texts])
    # With one clip and one transcript of a name, they belong together wherever they lie.
    elsewhere = {text.stem: text for text in texts if stems[text.stem] == 2}
    clips_in = Counter(file.parent for file in audio)
    found = {
        file: beside.get((file.parent, file.stem))
        or beside.get((file.parent, file.name))
        or elsewhere.get(file.stem)
        or (beside.get((file.parent, "text")) if clips_in[file.parent] == 1 else None)
        for file in audio
    }
    return {file: text for file, text in found.items() if text}


def _clips(source: Source, audio: Sequence[Path], transcripts: dict[Path, Path]) -> list[Clip]:
    root = source.path.parent if source.is_file else source.path
    ids = path_ids([file.relative_to(root).as_posix() for file in audio])
    return [
        Clip(
            id=name,
            audio=file,
            text=read_text(transcripts[file], source.encoding).strip() if file in transcripts else None,
        )
        for name, file in zip(ids, audio, strict=True)
    ]
