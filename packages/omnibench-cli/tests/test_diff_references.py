"""What `diff` and its kin do with references: `--common`, `--equivalents`, and results of an earlier release."""

import json
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

import omnibench
from omnibench_producer import Backend, Transcript

pytestmark = pytest.mark.usefixtures("scratch")

RELEASED = Path(__file__).parents[3] / "fixtures/released/0.1.0"


class Says:
    backend = Backend(name="scripted", device="cpu")

    def transcribe(self, audio, language, task):
        return Transcript("the home")


def scored(name, rows, **options):
    Path(f"{name}.csv").write_text("id,ref,hyp\n" + "".join(",".join(row) + "\n" for row in rows))
    return omnibench.wer(f"{name}.csv", language="en", out=f"{name}.json", **options)


@pytest.fixture
def grown():
    old = scored(
        "old", [("a", "good day", "good day"), ("b", "their cat", "there cat"), ("c", "gone", "gone")]
    )
    new = scored(
        "new",
        [
            ("a", "good day", "good pay"),
            ("b", "there cat", "there cat"),
            ("d", "so", "no"),
            ("e", "on", "in"),
        ],
    )
    return old, new


def test_common_compares_the_shared_samples_and_counts_the_rest(grown):
    report = omnibench.diff("old.json", "new.json", common=True, dataset=["old.csv", "new.csv"])
    common = report.common
    assert (common.shared, common.changed, common.baseline_only, common.candidate_only) == (1, 1, 1, 2)
    assert (report.baseline.wer, report.candidate.wer, report.wer_delta.value) == (0, 0.5, 0.5)
    assert report.candidate.identity_sha256 == grown[1].result.identity_sha256
    assert report == omnibench.diff(*grown, common=True)


def test_one_file_serves_common_only_if_it_holds_the_other_unchanged():
    scored("old", [("a", "take two", "take six")])
    scored("longer", [("a", "take two", "take two"), ("b", "so", "so")])
    assert omnibench.diff("old.json", "longer.json", common=True, dataset="longer.csv").common.shared == 1
    scored("edited", [("a", "take ten", "take ten"), ("b", "so", "so")])
    with pytest.raises(omnibench.InputError, match="both sides' references"):
        omnibench.diff("old.json", "edited.json", common=True, dataset="edited.csv")


def test_each_refusal_names_the_way_on(grown):
    with pytest.raises(omnibench.InputError, match=r"dataset\.samples is 3 against 4.*--common"):
        omnibench.diff(*grown)
    with pytest.raises(omnibench.InputError, match="--dataset"):
        omnibench.diff("old.json", "new.json", common=True)
    with pytest.raises(omnibench.InputError, match="share no sample"):
        omnibench.diff(grown[0], scored("far", [("a", "something else", "x")]), common=True)


def test_common_needs_the_same_input_too():
    omnibench.prepare("asr.librispeech.slice.en.v1", out="five", limit=5)
    clips = sorted(Path("five/audio").iterdir())
    for name, files in (("old", clips[:3]), ("new", [clips[0], clips[3], clips[2], clips[4]])):
        rows = [
            json.dumps({"id": f"s{n}", "audio": str(file), "text": "the house"})
            for n, file in enumerate(files)
        ]
        Path(f"{name}.jsonl").write_text("\n".join(rows))
        omnibench.bench(from_path=f"{name}.jsonl", language="en", adapter=Says(), out=name)
    common = omnibench.diff("old", "new", common=True).common
    assert (common.shared, common.changed, common.candidate_only) == (2, 1, 1)


def test_a_result_holds_nothing_to_try_a_guess_against():
    one, other = (
        omnibench.wer([(secret, "word"), ("a b", "a b")], language="en").result for secret in ("yes", "nay")
    )
    assert one.samples == other.samples


def test_equivalents_count_as_equal_and_belong_to_the_references():
    Path("same.txt").write_bytes(b"\xef\xbb\xbfKubernetes | K8s\r\n\r\nNew York City|NYC|\r\n")
    rows = [("a", "Kubernetes runs in New York City", "k8s runs in NYC")]
    plain, equal = (
        scored("plain", rows, terms=["Kubernetes"]),
        scored("equal", rows, terms=["Kubernetes"], equivalents="same.txt"),
    )
    accuracy = equal.result.accuracy
    assert (accuracy.wer.errors, accuracy.wer.total, accuracy.terms.survived) == (0, 6, 1)
    groups = [["NYC", "New York City"], ["K8s", "Kubernetes"]]
    assert omnibench.diff(equal, scored("again", rows, terms=["Kubernetes"], equivalents=groups)).passed
    with pytest.raises(omnibench.InputError, match="references_sha256"):
        omnibench.diff(plain, equal)


