import html
import json
import os
import re
import subprocess
import sys
import wave
from pathlib import Path

import pytest
from click.testing import CliRunner

from omnibench_cli._main import omnibench
from omnibench_corpus import prepare, read_pairs
from omnibench_producer import (
    Backend,
    BackendNative,
    Generation,
    Hardware,
    Model,
    PastContext,
    Producer,
    ShareableError,
    Transcript,
)
from omnibench_scorer import score, score_pairs
from omnibench_spec import read_result, write_document

ROWS = [
    {"id": "one", "ref": "the walrus sings", "hyp": "the wallet sings", "speaker": "ann"},
    {"id": "two", "ref": "a walrus naps", "hyp": "a wallet naps here", "speaker": "bob"},
    {"id": "three", "ref": "all is well", "hyp": "all is well", "speaker": "bob"},
]


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.setenv("OMNIBENCH_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(omnibench, list(map(str, arguments)), catch_exceptions=False)


def report(*arguments):
    done = run("report", *arguments, "--out", "report.html")
    assert done.exit_code == 0, done.output
    return Path("report.html").read_text("utf-8")


def words_of(page):
    body = re.sub("(?s)<script.*?</script>", "", page.partition("<body>")[2])
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def samples_of(page):
    """The rows of the first table of samples, in their order, by id."""
    data = json.loads(re.search('<script type="application/json">(.*?)</script>', page)[1])
    fields = ("tags", "words", "reference", "outputs", "readings")
    return {name: dict(zip(fields, rest, strict=True)) for name, *rest in data["rows"]}


def scored(name, rows=ROWS, *flags):
    Path(f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    run("wer", f"{name}.jsonl", "--language", "en", "--out", f"{name}.json", *flags)
    return f"{name}.json"


def produced(name, dataset, host, *, tick_s=1.0, decode=None, stop_after=None, hardware=None):
    """Run `host` on a clock by which every call takes `tick_s`. The result lies beside the references."""
    ticks = iter(range(10**6))
    producer = Producer(
        model=Model(id=name),
        backend=Backend(name="scripted", version="1", device="cpu"),
        decode=decode or {},
        clock=lambda: int(next(ticks) * tick_s * 1e9),
        **({"hardware": hardware} if hardware else {}),
    )
    artifact, path = Path(f"{name}.jsonl"), Path(dataset, f"{name}.json")
    producer.run(dataset, host, out=artifact, warmup=0)
    if stop_after:
        artifact.write_bytes(b"".join(artifact.read_bytes().splitlines(keepends=True)[: 1 + stop_after]))
    write_document(path, score(dataset, dataset, artifact, partial=True))
    return path


class Says:
    def __init__(self, *outputs):
        self.outputs = iter(outputs)

    def transcribe(self, audio, language, task):
        if isinstance(output := next(self.outputs), Exception):
            raise output
        return Transcript(text=output, backend_native=BackendNative(stages={"encoder": 0.25}))


def takes(task="asr.takes.consensus.v1"):
    for number, text in enumerate(["my secret plan", "buy secret milk", "call home"], 1):
        Path(f"takes/{number}").mkdir(parents=True)
        Path(f"takes/{number}/text.txt").write_text(text)
        with wave.open(f"takes/{number}/audio.wav", "wb") as wav:
            wav.setparams((1, 2, 16000, 0, "NONE", ""))
            wav.writeframes(bytes([number, 0]) * 16000 * number)
    prepare(task, Path("set"), source=Path("takes"))
    return Path("set")


def test_a_speech_result_shows_where_it_goes_wrong():
    Path("terms.txt").write_text("walrus\n")
    page = report(scored("a", ROWS, "--terms", "terms.txt"), "--dataset", "a.jsonl", "--terms", "terms.txt")
    text = words_of(page)
    assert "WER 33.33%" in text
    assert "walrus wallet 2" in text and "Most missed terms walrus 2 of 2" in text
    assert "ann 33.3% 3 words bob 33.3% 6 words" in text
    assert "It makes 3 errors: terms 2, other words 1." in text
    samples = samples_of(page)
    assert list(samples) == ["two", "one", "three"]
    assert samples["two"]["readings"] == [[[0], ["a", ["walrus", "wallet"], "naps", ["", "here"]]]]
    assert [row["outputs"][0][:2] for row in samples.values()] == [[2, ["terms"]], [1, ["terms"]], [0, []]]


def test_each_output_stands_under_the_reference():
    rows = [{"id": "one", "ref": "pay five dollars to Ann"}]
    results = [
        scored(name, [rows[0] | {"hyp": hyp}])
        for name, hyp in (("a", "pay five dollars"), ("b", "do pay six dollars to Ann right now"))
    ]
    row = samples_of(report(*results, "--dataset", "a.jsonl", "--dataset", "b.jsonl"))["one"]
    assert [output[1] for output in row["outputs"]] == [[], ["numbers"]]
    ((outputs, columns),) = row["readings"]
    assert outputs == [0, 1] and columns[:2] == [["", "", "do"], "pay"]
    assert columns[-3:] == [["to", "", "to"], ["ann", "", "ann"], ["", "", "right now"]]


def test_a_name_that_is_always_wrong_comes_before_a_common_word():
    rows = [{"id": f"a{n}", "ref": "the end", "hyp": "a end" if n < 5 else "the end"} for n in range(100)]
    rows += [{"id": f"b{n}", "ref": "walrus", "hyp": "wallet"} for n in range(2)]
    assert "walrus wallet 2 of 2 the a 5 of 100" in words_of(
        report(scored("a", rows), "--dataset", "a.jsonl")
    )


@pytest.mark.parametrize(
    ("wrong", "opening"),
    [
        (0, "Both give the same outputs."),
        (
            1,
            "There is no clear pick: good has the lowest WER, 0.00% against 0.50% for bad, but these samples",
        ),
        (
            30,
            "Pick good for quality: it has the lowest WER, 0.00% against 15.00% for bad, and the gap is beyond ",
        ),
        (30, "bad makes 30 more errors than good: numbers +30."),
    ],
)
def test_the_page_opens_with_its_answer(wrong, opening):
    def system(name, count):
        rows = [
            {"id": f"s{n}", "ref": "take 15", "hyp": "take 50" if n < count else "take 15"}
            for n in range(100)
        ]
        return scored(name, rows, "--label", name)

    assert opening in words_of(report(system("bad", wrong), system("good", 0))).partition("No findings")[0]


def test_audio_needs_the_clips_and_leave_to_show_takes():
    dataset = takes()
    result = produced("old", dataset, Says("my secret plan", "buy secret silk", "call home"))
    for flags, fix in (((), "--include-takes"), (("--no-text",), "not both")):
        assert fix in run("report", result, "--audio", *flags, "--out", "report.html").stderr
    assert report(result, "--audio", "--include-takes").count("data:audio/mpeg") == 1
    assert "data:audio" not in report(result, "--include-takes")
    assert "omnibench prepare" in run("report", scored("a"), "--audio", "--out", "report.html").stderr


def test_without_references_the_page_says_what_it_leaves_out():
    page = report(scored("a"))
    assert "Confusions and word-level differences are left out" in words_of(page)
    assert samples_of(page)["two"]["outputs"][0][0] == 2 and "walrus" not in page


def test_other_references_are_never_shown():
    scored("b", [ROWS[0] | {"ref": "quite another text"}, *ROWS[1:]])
    refused = run("report", scored("a"), "--dataset", "b.jsonl", "--out", "report.html")
    assert refused.exit_code == 2 and "b.jsonl" in refused.stderr and not Path("report.html").exists()
    page = report("a.json", "b.json", "--dataset", "b.jsonl")
    assert "quite another text" in page and samples_of(page)["one"]["reference"] is None
    assert "are left out" in page


def test_terms_must_be_given_again():
    Path("terms.txt").write_text("walrus\n")
    results = scored("a", ROWS, "--terms", "terms.txt"), scored("b")
    assert "--terms" in run("report", results[0], "--dataset", "a.jsonl", "--out", "r.html").stderr
    text = words_of(report(*results, "--dataset", "a.jsonl", "--terms", "terms.txt"))
    assert text.count("walrus wallet 2") == 2 and "not comparable" in text


def test_references_from_two_files():
    Path("ref.txt").write_text("the walrus sings\n")
    Path("hyp.txt").write_text("the wallet sings\n")
    run("wer", "ref.txt", "hyp.txt", "--language", "en", "--out", "a.json")
    assert '["walrus","wallet"]' in report("a.json", "--dataset", "ref.txt", "--hyp", "hyp.txt")


def test_no_text_leaves_out_every_word():
    Path("terms.txt").write_text("walrus\n")
    other = [row | {"hyp": "wallaby"} for row in ROWS]
    results = [scored(name, rows, "--terms", "terms.txt") for name, rows in (("a", ROWS), ("b", other))]
    page = report(*results, "--dataset", "a.jsonl", "--terms", "terms.txt", "--no-text")
    assert not re.search("walrus|wallet|wallaby|naps", page)
    assert "33.33%" in page and "at word 0" in page


def test_no_text_numbers_the_names_in_ones_own_data():
    rows = [
        {
            "id": f"zqxj{n}",
            "ref": "all is well",
            "hyp": "all is well",
            "speaker": f"zqxj {n % 2}",
            "ward": f"zqxj{n % 3}",
        }
        for n in range(12)
    ]
    worse = [row | {"hyp": None if row["id"] == "zqxj0" else "all"} for row in rows]
    results = [scored(name, each, "--by", "ward") for name, each in (("a", rows), ("b", worse))]
    named, page = report(*results), report(*results, "--no-text")
    assert "zqxj" in named and "zqxj" not in page
    assert samples_of(page)["sample 02"]["tags"] == {"speaker": "speaker 2", "ward": "ward 2"}
    assert re.findall(r"[\d.]+%", words_of(page)) == re.findall(r"[\d.]+%", words_of(named))


def test_no_text_numbers_the_speakers_of_a_recording():
    for name, words in (("zqxj", "hello there"), ("hyp", "hello here")):
        cues = f"00:00.000 --> 00:01.000\n<v zqxja>{words}\n\n00:01.000 --> 00:02.000\n<v zqxjb>good day\n"
        Path(f"{name}.vtt").write_text(f"WEBVTT\n\n{cues}")
    done = run("wer", "zqxj.vtt", "hyp.vtt", "--language", "en", "--out", "a.json")
    assert "zqxja" in done.stdout, done.output
    page = report("a.json", "--no-text")
    assert "Speaker mapping" in page and "zqxj" not in page


@pytest.mark.parametrize("task", ["asr.takes.consensus.v1", "asr.takes.latency.v1"])
def test_words_of_takes_appear_only_on_request(task):
    dataset = takes(task)
    old = produced("old", dataset, Says("my secret plan", "buy secret silk", "call home"))
    host = Says("my secretive plan", ShareableError("choked on secretly"), "call home")
    new = produced("new", dataset, host, decode={"prompt": "secretary", "boost": {"secrets": 2}})
    comment = ["diff", old, new, "--format", "markdown"]
    assert "secret" not in report(old, new) + run(*comment).stdout
    assert "secretive" in run(*comment, "--include-takes").stdout
    page = report(old, new, "--include-takes")
    assert all(word in page for word in ("secretive", "secretly", "secretary"))
    text = words_of(page)
    assert text.index("1 of 3 samples failed") < text.index(task)
    assert "WER" not in text and "error rate" not in text.lower() and "errors in" not in text
    assert ("from the model in use" in text) == ("consensus" in task)


def test_the_front_holds_the_unbeaten_finished_runs_of_one_machine():
    dataset, right, wrong = takes(), ("my secret plan", "buy secret milk", "call home"), ("x", "y", "z")
    results = [
        produced("good", dataset, Says(*right), tick_s=2),
        produced("fast", dataset, Says(*wrong), tick_s=1),
        produced("beaten", dataset, Says(*wrong), tick_s=3),
        produced("cut", dataset, Says(*right), tick_s=0.5, stop_after=1),
        produced("far", dataset, Says(*right), tick_s=0.1, hardware=Hardware(soc="another chip")),
    ]
    text = words_of(report(*results))
    assert re.findall(r"\d (\w+) Pareto scripted", text) == ["good", "fast"]
    assert "Closest to the model in use 0.00% 1 good Fastest 2.00x RTFx 2 fast" in text
    assert "Single runs do not measure the machine's noise" in text
    assert "5 far against 1 identical" in text and "2 fast against 1 diverged" in text
    assert "4 cut against 1 not comparable" in text
    assert "encoder 750 ms" in text


class Writes:
    def __init__(self, ending):
        self.ending, self.warm = ending, False

    def reset_cache(self):
        self.warm = False

    def generate(self, prompt, task):
        tokens, warm, self.warm = len(prompt) // 4, self.warm and task.mode != "ordinary", True
        native = BackendNative(
            ttft_s=0.1 if warm else 0.4,
            prefill_s=0.1,
            decode_s=0.5,
            prompt_tokens=tokens,
            generated_tokens=11,
            reused_tokens=tokens - 20 if warm else 0,
        )
        return Generation(text=f"It is {self.ending}", backend_native=native)


def test_text_results_show_the_cache_the_rates_and_where_outputs_part():
    prepare("textgen.shared_prefix.en.v1", Path("prefix"))
    prepare("textgen.throughput.en.v1", Path("rates"))
    page = report(
        produced("a", "prefix", Writes("red")),
        produced("b", "prefix", Writes("blue")),
        produced("c", "rates", Writes("red")),
    )
    text = words_of(page)
    assert "bakery 400 ms 100 ms 4.00x" in text and "Decode tok/s 20.0" in text
    assert "It is <del>red</del><ins>blue</ins>" in page and "at character 6, warm against warm" in text
    assert "Prefill rate by prompt length" in text and "Decode rate by prompt length" in text


def test_users_text_stays_text():
    hostile = "</title></svg><script>alert(1)</script>{{7*7}}\x1b[31m\u202e"
    rows = [{"id": hostile, "ref": "a", "hyp": hostile, "speaker": hostile, "duration": 1, "latency": 1}]
    scored("a", [*rows, ROWS[0]])
    pairs = read_pairs("a.jsonl").pairs
    write_document("a.json", score_pairs(pairs, language="en", normalizer="none", system=hostile))
    page = report("a.json", "a.json", "--dataset", "a.jsonl")
    assert (
        page.count("<script") == page.count("</script") == 2 and "\x1b" not in page and "\u202e" not in page
    )
    assert "&lt;/title&gt;&lt;/svg&gt;&lt;script&gt;alert(1)&lt;/script&gt;{{7*7}}\\x1b[31m\\u202e" in page
    assert "</title></svg><script>alert(1)</script>{{7*7}}\\x1b[31m\\u202e" in samples_of(page)


@pytest.mark.parametrize("changes", [{"hyp": None}, {"ref": ""}, {"duration": 1e9, "latency": 1e-290}])
def test_results_at_the_edges_still_draw(changes):
    result = scored("a", [row | changes for row in ROWS])
    assert not re.search(r"\b(None|nan|inf)\b", words_of(report(result, result, "--dataset", "a.jsonl")))


def test_a_large_result_is_thinned_and_keeps_its_slowest():
    rows = [
        {"id": f"s{n}", "ref": "a b", "hyp": "a c", "duration": 1 + n % 97, "latency": 1} for n in range(3000)
    ]
    rows[1234]["latency"] = 50
    page = report(scored("a", rows), "--dataset", "a.jsonl")
    drawn = page.count("<circle")
    assert drawn <= 600 and f"Thinned to {drawn} of 3,000 samples" in page
    assert "s1234: 50.0 s" in page


def test_a_page_without_room_for_all_samples_keeps_the_worst_and_every_group():
    rows = [
        {"id": f"s{n}", "ref": "lengthy " * 150, "hyp": "wrong " * (n % 7) + "lengthy " * 150}
        for n in range(3000)
    ]
    rows = [row | {"accent": "usual"} for row in rows[:-1]]
    rows.append({"id": "rare", "ref": "fine " * 150, "hyp": "fine " * 150, "accent": "rare"})
    page = report(scored("a", rows, "--by", "accent"), "--dataset", "a.jsonl")
    held = samples_of(page)
    assert len(page.encode()) < 5e6 and f"room for {len(held):,} of the 3,000 samples" in page
    assert {"rare", *(f"s{n}" for n in range(6, 2999, 7))} <= held.keys()


def test_the_page_is_the_same_each_time_and_stands_alone(tmp_path):
    result = scored("a", [row | {"duration": 2, "latency": 1} for row in ROWS])
    page = report(tmp_path / result, result, "--dataset", "a.jsonl")
    again = [sys.executable, "-m", "omnibench_cli", "report", result, result, "--dataset", "a.jsonl"]
    subprocess.run([*again, "--out", "again.html"], check=True, env=os.environ | {"PYTHONHASHSEED": "1"})
    assert Path("again.html").read_text("utf-8") == page
    assert not re.search(r"https?:|\d{4}-\d\d-\d\d|unsafe-inline", page) and str(tmp_path) not in page


def test_only_an_earlier_report_is_replaced():
    result = scored("a")
    Path("mine.html").write_text("<!doctype html>\n<p>mine")
    for name in ("mine.html", result):
        before = Path(name).read_bytes()
        assert run("report", result, "--out", name).exit_code == 2
        assert Path(name).read_bytes() == before
    assert report(result) != report(result, "--no-text")


@pytest.mark.skipif("OMNIBENCH_TEST_DATA" not in os.environ, reason="needs the reference transcripts")
def test_two_real_systems():
    paths = sorted(Path(os.environ["OMNIBENCH_TEST_DATA"], "transcripts").glob("voxpopuli150.*.jsonl"))
    for number, path in enumerate(paths):
        run("wer", path, "--language", "en", "--out", f"{number}.json")
    text = words_of(report("0.json", "1.json", "--dataset", paths[0]))
    assert all(f"WER {read_result(f'{number}.json').accuracy.wer.rate:.2%}" in text for number in (0, 1))
    assert text.count("Confusions that tell the most") == 2


def test_a_report_compares_two_results_once_whichever_is_better(monkeypatch):
    from omnibench_scorer._comparing import diff as module

    calls, compare_outputs = [], module.compare_outputs
    monkeypatch.setattr(module, "compare_outputs", lambda *sides: calls.append(1) or compare_outputs(*sides))
    rows = [{"id": f"s{n}", "ref": "take 15", "hyp": "take 15"} for n in range(40)]
    good = scored("good", rows, "--label", "good")
    bad = scored("bad", [row | {"hyp": "take 50"} for row in rows], "--label", "bad")
    for order in ((good, bad), (bad, good)):
        assert "Pick good for quality" in words_of(report(*order))
    assert len(calls) == 2


def test_a_prompt_past_the_context_is_not_called_a_failure():
    class Host:
        def __init__(self, *outputs):
            self.outputs = iter(outputs)

        def reset_cache(self):
            pass

        def generate(self, prompt, max_tokens):
            if (text := next(self.outputs)) is None:
                raise PastContext
            return Generation(text=text)

    Path("q.jsonl").write_text("".join(f'{{"prompt": "Say yes {n}", "answer": "yes"}}\n' for n in range(3)))
    assert run("prepare", "--from", "q.jsonl", "--language", "en", "--out", "set").exit_code == 0
    long, short = (
        produced("long", "set", Host("no", "yes", "yes")),
        produced("short", "set", Host("yes", "yes", None)),
    )
    page, lines = words_of(report(long, short)), run("diff", long, short).output
    assert "but fails the gate on prompts past the model's context" in page
    assert "diverged, fails a gate" in page
    assert "past_context fails" in lines and "no output from the candidate" in lines
    assert "failed" not in page + lines


def test_the_table_of_samples_is_the_same_from_several_processes(monkeypatch):
    rows = [row | {"id": f"{row['id']}{n}"} for n in range(20) for row in ROWS]
    result = scored("a", rows)
    alone = report(result, "--dataset", "a.jsonl")
    monkeypatch.setattr("omnibench_scorer._cores.LEAST_SHARE", 50)
    assert report(result, "--dataset", "a.jsonl") == alone and len(samples_of(alone)) == 60
