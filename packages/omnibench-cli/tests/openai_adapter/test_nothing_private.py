"""Marked strings go in wherever private text can, and must come out in no file that gets shared."""

import json
import shutil
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, given, settings, strategies as st

import omnibench
from omnibench.adapters import OpenAIChat
from omnibench_producer import Backend, BackendNative, Transcript

from .scripted_server import FINE, delta, finish, omnibench as command

MARK = "zqxj"
SHAPES = [
    "{0} and more",
    "{0}@corp.example",
    "{0}.corp.example",
    "https://{0}:{0}@{0}.example/{0}?k={0}",
    "/home/{0}/{0}",
    r"C:\Users\{0}\{0}",
    "{0}/{0}.bin",
    "sid={0}; Path=/",
    "{0}0123456789abcdef",
]
marked = st.builds(
    lambda shape, before, after: before + shape.format(MARK) + after,
    st.sampled_from(SHAPES),
    *[st.text(st.characters(codec="utf-8"), max_size=3)] * 2,
)
keys = st.from_regex(r"[a-z_]{1,12}", fullmatch=True).filter(lambda key: key != "model")
private_keys = st.sampled_from(
    ["api_key", "Cookie", "dbPass", "auth_header", "host", "email", "user_name", "pwd"]
)
values = st.recursive(
    marked, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys | marked, inner, max_size=2)
)
few = settings(max_examples=30, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


def shared_text(run):
    for name in ("report.html", "report.md", "report.csv"):
        omnibench.report([run], out=run.path / name)
    for name in ("rows.csv", "rows.jsonl"):
        omnibench.export(run, out=run.path / name)
    return "".join(path.read_text(encoding="utf-8") for path in run.path.iterdir())


class Host:
    backend = Backend(name="b", device="cpu")

    def __init__(self, text, decode):
        self.text, self.calls, self.decode = text, 0, decode

    def transcribe(self, audio, language, task):
        self.calls += 1
        if self.calls == 1:
            raise OSError(2, self.text, self.text)
        return Transcript("", BackendNative(clock=self.text) if self.calls == 2 else None)


@few
@given(marked, st.dictionaries(keys, values, max_size=3), private_keys, st.booleans())
def test_exceptions_settings_and_paths(scratch, text, given_settings, private_key, echoes):
    dataset, folder = scratch / f"{MARK} data", Path(tempfile.mkdtemp(prefix=MARK, dir=scratch))
    if not dataset.exists():
        omnibench.prepare("asr.librispeech.slice.en.v1", limit=3, out=dataset)
    (folder / "lm.bin").write_text("content")
    relative = folder.relative_to(scratch) / "lm.bin"
    given_settings |= {private_key: MARK, "lm": str(relative)}
    events, host = [], Host(text, given_settings if echoes else None)
    run = omnibench.bench(
        dataset,
        adapter=host,
        model=relative,
        settings=given_settings,
        warmup=0,
        out=folder / "run",
        observer=events.append,
    )
    failures = [event for event in events if isinstance(event, omnibench.SampleFailed)]
    assert len(failures) == 2 and failures[0].message.startswith("FileNotFoundError: [Errno 2]")
    assert MARK not in shared_text(run)


@few
@given(marked, st.sampled_from([400, 401, 404, 500]))
def test_server_replies(server, tmp_path, text, status):
    server.pages["/v1/models"] = {"data": [{"id": "m", "owned_by": "sglang", "root": text}]}
    server.pages["/get_server_info"] = {"version": text, "dtype": text, "model_path": text, "api_key": text}
    answer = [delta(content="a") | {"model": text.replace("/", " ").replace("\\", " ")}, finish()]
    faults = [(status, text), [{"error": text}], [f"data: {json.dumps(text)}\n\n".encode()]]
    server.reply = lambda body: answer
    host = OpenAIChat(url=f"{server.url}?sig={MARK}", device="cpu")
    server.reply = lambda body: faults.pop() if faults and "max_tokens" in body else answer
    run = omnibench.bench("textgen.throughput.en.v1", limit=4, warmup=0, adapter=host, out=tmp_path / "run")
    try:
        assert run.result.counts.error == 3 and f"HTTP {status}" in shared_text(run)
        assert MARK not in shared_text(run)
    finally:
        shutil.rmtree(run.path)


def test_the_whole_error_reaches_the_terminal_and_a_private_log(server, tmp_path):
    said = f"{'long ' * 200}{MARK}@corp.example"
    server.reply = lambda body: (500, said) if len(server.posts) == 6 else FINE
    done = command(
        *("bench", "textgen.throughput.en.v1", "--limit", 4, "--adapter", "openai", "--model", "m"),
        *("--set", f"url={server.url}", "--set", f'extra={{"user": "{MARK}", "stop": ["{MARK} said"]}}'),
        *("--out", tmp_path / "run"),
    )
    (log,) = tmp_path.glob("home/private/*.log")
    assert said in done.stderr and said in log.read_text() and str(log) in done.stderr
    assert log.stat().st_mode & 0o077 == 0
    assert MARK not in shared_text(omnibench.open_run(tmp_path / "run"))


def test_compare_shows_the_whole_error_and_shares_no_varied_text(server, tmp_path, monkeypatch):
    said = f"{MARK}@corp.example is over quota"
    server.reply = lambda body: (500, said) if len(server.posts) == 3 else (200, '{"text": "heard"}')
    monkeypatch.chdir(tmp_path)
    (tmp_path / "de").mkdir()
    done = command(
        *("compare", "--limit", 2, "--rounds", 1, "--warmup", 0, "--adapter", "openai", "--model", "m"),
        *(
            "--set",
            f"url={server.url}",
            "--set",
            "language=de",
            "--vary",
            f"prompt=plain,Dr {MARK}",
            "--out",
            "out",
        ),
    )
    assert said in done.stderr and any(said in log.read_text() for log in tmp_path.glob("home/private/*.log"))
    shared = "".join(path.name + path.read_text() for path in tmp_path.glob("out/**/*.*") if path.is_file())
    assert MARK not in shared
    assert all(text in shared for text in ("prompt #1", "prompt #2", '"language":"de"'))
