"""A streamed run's figures, in words."""

from collections.abc import Iterator

from omnibench_spec import Result, Streaming

from .figures import percent, spread
from .lines import Field

_MODES = {"real_time": "streamed", "fast_forward": "streamed, fast-forward"}


def stream_mode(result: Result) -> str | None:
    return _MODES[result.run_profile.stream] if result.run_profile and result.run_profile.stream else None


def streaming_lines(streaming: Streaming) -> Iterator[Field]:
    yield Field("Final text", f"{spread(streaming.final_s)} after the audio ends")
    if streaming.first_text_s:
        yield Field("First text", f"{spread(streaming.first_text_s)} after it starts")
    if streaming.revision_rate is None:
        yield Field("Revisions", "not measured, for want of partial texts or of final words")
    else:
        yield Field("Revisions", f"{percent(streaming.revision_rate, 1)}: words erased, over final words")
    if streaming.lag_s:
        yield Field("Lag", f"{spread(streaming.lag_s)} behind the audio, at each clip's worst")
    else:
        yield Field("Lag", "not measured, since the host queues the audio or takes whole clips")
