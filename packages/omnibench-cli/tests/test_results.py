import csv
import io
import json
import subprocess
import sys
import time

import pytest
from click.shell_completion import ShellComplete
from click.testing import CliRunner
from msgspec.structs import replace
from rich.cells import cell_len

from omnibench_cli._main import omnibench
from omnibench_scorer import Pair, score_pairs
from omnibench_spec import Consensus, Hardware, identity_sha256, write_document

WAITING_HOST = """
import pathlib, time
from omnibench_producer import Generation

def wait(stage):
    pathlib.Path(stage).touch()
    while not pathlib.Path(stage + "-over").exists():
        time.sleep(0.02)

class Host:
    def __init__(self, model):
        wait("loading")

    def reset_cache(self):
        pass

    def generate(self, prompt, task):
        wait("generating")
        return Generation(text="done")
"""


@pytest.fixture(autouse=True)
def results(tmp_path, monkeypatch):
    monkeypatch.setenv("OMNIBENCH_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home" / "results"


def run(*arguments):
    return CliRunner().invoke(omnibench, list(map(str, arguments)), catch_exceptions=False)


def listed():
    return {row["id"]: row for row in json.loads(run("results", "list", "--json").stdout)}


@pytest.fixture
def save(results):
    def save(name, model="tiny", hyp="a b x", ref="a b c", soc="M1", **changes):
        pairs = [
            Pair(id="1", ref=ref, hyp=hyp, duration_s=6, latency_s=1),
            Pair(id="2", ref="d", hyp="d", duration_s=2, latency_s=1),
        ]
        result = score_pairs(pairs, language="en", normalizer="none", system=model)
        identity = replace(result.identity, hardware=Hardware(soc=soc, mem_gb=8.0, cores=4, accelerator=None))
        result = replace(result, identity=identity, identity_sha256=identity_sha256(identity), **changes)
        folder = results / f"20260102T030405Z-{name}"
        write_document(folder / "result.json", result)
        return folder

    return save


def test_an_empty_home_lists_nothing():
    assert "no saved runs" in run("results", "list").stdout
    assert listed() == {}
    assert len(run("results", "list", "--format", "csv").stdout.splitlines()) == 1


def test_runs_are_grouped_by_dataset_and_hardware(save):
    save("aaaa0001", label="tiny")
    save("bbbb0002", label="tiny", soc="M2")
    save("cccc0003", label="tiny", ref="a b d")
    save("dddd0004", label="base", model="base")
    groups = run("results", "list").stdout.split("\n\n")
    assert [[line.split()[0] for line in group.splitlines()[3:]] for group in groups] == [
        ["aaaa0001", "dddd0004"],
        ["bbbb0002"],
        ["cccc0003"],
        ["tiny"],
    ]
    assert "25.00%" in groups[0] and "4.00x" in groups[0]
    assert groups[3].startswith("Mean over 2 sets") and groups[3].count("25.00%") == 3


def test_csv_and_json_hold_the_same_raw_figures(save):
    save("aaaa0001")
    (row,) = csv.DictReader(io.StringIO(run("results", "list", "--format", "csv").stdout))
    record = listed()["aaaa0001"]
    assert (record["wer"], record["rtfx"], record["distance"]) == (1 / 4, 8 / 2, None)
    assert record["saved"] == "2026-01-02T03:04:05Z"
    assert row == {key: "" if value is None else str(value) for key, value in record.items()}


@pytest.mark.parametrize(
    "damage", [b"", b"[]", b"\xff\x00", b'{"identity": 1}', b"[" * 10**5, "cut"], ids=len
)
def test_a_damaged_run_comes_first_and_hides_no_other(save, damage):
    save("aaaa0001")
    path = save("bbbb0002") / "result.json"
    path.write_bytes(path.read_bytes()[:-600] if damage == "cut" else damage)
    assert [(name, row["state"]) for name, row in listed().items()] == [
        ("bbbb0002", "damaged"),
        ("aaaa0001", "complete"),
    ]
    assert "damaged" in run("results", "list").stdout
    assert run("results", "show", "bbbb").exit_code == 2
    assert run("results", "rm", "bbbb").exit_code == 0


def test_list_reads_no_samples_and_takes_any_layout(save):
    path = save("aaaa0001") / "result.json"
    whole = path.read_bytes()
    path.write_bytes(whole.replace(b'{"answered"', b"not even JSON"))
    assert listed()["aaaa0001"]["wer"] == 0.25
    path.write_text(json.dumps(json.loads(whole)))
    assert listed()["aaaa0001"]["wer"] == 0.25


def test_a_newer_releases_run_is_not_listed_as_normal(save):
    path = save("aaaa0001") / "result.json"
    path.write_text(path.read_text().replace('"schema_version": "0', '"schema_version": "9'))
    assert (listed()["aaaa0001"]["state"], listed()["aaaa0001"]["wer"]) == ("newer", None)
    assert "Upgrade omnibench" in run("results", "show", "aaaa").stderr


def test_a_label_stands_in_place_of_the_model(save):
    save("aaaa0001", label="beam five")
    assert "beam five" in run("results", "list").stdout
    assert (listed()["aaaa0001"]["label"], listed()["aaaa0001"]["model"]) == ("beam five", "tiny")


def test_failures_stand_before_figures(save):
    save("aaaa0001", hyp=None)
    assert run("results", "list").stdout.splitlines()[-1].split()[:4] == ["aaaa0001", "1", "failed", "tiny"]


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_consensus_is_a_distance(save, form):
    save("aaaa0001", accuracy=None, consensus=Consensus(distance=0.25, agreement=0.5))
    shown = run("results", "list", "--format", form).stdout
    assert "from the model in use" in shown and "25.00%" in shown
    assert "WER" not in shown and "error" not in shown


def test_names_stay_text_in_every_form(save):
    save("aaaa0001", model="=<script>|[red]\x1b[2J", soc="<b>\x1b[2J")
    text, marked, table = (run("results", "list", "--format", f).stdout for f in ("text", "markdown", "csv"))
    assert "=<script>|[red]\\x1b[2J" in text
    assert "=&lt;script&gt;\\|\\[red\\]" in marked and "<" not in marked
    assert next(csv.DictReader(io.StringIO(table)))["model"] == "'=<script>|[red]\\x1b[2J"
    assert "\x1b" not in text + marked + table


def test_columns_line_up_in_any_script(save):
    for digit, model in enumerate(["plain", "模型一", "รุ่นที่หนึ่ง", "نَموذَج"]):
        save(f"aaaa000{digit}", model=model)
    rows = run("results", "list").stdout.splitlines()[3:]
    assert len(rows) == 4 and len({cell_len(row[: row.index("25.00%")]) for row in rows}) == 1


def test_a_short_id_stands_for_a_result(save):
    folder = save("aaaa0001")
    save("aaaa0002")
    assert run("results", "show", "aaaa0001", "--json").stdout_bytes == (folder / "result.json").read_bytes()
    assert "25.00%" in run("results", "show", "aaaa0002").stdout
    assert run("diff", "aaaa0001", "aaaa0002").exit_code == 0
    assert run("report", "aaaa0001", "aaaa0002", "--out", "r.html").exit_code == 0
    assert "aaaa0001 or aaaa0002" in run("results", "show", "aaaa").stderr


def test_rm_removes_all_that_are_named_or_none(save):
    for name in ("aaaa0001", "bbbb0002", "cccc0003"):
        save(name)
    assert run("results", "rm", "aaaa", "ffff").exit_code == 2
    assert len(listed()) == 3
    assert run("results", "rm", "aaaa", "aaaa0001", "cccc").exit_code == 0
    assert list(listed()) == ["bbbb0002"]


def test_rm_stays_inside_the_results_folder(save, results, tmp_path):
    folder, outside = save("aaaa0001"), tmp_path / "mine"
    outside.mkdir()
    (outside / "keep").touch()
    for name in ("", ".", "..", "../../mine", "mine", outside, folder, "*"):
        assert run("results", "rm", name).exit_code == 2
    (folder / "link").symlink_to(outside)
    (results / "20260102T030405Z-bbbb0002").symlink_to(outside)
    assert run("results", "rm", "aaaa", "bbbb").exit_code == 0
    assert (outside / "keep").exists() and not list(results.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="terminate() is no tidy stop there")
def test_a_run_cannot_be_removed_until_it_stops(tmp_path, results):
    def start(*flags):
        flags = ("--adapter", "waiting:Host", "--model", "m", "--backend", "b", "--warmup", "0", *flags)
        return subprocess.Popen(
            [sys.executable, "-m", "omnibench_cli", "bench", "textgen.throughput.en.v1", *flags]
        )

    def refused_while(stage):
        while not (tmp_path / stage).exists():
            assert bench.poll() is None
            time.sleep(0.02)
        (tmp_path / stage).unlink()
        ((name, row),) = listed().items()
        assert row["state"] == "running"
        assert "still going" in run("results", "rm", name).stderr
        return name

    (tmp_path / "waiting.py").write_text(WAITING_HOST)
    with start() as bench:
        try:
            refused_while("loading")
            (tmp_path / "loading-over").touch()
            name = refused_while("generating")
        finally:
            bench.terminate()
    assert (listed()[name]["state"], listed()[name]["model"]) == ("unfinished", "m")
    assert "--resume" in run("results", "show", name).stderr
    with start("--resume", "--out", str(next(results.iterdir()))) as bench:
        try:
            refused_while("generating")
        finally:
            bench.terminate()
    assert run("results", "rm", name).exit_code == 0


@pytest.mark.parametrize("words", [["results", "show"], ["results", "rm"], ["report"], ["diff", "x"]])
def test_saved_ids_complete_in_the_shell(save, words):
    save("aaaa0001")
    save("bbbb0002")
    shell = ShellComplete(omnibench, {}, "omnibench", "_OMNIBENCH_COMPLETE")
    assert [item.value for item in shell.get_completions(words, "aa")] == ["aaaa0001"]
    assert [item.type for item in shell.get_completions(["report"], "out/")] == ["file"]


@pytest.mark.parametrize("words", ["report", "results", "results list", "results show", "results rm"])
def test_help_has_an_example(words):
    assert f"omnibench {words} " in run(*words.split(), "--help").stdout.partition("Example")[2]
