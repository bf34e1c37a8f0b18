"""A dataset's clip, made small enough to put in a page."""

import io
from pathlib import Path

from omnibench_spec import SAMPLE_RATE, AudioInput, read_pcm


def clip_as_mp3(folder: Path, clip: AudioInput, most_s: int) -> bytes:
    """At most the first `most_s` seconds, in the one compressed format that every browser plays."""
    import soundfile

    pcm, encoded = read_pcm(folder, clip)[: 2 * SAMPLE_RATE * most_s], io.BytesIO()
    with soundfile.SoundFile(encoded, "w", SAMPLE_RATE, 1, format="MP3") as file:
        file.buffer_write(pcm, dtype="int16")
    return encoded.getvalue()
