import itertools
import re
import subprocess
import sys
from collections import Counter

import pytest

from omnibench_corpus import TASKS, prepare
from omnibench_spec import InputError, check_prompt, read_references

SHARED_PREFIX = "textgen.shared_prefix.en.v1"
THROUGHPUT = "textgen.throughput.en.v1"


def common_start(texts):
    alike = itertools.takewhile(lambda column: len(set(column)) == 1, zip(*texts, strict=False))
    return "".join(column[0] for column in alike)


def test_importing_and_text_tasks_load_no_heavy_library(tmp_path):
    code = f"""
import sys, omnibench_corpus
omnibench_corpus.prepare({SHARED_PREFIX!r}, sys.argv[1])
print(*{{"numpy", "soundfile", "soxr", "pooch", "filelock", "platformdirs"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "out"]).strip() == b""


def test_one_table_serves_both_modalities():
    assert Counter(task.modality for task in TASKS.values()) == {"asr": 9, "textgen": 5}


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("asr.librispeech.slice", {}, "Did you mean asr.librispeech.slice.en.v1"),
        (THROUGHPUT, {"source": "."}, "takes no --source"),
        (THROUGHPUT, {"language": "de"}, "takes no --language"),
        (THROUGHPUT, {"limit": 0}, "leaves no samples"),
        (SHARED_PREFIX, {"terms": ["ferry"]}, "Leave out --terms"),
    ],
)
def test_misuse_is_refused(task, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        prepare(task, tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("task", "digest"), [(SHARED_PREFIX, "63f8f8a15098f2b4"), (THROUGHPUT, "18b27d334b93923f")]
)
def test_a_versioned_task_never_changes(task, digest, tmp_path):
    manifest = prepare(task, tmp_path / "out")
    assert manifest.dataset.content_sha256.startswith(digest)
    for sample in manifest.samples:
        check_prompt(sample)


def test_shared_prefix_groups(tmp_path):
    manifest = prepare(SHARED_PREFIX, tmp_path / "out")
    answers = {item.id: item.text for item in read_references(tmp_path / "out").items}
    groups = [list(group) for _, group in itertools.groupby(manifest.samples, lambda s: s.prefix_group)]
    assert manifest.task.mode == "shared_prefix_cold_warm"
    assert [len(group) for group in groups] == [4] * 6
    assert len({group[0].prompt.split()[0] for group in groups}) == 6
    for group in groups:
        prefix = common_start([sample.prompt for sample in group])
        assert 450 <= len(prefix.split()) <= 550
        for sample in group:
            answer = re.compile(rf"\b{answers[sample.id]}\b", re.IGNORECASE)
            assert answer.search(prefix)
            assert not answer.search(sample.prompt[len(prefix) :])
        for one, other in itertools.permutations([sample.prompt for sample in group], 2):
            assert len(one[len(common_start([one, other])) :].split()) >= 10


def test_throughput_prompts(tmp_path):
    prompts = [sample.prompt for sample in prepare(THROUGHPUT, tmp_path / "out").samples]
    assert len({prompt.split()[0] for prompt in prompts}) == 16
    assert Counter(len(prompt).bit_length() for prompt in prompts) == {9: 4, 11: 4, 12: 4, 13: 4}
    assert all(0.6 < len(prompt) / 2 ** len(prompt).bit_length() < 0.9 for prompt in prompts)
    assert 1150 < max(len(prompt.split()) for prompt in prompts) < 1250


def test_each_fact_lies_once_at_its_depth(tmp_path):
    samples = prepare("textgen.depth.en.v1", tmp_path / "out").samples
    assert len({sample.prompt.split()[0] for sample in samples}) == len(samples) == 40
    for sample, answer in zip(samples, read_references(tmp_path / "out").items, strict=True):
        diary = sample.prompt.partition("\n")[0]
        assert re.findall(r"\d+", sample.prompt) == [answer.text]
        assert diary.index(answer.text) / len(diary) == pytest.approx(
            int(sample.tags["depth"][:-1]) / 100, abs=0.08
        )
    some = prepare("textgen.depth.en.v1", tmp_path / "some", limit=8).samples
    assert len({sample.id[-5:] for sample in some}) == 8


def test_a_limit_keeps_warm_samples_and_every_length(tmp_path):
    grouped = prepare(SHARED_PREFIX, tmp_path / "a", limit=6).samples
    assert sorted(Counter(sample.prefix_group for sample in grouped).values()) == [2, 4]
    assert (
        len({len(s.prompt).bit_length() for s in prepare(THROUGHPUT, tmp_path / "b", limit=4).samples}) == 4
    )
