"""Reading a streamed chat completion: its text, its token counts, and when each chunk came."""

import msgspec
from msgspec import Struct

from ._events import timed_events
from ._replies import BadReply, Reply, parse_json


class _Delta(Struct, frozen=True):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(Struct, frozen=True):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _PromptDetails(Struct, frozen=True):
    cached_tokens: int | None = None


class _CompletionDetails(Struct, frozen=True):
    reasoning_tokens: int | None = None


class _Usage(Struct, frozen=True):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _PromptDetails | None = None
    completion_tokens_details: _CompletionDetails | None = None
    reasoning_tokens: int | None = None  # SGLang's place for it


class Timings(Struct, frozen=True):
    """llama.cpp's. `prompt_n` leaves out the reused tokens; `predicted_ms` starts at the first token."""

    prompt_n: int | None = None
    prompt_ms: float | None = None
    predicted_n: int | None = None
    predicted_ms: float | None = None
    cache_n: int | None = None


class _Chunk(Struct, frozen=True):
    model: str | None = None
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    timings: Timings | None = None
    error: object = None


class Completion(Struct, kw_only=True):
    """A finished stream. Times are seconds since the request was sent."""

    contents: list[str] = []
    """The text of each chunk in `arrivals`. It is empty where the chunk held only reasoning, in a field of its own."""
    reasonings: list[str] = []
    model: str | None = None
    """The model that answered, by the server's word."""
    arrivals: list[float] = []
    """When each chunk that carried generated text came, reasoning included."""
    tokens_so_far: list[int | None] = []
    """At each chunk, where the server sends running counts."""
    finish_reason: str | None = None
    finished_at: float = 0.0
    usage: _Usage = _Usage()
    timings: Timings | None = None

    @property
    def text(self) -> str:
        return "".join(self.contents)

    @property
    def reasoning_tokens(self) -> int | None:
        details = self.usage.completion_tokens_details
        return details.reasoning_tokens if details else self.usage.reasoning_tokens

    @property
    def cached_tokens(self) -> int | None:
        if self.timings and self.timings.cache_n is not None:
            return self.timings.cache_n
        if self.timings and self.timings.prompt_n is not None and self.usage.prompt_tokens is not None:
            return self.usage.prompt_tokens - self.timings.prompt_n
        return (self.usage.prompt_tokens_details or _PromptDetails()).cached_tokens


def read_completion(reply: Reply) -> Completion:
    completion = Completion()
    for at, data in timed_events(reply):
        chunk = parse_json(data, _Chunk)
        if chunk.error:
            raise BadReply("The server failed while generating.", msgspec.json.encode(chunk.error).decode())
        if chunk.choices:
            choice = chunk.choices[0]
            if (delta := choice.delta) and (delta.content or delta.reasoning or delta.reasoning_content):
                completion.arrivals.append(at)
                completion.contents.append(delta.content or "")
                completion.reasonings.append(delta.reasoning or delta.reasoning_content or "")
                completion.tokens_so_far.append(chunk.usage.completion_tokens if chunk.usage else None)
            if choice.finish_reason and not completion.finish_reason:
                completion.finish_reason, completion.finished_at = choice.finish_reason, at
        completion.model = chunk.model or completion.model
        completion.usage = chunk.usage or completion.usage
        completion.timings = chunk.timings or completion.timings
    if completion.finish_reason is None:
        raise BadReply(
            "The stream ended with no finish_reason: it was cut short, or the server does not stream."
        )
    if completion.finish_reason in ("abort", "error"):
        raise BadReply(f"The server gave up on the request: its finish_reason is {completion.finish_reason}.")
    return completion
