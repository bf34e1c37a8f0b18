"""How exactly `bench --stream` keeps time: when each chunk is fed, and `final_s` against a known delay.

A sync host, an async one and a loopback server each hear one long clip and many short ones, all at the same time.
Each notes on its own clock when its chunks came. Exits 1 when a target is missed.

Usage: python benchmarks/streaming.py [SECONDS]    (the long clip's length; 600 unless given)
"""

import asyncio
import json
import statistics
import sys
import tempfile
import time
import wave
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import omnibench
from omnibench_producer import Backend, Transcript
from omnibench_spec import Result

DELAY_S = 0.05
TARGET_S = 0.002
SHORT_CLIPS = 20
EDGE_CHUNKS = 100


class Listener:
    """Its final text is how late each chunk came, and it takes exactly `DELAY_S` to give that."""

    def __init__(self) -> None:
        self.late_s: list[float] = []
        self.opened_at = time.perf_counter()

    def feed(self, pcm: bytes) -> str:
        self.late_s.append(time.perf_counter() - self.opened_at - (len(self.late_s) + 1) / 10)
        return "word " * (len(self.late_s) // 4)

    def finish(self) -> Transcript:
        ready_at, text = time.perf_counter() + DELAY_S, json.dumps(self.late_s)
        time.sleep(DELAY_S / 2)
        while time.perf_counter() < ready_at:
            pass
        return Transcript(text)


class Host:
    backend = Backend(name="listener", device="cpu")

    def open_stream(self, language: str, task: object) -> Listener:
        return Listener()


class AsyncHost:
    backend = Host.backend

    async def open_stream(self, language: str, task: object) -> Listener:
        return Listener()


async def bench_a_server(dataset: Path, out: Path) -> Result:
    from aiohttp import web

    async def realtime(request: web.Request) -> web.WebSocketResponse:
        await (socket := web.WebSocketResponse()).prepare(request)
        listener = Listener()
        async for message in socket:
            event = message.json()
            if "audio" in event:
                listener.feed(b"")
                await socket.send_json({"type": "transcription.delta", "delta": "a "})
            elif event.get("final"):
                await socket.send_json({"type": "transcription.done", "text": listener.finish().text})
        return socket

    app = web.Application()
    app.router.add_get("/v1/realtime", realtime)
    await (runner := web.AppRunner(app)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    settings = {"url": f"http://127.0.0.1:{runner.addresses[0][1]}/v1", "realtime": "vllm", "device": "cpu"}
    try:
        return await asyncio.to_thread(bench, dataset, out, "openai", settings)
    finally:
        await runner.cleanup()


def bench(dataset: Path, out: Path, adapter: str, settings: dict[str, str] | None = None) -> Result:
    model = "m" if settings else None
    return omnibench.bench(
        dataset, adapter=adapter, model=model, settings=settings, stream=True, out=out
    ).result


def prepare(folder: Path, long_s: int) -> Path:
    (clips := folder / "clips").mkdir()
    for number, seconds in enumerate([1] * SHORT_CLIPS + [long_s]):
        with wave.open(str(clips / f"{number:02}.wav"), "wb") as wav:
            wav.setparams((1, 2, 16000, 0, "NONE", ""))
            wav.writeframes(bytes([number, 9]) * 16000 * seconds)
    omnibench.prepare(from_path=clips, language="en", out=folder / "dataset")
    return folder / "dataset"


def errors_s(result: Result) -> dict[str, float]:
    assert result.streaming and not result.counts.error, result.findings
    late_s = json.loads(result.samples[-1].text or "")
    return {
        "median lateness of a chunk": statistics.median(late_s),
        "drift from the first ten seconds to the last": statistics.median(late_s[-EDGE_CHUNKS:])
        - statistics.median(late_s[:EDGE_CHUNKS]),
        "median final_s less the true delay": result.streaming.final_s.p50 - DELAY_S,
    }


def main(long_s: int = 600) -> int:
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        folder = Path(name)
        dataset = prepare(folder, long_s)
        runs = {
            "A sync host": pool.submit(bench, dataset, folder / "sync", "streaming:Host"),
            "An async host": pool.submit(bench, dataset, folder / "async", "streaming:AsyncHost"),
            "A server": pool.submit(asyncio.run, bench_a_server(dataset, folder / "server")),
        }
        errors = {
            f"{host}, {what}": error_s
            for host, run in runs.items()
            for what, error_s in errors_s(run.result()).items()
        }
    for title, error_s in errors.items():
        print(f"{title}: {error_s * 1e3:+.2f} ms (target: within {TARGET_S * 1e3:g} ms)")
    return int(max(map(abs, errors.values())) > TARGET_S)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
