import pytest
from msgspec.structs import replace

from omnibench_scorer import InputError, diff, score

ROWS = [
    {
        "ref": "red fox",
        "text": "red fox",
        "duration_s": 10,
        "latency_s": 1,
        "stages": {"encode": 0.5},
        "speaker": "a",
    },
    {
        "ref": "blue hen ran",
        "text": "blue pen ran",
        "duration_s": 2,
        "latency_s": 3,
        "stages": {"encode": 1},
        "speaker": "b",
    },
    {"ref": "old owl", "text": None, "duration_s": 50, "speaker": "b"},
]


def codes(result):
    return {finding.code: finding.sample_ids for finding in result.findings}


def test_a_failure_is_wholly_deleted_and_left_out_of_speed(scripted):
    result = score(*scripted(ROWS))
    assert (result.accuracy.wer.errors, result.accuracy.wer.deletions, result.accuracy.wer.total) == (3, 2, 7)
    assert (result.speed.rtfx, result.speed.stages, result.speed.tok_per_s) == (3, {"encode": 1.5}, None)
    assert (result.speed.latency_s.p50, result.speed.latency_s.p90) == (2, 2.8)
    assert [(row.speaker, row.rate) for row in result.breakdowns.speaker] == [("a", 0), ("b", 0.6)]
    assert codes(result) == {"failed_samples": ["s0002"]}


def test_each_kind_of_reference_has_its_own_block(scripted):
    consensus, speed_only = (score(*scripted(ROWS, kind)) for kind in ("consensus", "none"))
    assert (consensus.accuracy, consensus.consensus.distance, consensus.consensus.agreement) == (
        None,
        3 / 7,
        1 / 3,
    )
    assert (speed_only.accuracy, speed_only.consensus, speed_only.speed.rtfx) == (None, None, 3)
    with pytest.raises(InputError, match="known words"):
        score(*scripted(ROWS, "consensus"), terms=["fox"])


def test_odd_outputs_are_findings(scripted):
    rows = [{"text": "again " * 30}, {"text": ""}, {"text": "yes", "latency_s": 1, "stages": {"encode": 800}}]
    assert codes(score(*scripted(rows))) == {
        "runaway_output": ["s0000"],
        "empty_output": ["s0001"],
        "timing_exceeds_latency": ["s0002"],
    }


def test_an_unfinished_run_is_scored_only_on_request(scripted):
    manifest, references, artifact = scripted(ROWS)
    for kept in (0, 2):
        killed = replace(artifact, records=artifact.records[:kept], footer=None)
        with pytest.raises(InputError, match="--partial"):
            score(manifest, references, killed)
        result = score(manifest, references, killed, partial=True)
        assert (result.complete, result.counts.missing, list(codes(result))) == (
            False,
            3 - kept,
            ["partial_run"],
        )
    assert result.accuracy.wer.total == 5


def test_what_does_not_belong_together_is_refused(scripted):
    manifest, references, artifact = scripted(ROWS)
    first = artifact.records[0]
    for message, arguments in {
        "another dataset": (references, scripted(ROWS[:2])[2]),
        "does not: 'stranger'": (
            references,
            replace(artifact, records=[*artifact.records, replace(first, id="stranger")]),
        ),
        "repeats samples": (
            references,
            replace(artifact, records=[*artifact.records, replace(first, text="")]),
        ),
        "lacks the samples 's0000'": (references, replace(artifact, records=artifact.records[1:])),
        "Unpaired: 's0000'": (replace(references, items=references.items[1:]), artifact),
    }.items():
        with pytest.raises(InputError, match=message):
            score(manifest, *arguments)


def test_shards_give_the_result_of_one_run(scripted, shard_of):
    manifest, references, artifact = scripted(ROWS)
    one, two, three = (shard_of(artifact, index, 3) for index in (1, 2, 3))
    assert score(manifest, references, [three, one, two]) == score(manifest, references, artifact)
    for message, shards in {
        "Shard 2/3 is missing": [one, three],
        "both shard 1/3": [one, one, two, three],
        "another split": [one, shard_of(artifact, 2, 2)],
        r"hardware\.soc": [one, two, shard_of(scripted(ROWS, soc="Other")[2], 3, 3)],
    }.items():
        with pytest.raises(InputError, match=message):
            score(manifest, references, shards)


@pytest.mark.parametrize(("share", "codes"), [(None, []), (0.1, []), (0.4, ["machine_busy"])])
def test_a_run_on_a_busy_machine_says_so(scripted, share, codes):
    manifest, references, artifact = scripted([{"text": "yes"}])
    footer = replace(artifact.footer, resources=replace(artifact.footer.resources, others_cpu_share=share))
    result = score(manifest, references, replace(artifact, footer=footer))
    assert [finding.code for finding in result.findings] == codes


@pytest.mark.parametrize(
    ("state", "words"),
    [({"others_cpu_share": 0.6}, "was busy"), ({"thermal_state": "serious"}, "was too hot")],
)
def test_a_slowed_baseline_passes_no_gate_on_speed(scripted, state, words):
    manifest, references, artifact = scripted([{"text": "yes"}])
    footer = replace(artifact.footer, resources=replace(artifact.footer.resources, **state))
    quiet, busy = (score(manifest, references, each) for each in (artifact, replace(artifact, footer=footer)))
    report = diff(busy, quiet, max_slowdown=1.1)
    assert not report.passed and f"{words} while the baseline ran" in report.reason
    assert diff(busy, quiet).passed and diff(quiet, busy, max_slowdown=1.1).passed
    assert f"{words} while the candidate ran" in diff(quiet, busy, max_slowdown=0.5).reason
    assert "busy" not in diff(busy, quiet).reason + diff(quiet, quiet, max_slowdown=1.1).reason
