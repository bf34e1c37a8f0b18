"""Run a host's model over a dataset, and record raw outputs and raw times."""

from omnibench_spec import InputError

from ._declarations import Backend, Hardware, Location, Model
from ._failures import PastContext, ServerBusy, ShareableError
from ._gaps import gaps_between
from ._inflight import last_call_ns
from ._load_rules import check_fit_for_load, checked_load
from ._machine import collect_hardware, collect_os
from ._options import RunOptions
from ._privacy import Scrubber, secrets_in
from ._producer import Producer
from ._seams import (
    AsyncChatGenerator,
    AsyncGenerator,
    AsyncSpeechStream,
    AsyncStreamingTranscriber,
    AsyncTranscriber,
    Audio,
    BackendNative,
    ChatGenerator,
    ChatMessage,
    FinishReason,
    Generation,
    Generator,
    SpeechStream,
    StreamingTranscriber,
    Transcriber,
    Transcript,
    is_async,
)
from ._shards import checked_shard, sample_units, shard_samples
from ._writer import ArtifactWriter, RunSummary, settle

__version__ = "0.2.0"

__all__ = [
    "ArtifactWriter",
    "AsyncChatGenerator",
    "AsyncGenerator",
    "AsyncSpeechStream",
    "AsyncStreamingTranscriber",
    "AsyncTranscriber",
    "Audio",
    "Backend",
    "BackendNative",
    "ChatGenerator",
    "ChatMessage",
    "FinishReason",
    "Generation",
    "Generator",
    "Hardware",
    "InputError",
    "Location",
    "Model",
    "PastContext",
    "Producer",
    "RunOptions",
    "RunSummary",
    "Scrubber",
    "ServerBusy",
    "ShareableError",
    "SpeechStream",
    "StreamingTranscriber",
    "Transcriber",
    "Transcript",
    "check_fit_for_load",
    "checked_load",
    "checked_shard",
    "collect_hardware",
    "collect_os",
    "gaps_between",
    "is_async",
    "last_call_ns",
    "sample_units",
    "secrets_in",
    "settle",
    "shard_samples",
]
