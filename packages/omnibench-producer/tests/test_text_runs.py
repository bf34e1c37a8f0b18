import anyio
import pytest

from omnibench_producer import Generation
from omnibench_spec import read_artifact


class Host:
    """Logs each prompt, and a bar for each reset."""

    def __init__(self, failing=()):
        self.log, self.failing = [], failing

    def generate(self, prompt, task):
        self.log.append(prompt)
        if prompt in self.failing:
            raise RuntimeError
        return Generation(text=prompt)

    def reset_cache(self):
        self.log.append("|")


class AsyncHost(Host):
    async def generate(self, prompt, task):
        return super().generate(prompt, task)

    async def reset_cache(self):
        super().reset_cache()


def phases(path):
    """A letter for each record's phase, which is a capital for a failure."""
    return "".join(
        r.phase[0].upper() if hasattr(r, "kind") else r.phase[0] for r in read_artifact(path).records
    )


def test_the_cache_is_reset_at_group_boundaries_and_after_a_failed_cold_sample(producer, prompts, out):
    host = Host(failing={"b0", "c1"})
    producer.run(prompts(), host, out, warmup=3)
    assert " ".join(host.log) == "| a0 a1 a2 | b0 | b1 b2 | c0 c1 c2"
    assert phases(out) == "cwwCcwcWw"


def test_an_async_host_gets_the_same_calls(producer, prompts, out):
    host = AsyncHost(failing={"b0"})
    anyio.run(producer.arun, prompts(), host, out)
    assert " ".join(host.log) == "| a0 a1 a2 | b0 | b1 b2 | c0 c1 c2"


def test_all_cold_resets_before_every_sample(producer, prompts, out):
    host = Host()
    producer.run(prompts(), host, out, all_cold=True)
    assert (host.log[::2], phases(out)) == (["|"] * 9, "c" * 9)


@pytest.mark.parametrize(
    ("failing", "log", "recorded"),
    [((), "| a1 a2 | b0", "cwwcwwcww"), ({"a1"}, "| a1 | a2 | b0", "cwccwwcww")],
)
def test_resuming_inside_a_group_fills_the_cache_again_or_else_starts_cold(
    producer, prompts, out, failing, log, recorded
):
    producer.run(prompts(), Host(), out, on_sample=lambda record: record.id != "a1")
    producer.run(prompts(), host := Host(failing), out, resume=True)
    assert " ".join(host.log).startswith(log)
    assert phases(out) == recorded


def test_the_ordinary_mode_warms_up_outside_the_dataset_then_resets(producer, prompts, out):
    host = Host()
    producer.run(prompts("ordinary"), host, out)
    assert host.log[0].startswith("Warm-up") and " ".join(host.log[1:]) == "| a0 a1 a2 b0 b1 b2 c0 c1 c2"
    assert "phase" not in out.read_text()


def test_a_failed_reset_is_never_taken_for_a_cold_cache(producer, prompts, out):
    host, outcomes = Host(), iter([1, 0, 1, 1])
    host.reset_cache = lambda: 1 / next(outcomes)
    producer.run(prompts(), host, out)
    assert phases(out) == "cwwCcwcww"


@pytest.mark.parametrize(
    ("shard", "ids"), [((1, 2), "a0 a1 a2 c0 c1 c2"), ((2, 2), "b0 b1 b2"), ((4, 4), "")]
)
def test_shards_never_split_a_group(producer, prompts, out, shard, ids):
    assert producer.run(prompts(), Host(), out, shard=shard).status == "complete"
    assert " ".join(record.id for record in read_artifact(out).records) == ids