def test_a_runs_folder_keeps_its_equivalents():
    events = []
    omnibench.prepare("asr.librispeech.slice.en.v1", out="three", limit=3, equivalents=[["house", "home"]])
    run = omnibench.bench(
        "three", adapter=Says(), out="run", equivalents=[["the", "a"]], observer=events.append
    )
    assert Path("run/equivalents.txt").read_text() == "house | home\nthe | a\n"
    assert omnibench.score("run").result == run.result and events[-1].rate == run.result.accuracy.wer.rate


@pytest.mark.parametrize("text", ["Kubernetes\n", "Kubernetes |\n", "Kubernetes, K8s\n", "\n"])
def test_a_bad_file_of_equivalents_shows_the_form(text):
    Path("same.txt").write_text(text)
    with pytest.raises(omnibench.InputError, match=r"same\.txt.*Kubernetes \| K8s"):
        omnibench.wer([("a", "a")], language="en", equivalents="same.txt")


@pytest.fixture
def stored():
    shutil.copytree(RELEASED, "stored")
    return omnibench.score("stored/run-artifact.jsonl", dataset="stored/dataset", out="new.json")


def test_an_earlier_result_is_scored_again_where_its_references_are_at_hand(stored):
    notices, before = [], Path("stored/result.json").read_bytes()
    report = omnibench.diff(
        "stored/result.json", "new.json", dataset="stored/dataset", observer=notices.append
    )
    assert report.verdict == "identical" and "scored again" in notices[0].message
    assert Path("stored/result.json").read_bytes() == before


def test_without_them_it_keeps_its_figures_and_meets_no_newer_result(stored):
    advice, notices = "omnibench score stored/result.json --dataset", []
    report = omnibench.diff(
        "stored/result.json", "stored/result.json", observer=notices.append, out="stored/parity-report.json"
    )
    assert (
        report.baseline.wer == json.loads(Path("stored/result.json").read_bytes())["accuracy"]["wer"]["rate"]
    )
    assert report.passed and advice in notices[0].message
    assert "standard.v1" in omnibench.report("stored/result.json", out="report.html").read_text("utf-8")
    with pytest.raises(omnibench.InputError, match=advice):
        omnibench.diff("stored/result.json", "new.json")


SENTENCE = "Well, Ann went to Paris on day {}."


def first_release(outputs):
    """A result without what 0.1.0 did not record, under a normalizer that has not changed since."""
    result = punctuated(outputs)
    lacking = {"punctuation": None, "casing": None}
    return replace(
        result,
        accuracy=replace(result.accuracy, causes=None, **lacking),
        samples=[replace(sample, **lacking) for sample in result.samples],
    )


def punctuated(outputs):
    texts = [SENTENCE.format(day) for day in range(200)]
    return omnibench.wer(
        [(text, outputs(text)) for text in texts], language="en", normalizer="whisper"
    ).result


@pytest.mark.parametrize(
    ("outputs", "gate"),
    [(lambda text: text.replace(",", ""), "punctuation"), (str.lower, "casing"), (str.upper, "casing")],
)
def test_an_earlier_baseline_without_references_still_shows_lost_marks_and_capitals(outputs, gate):
    for old, new in ((first_release(str), punctuated(outputs)), (punctuated(str), first_release(outputs))):
        report = omnibench.diff(old, new)
        assert report.verdict == "regressed" and "writes fewer" in report.reason
        assert [each.name for each in report.gates if not each.passed] == [gate]
        assert omnibench.diff(old, new, ignore=[gate]).passed


def test_such_a_baseline_passes_a_candidate_that_lost_nothing_and_shows_no_gain():
    assert omnibench.diff(first_release(str), punctuated(str)).verdict == "identical"
    for outputs in (str.lower, lambda text: text.replace(" ", ", ")):
        report = omnibench.diff(first_release(outputs), punctuated(str))
        assert report.passed and not report.better
        assert {each.baseline for each in report.quality if each.figure in ("punctuation", "casing")} == {
            None
        }
