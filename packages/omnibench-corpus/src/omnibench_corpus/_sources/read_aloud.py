"""The tasks that score this machine's recordings of a known passage."""

from msgspec.structs import replace

from omnibench_spec import InputError

from .._entries import Clip
from .._listing import Listing, Request, speech_task
from .._passage import read_passage
from .._recordings import AUDIO_FILE, read_recording, recording_ids, recordings_folder
from .bundled_slice import list_slice

TASK = "asr.read_aloud.en.v1"
KNOWN_WORDS_TASK = "asr.known_words.en.v1"


def list_read_aloud(request: Request) -> Listing:
    """Each recording carries its own vocabulary, and the dataset's holds only what all of them share.

    A term that was added for a later recording therefore never counts in an earlier one.
    """
    recordings = [read_recording(name) for name in recording_ids()]
    if not recordings:
        raise InputError(
            "There are no recordings yet. Make one with `omnibench read-aloud record`, "
            "or add a file with `omnibench read-aloud add FILE`."
        )
    shared = set.intersection(*(set(recording.passage.vocabulary) for recording in recordings))
    return Listing(
        task=speech_task(TASK, "en"),
        entries=[
            Clip(
                id=f"read-aloud-{recording.id}",
                audio=recordings_folder() / recording.id / AUDIO_FILE,
                text=" ".join(recording.passage.text.split()),
                speaker="read-aloud",
                terms=recording.passage.vocabulary,
            )
            for recording in recordings
        ],
        kind="truth",
        vocabulary=[term for term in recordings[0].passage.vocabulary if term in shared],
        conversions=[step for recording in recordings for step in recording.conversions],
    )


def list_known_words(request: Request) -> Listing:
    """The bundled slice, and the recordings if there are any."""
    bundled = replace(list_slice(request), task=speech_task(KNOWN_WORDS_TASK, "en"))
    if not recording_ids():
        return replace(bundled, vocabulary=read_passage().vocabulary)
    own = list_read_aloud(request)
    return replace(
        bundled,
        entries=[*bundled.entries, *own.entries],
        vocabulary=own.vocabulary,
        credit=f"{bundled.credit}\n\nSamples whose ids start with read-aloud are no part of LibriSpeech.",
        conversions=[*bundled.conversions, *own.conversions],
        remakeable=False,
    )
