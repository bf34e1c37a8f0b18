"""How many streams a host can carry, on the virtual clock."""

import asyncio
import wave

import pytest

import omnibench
from omnibench_producer import Backend, Transcript


class OneWorker:
    """A chunk of 100 ms takes it 18 ms, so it can carry five calls. `stall` holds up the client as a call ends."""

    backend = Backend(name="one worker", device="cpu")

    def __init__(self, stall=lambda: None):
        self.worker, self.stall = asyncio.Lock(), stall

    async def open_stream(self, language, task):
        return self

    async def feed(self, pcm):
        async with self.worker:
            await asyncio.sleep(0.018)
        return "yes"

    async def finish(self):
        self.stall()
        return Transcript("yes")


@pytest.fixture
def calls(serve, scratch):
    (scratch / "clips").mkdir()
    for number in range(100):
        with wave.open(str(scratch / f"clips/{number}.wav"), "wb") as wav:
            wav.setparams((1, 2, 16000, 0, "NONE", ""))
            wav.writeframes(bytes([number, 9]) * 32000)
    return {"from_path": "clips", "language": "en", "stream": True, "slo": {"final": 0.15}}


def test_the_search_finds_how_many_live_calls_fit(calls):
    loaded = omnibench.load(adapter=OneWorker(), out="test", **calls)
    assert loaded.capacity.concurrency == 5
    at = next(level for level in loaded.levels if level.load == loaded.capacity)
    assert at.figures.audio_s_per_s == pytest.approx(5, rel=0.05)
    assert "Final p99" in repr(loaded) and "Latency" not in repr(loaded)
    assert "cannot_keep_up" in [finding.code for finding in loaded.runs[-1].result.findings]


@pytest.mark.parametrize(("stall_s", "verdict"), [(0.02, "passed"), (0.12, "inconclusive")])
def test_a_client_that_is_late_by_less_than_a_chunk_can_still_show_a_pass(calls, clock, stall_s, verdict):
    host = OneWorker(lambda: setattr(clock, "now_s", clock.now_s + stall_s))
    result = omnibench.bench(adapter=host, concurrency=2, **calls | {"slo": {"final": 1}}).result
    assert "client_overloaded" in [finding.code for finding in result.findings]
    assert result.load.verdict == verdict
