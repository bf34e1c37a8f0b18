"""The dialects of `/v1/realtime`: what to send to each kind of server, and what its events mean."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from ._replies import ServerError

DialectName: TypeAlias = Literal["openai", "vllm", "speaches"]
Message: TypeAlias = Mapping[str, Any]

_COMMIT = {"type": "input_audio_buffer.commit"}
_ITEM_TEXT = "conversation.item.input_audio_transcription."
_TAKE_SEVERAL_LANGUAGES = ("gpt-transcribe", "gpt-live-transcribe")


class Dialect(Struct, frozen=True, kw_only=True):
    """`opening` is sent before the audio, which has `rate` samples a second, and `closing` after it."""

    rate: int
    query: Mapping[str, str] = {}
    opening: Sequence[Message]
    closing: Message


def dialect(name: DialectName, model: str, language: str | None, hints: Mapping[str, object]) -> Dialect:
    """The server's own detection of turns is off, so that a turn ends when the clip does."""
    if name == "vllm":  # its first commit starts the decoding
        opening = [{"type": "session.update", "model": model}, _COMMIT]
        return Dialect(rate=16_000, opening=opening, closing=_COMMIT | {"final": True})
    wanted: dict[str, object] = {"model": model}
    if language and "languages" not in hints:
        wanted |= (
            {"languages": [language]} if model.startswith(_TAKE_SEVERAL_LANGUAGES) else {"language": language}
        )
    wanted |= hints
    query = {"intent": "transcription"}
    if name == "speaches":  # it needs the model in the address, where OpenAI refuses one
        query["model"] = model
        session: Message = {"input_audio_transcription": wanted, "turn_detection": None}
    else:
        audio = {
            "format": {"type": "audio/pcm", "rate": 24_000},
            "transcription": wanted,
            "turn_detection": None,
        }
        session = {"type": "transcription", "audio": {"input": audio}}
    return Dialect(
        rate=24_000, query=query, opening=[{"type": "session.update", "session": session}], closing=_COMMIT
    )


class Event(Struct, frozen=True):
    """The fields of a server's event that matter, in any dialect."""

    type: str
    item_id: str | None = None
    delta: str | None = None
    transcript: str | None = None
    text: str | None = None
    error: Any = None


class Turns:
    """The text so far. A server that ends turns by itself splits it into items, which may finish in any order."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._finished: set[str] = set()
        self._ended_by_server: set[str] = set()
        self._is_answered = False
        self.is_committed = False

    @property
    def text(self) -> str:
        return " ".join(filter(None, self._texts.values()))

    @property
    def is_final(self) -> bool:
        return self._is_answered and len(self._finished) == len(self._texts)

    def add(self, event: Event) -> None:
        """Raises if the event is a failure."""
        item = event.item_id or str(len(self._finished))
        kind = event.type.removeprefix(_ITEM_TEXT).removeprefix("transcription.")
        if kind == "error" and self.is_committed and "buffer too small" in str(event.error):
            self._is_answered = True  # no audio was left after the server's last turn
        elif kind in ("error", "failed"):
            raise ServerError("The server reported an error in the stream.", str(event.error)[:1000])
        elif kind == "done" and not self.is_committed:
            raise ServerError("The server ended the text before the audio ended. Use shorter clips.")
        elif kind == "input_audio_buffer.speech_stopped":
            self._texts.setdefault(item, "")
            self._ended_by_server.add(item)
        elif kind == "delta" and item not in self._finished:
            self._texts[item] = self._texts.get(item, "") + (event.delta or "")
        elif kind == "input_audio_buffer.committed":
            self._texts.setdefault(item, "")
            self._end_turn(item)
        elif kind in ("completed", "done"):
            if (text := event.text if kind == "done" else event.transcript) is None:
                raise ServerError("The server's last event holds no text.")
            self._texts[item] = text
            self._finished.add(item)
            self._end_turn(item)

    def _end_turn(self, item: str) -> None:
        if not self.is_committed:
            self._ended_by_server.add(item)
        elif item not in self._ended_by_server:
            self._is_answered = True
