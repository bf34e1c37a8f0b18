"""A host that plays a script, and the scripts that both languages play."""

import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path

from omnibench_producer import (
    Backend,
    BackendNative,
    Generation,
    Model,
    Producer,
    ServerBusy,
    Transcript,
    gaps_between,
)

ROOT = Path(__file__).parents[2]

# Pairs that are equal to Swift's String, and characters whose UTF-8 and UTF-16 orders differ.
AWKWARD = ["\xe9", "e\u0301", "\xc5", "A\u030a", "\u212b", "\uac00", "\u1100\u1161", "\uffff", "\U00010000"]


class ScriptedError(Exception):
    pass


class ScriptedHost:
    """The twin of swift/Tests/ScriptedHost/ScriptedRun.swift, which describes the script."""

    def __init__(self, script):
        self.script, self.now, self.calls, self.resets = script, 0, 0, 0

    def transcribe(self, audio, language, task):
        samples = memoryview(audio.pcm).cast("h")
        heard = [len(samples), *[samples[len(samples) // 2]] * 2]
        return Transcript(*self.respond(f"{heard} {audio.sample_rate} {audio.path.name} {language}"))

    def generate(self, prompt, task):
        return Generation(*self.respond(f"{len(prompt.encode())} {task.max_tokens or 0} {prompt[-40:]}"))

    def chat(self, messages, task):
        return self.generate("|".join(f"{m['role']}:{m['content']}" for m in messages), task)

    def reset_cache(self):
        self.resets += 1
        self.play(self.script.get("resets", {}).get(self.resets - 1, {}))

    def respond(self, given):
        step = self.script.get("calls", {}).get(self.calls, {})
        self.calls += 1
        self.play(step)
        native = step.get("native")
        if native is not None:
            fields = {k: float(v) if v in ("nan", "inf") else v for k, v in native.items()}
            native = BackendNative(gaps=gaps_between(fields.pop("arrivals", ())), **fields)
        return step.get("text", f"{given} after {self.resets}"), native

    def play(self, step):
        self.now += step.get("ns", 123_456_789)
        if "die" in step:
            os.kill(os.getpid(), signal.SIGKILL)
        if "busy" in step:
            raise ServerBusy(retry_after_s=step["busy"])
        if "raise" in step:
            raise ScriptedError(step["raise"])


class StreamingHost(ScriptedHost):
    """The twin of swift/Tests/ScriptedHost/ScriptedStream.swift."""

    heard = closed = 0

    def open_stream(self, language, task):
        return self

    def feed(self, pcm):
        self.heard += len(pcm) // 2 + memoryview(pcm).cast("h")[0]
        step = self.script.get("calls", {}).get(self.calls, {})
        if "push" in step:
            self.on_text(step["push"])
        self.respond("")
        return step.get("text")

    def finish(self):
        return Transcript(self.respond(f"{self.heard} {self.closed}")[0])

    def close(self):
        self.closed += 1


class PushingHost(StreamingHost):
    def listen(self, on_text):
        self.on_text = on_text


def run_python(script):
    host = {"plain": StreamingHost, "pushing": PushingHost, None: ScriptedHost}[script.get("streams")](script)
    producer = Producer(
        model=Model(id="/models/scripted/", quantization="int8"),
        backend=Backend(name="script", version="1", device="cpu", threads=2),
        decode=script.get("decode"),
        location="in_process" if script.get("in_process") else "local_server",
        clock=lambda: host.now,
    )
    options = script.keys() & {"warmup", "all_cold", "resume", "retry_errors", "load_s", "shard", "label"}
    options |= script.keys() & {"stream", "fast_forward"}
    summary = producer.run(
        script["dataset"],
        host,
        script["out"],
        on_sample=lambda record: record.id != script.get("stop_at"),
        **{name: script[name] for name in options},
    )
    return [summary.status, summary.ok, summary.error]


def run_both(swift, script, folder):
    """The two artifacts, once they have been found to be the same."""
    paths = folder / "python.jsonl", folder / "swift.jsonl"
    assert swift("run", [script | {"out": paths[1]}]) == [run_python(script | {"out": paths[0]})]
    assert lines(paths[1]) == lines(paths[0])
    return paths


def lines(path):
    """Apple's systems tell Swift their thermal state, and not Python."""
    data = path.read_bytes()
    for state in (b"nominal", b"fair", b"serious", b"critical") if sys.platform == "darwin" else ():
        data = data.replace(b'"thermal_state":"%s"' % state, b'"thermal_state":null')
    return data.splitlines(keepends=True)


NATIVE = {
    **{"ttft_s": 0.05, "prefill_s": 1e-7, "decode_s": 0, "clock": "engine", "cache_hit": False},
    **{"prompt_tokens": 900, "generated_tokens": 12, "reused_tokens": 0},
    **{"first_answer_s": 0.25, "reasoning_tokens": 5, "finish_reason": "tool_calls"},
    "arrivals": [0, 0, 0.0000994, 0.0125, 0.025, 0.0375, 0.1370001, 0.5, 7],
    "stages": dict.fromkeys(AWKWARD, 0.00001),
}
SOUND = {
    "decode": {
        "beam": 5,
        "t": 0.0,
        "lm": "/home/bob/lm.arpa",
        "api_key": "hunter22",
        "bias": NATIVE["stages"],
    },
    "load_s": 2,
    "calls": {1: {"native": NATIVE, "ns": 10**9}, 2: {"text": "".join(AWKWARD) + '\x00"\\\n', "ns": 7}},
}
FAILING = SOUND | {
    "resets": {2: {"raise": ""}},
    "calls": {
        0: {"raise": "hunter22 cannot read '/home/bob/My Models/a.bin'"},
        1: {"raise": "\U0001f600" * 3000},
        2: {"native": NATIVE, "text": ""},
        3: {"native": {"ttft_s": "nan"}},
        4: {"native": {"decode_s": "inf"}},
        5: {"native": {"reused_tokens": -1}},
        6: {"native": {"stages": {"encode": -1}}},
        7: {"text": "x" * 1_000_001},
        8: {"busy": 0},
    },
}


def run_python_apart(script):
    """In a process of its own, which the script may kill."""
    program = (
        "import pickle, runpy, sys; runpy.run_path(sys.argv[1])['run_python'](pickle.load(sys.stdin.buffer))"
    )
    subprocess.run([sys.executable, "-c", program, __file__], input=pickle.dumps(script), check=True)
