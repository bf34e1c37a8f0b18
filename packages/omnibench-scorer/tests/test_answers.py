import json
import os
from pathlib import Path

import pytest
from hypothesis import given, strategies as st
from msgspec.structs import replace

from omnibench_scorer import diff, is_right, rescore, score
from omnibench_spec import MATCHES, InputError, suits

REFUSED = {"text": None, "kind": "past_context"}


def cases():
    for line in Path(__file__).with_name("data").joinpath("answer_cases.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            match, language = line.strip("[]").split()
        elif line.startswith(("+", "-")):
            answer, output = line[2:].split(" | ", 1)
            yield match, language, answer, output.replace("⏎", "\n"), line[0] == "+"


@pytest.fixture
def scored(scripted):
    return lambda rows, **options: score(*scripted(rows, "answer", "textgen"), **options)


@pytest.mark.parametrize(("match", "language", "answer", "output", "right"), list(cases()))
def test_what_models_write(match, language, answer, output, right):
    assert is_right(output, [answer], match, language) is right


def test_number_agrees_with_the_marks_of_gsm8k():
    folder = Path(os.environ.get("OMNIBENCH_TEST_DATA", "absent"), "gsm8k")
    if not folder.is_dir():
        pytest.skip("OMNIBENCH_TEST_DATA has no gsm8k")
    questions, solutions = (
        list(map(json.loads, (folder / name).read_bytes().splitlines()))
        for name in ("test.jsonl", "solutions.jsonl")
    )
    answers = [row["answer"].rpartition("#### ")[2] for row in questions]
    marks = [
        is_right(row["solution"], [answer], "number", "en")
        for row, answer in zip(solutions, answers, strict=True)
    ]
    assert (len(marks), marks) == (1319, [row["is_correct"] for row in solutions])


@given(
    st.from_regex(r"[-+]?[$]?[0-9]{0,4}(,[0-9]{3})?([./,][0-9]{1,4})?(e-?[0-9])?%?", fullmatch=True),
    st.sampled_from(["en", "de"]),
)
def test_an_answer_that_suits_number_matches_itself(answer, language):
    assert not suits("number", answer) or is_right(answer, [answer], "number", language)


@given(st.text("0123456789-/.,: \n{}\\^½万*AB(", max_size=40), st.sampled_from(MATCHES))
def test_no_output_breaks_a_match(output, match):
    assert is_right(output, ["J" if match == "choice" else "987654321987"], match, "en") is False


def test_any_listed_answer_is_right_and_the_list_is_in_the_digest(scripted):
    manifest, references, artifact = scripted(
        [{"ref": "US", "text": "The United States"}], "answer", "textgen"
    )
    listed = replace(references, items=[replace(references.items[0], alternatives=["United States"])])
    one, several = (score(manifest, each, artifact) for each in (references, listed))
    assert (one.answers.accuracy, several.answers.accuracy) == (0, 1)
    assert one.scoring.references_sha256 != several.scoring.references_sha256


def test_the_way_to_match_is_recorded_kept_and_must_agree(scripted):
    manifest, references, artifact = scripted([{"ref": "2", "text": "2, then 3"}], "answer", "textgen")
    contains, number = (score(manifest, references, artifact, match=match) for match in (None, "number"))
    assert [(each.scoring.match, each.answers.right) for each in (contains, number)] == [
        ("contains", 1),
        ("number", 0),
    ]
    assert rescore(number, references) == rescore(contains, references, match="number") == number
    with pytest.raises(InputError, match=r"ways to match answers.*contains against number"):
        diff(contains, number)
    with pytest.raises(InputError, match="must be an option's letter"):
        score(manifest, references, artifact, match="choice")


def test_a_prompt_past_the_context_is_neither_wrong_nor_failed(scored):
    result = scored([{"text": "yes"}, {"text": None}, REFUSED | {"prompt": "long " * 99}])
    assert (result.answers.right, result.answers.total, result.answers.accuracy) == (1, 2, 0.5)
    assert (result.counts.ok, result.counts.error, result.counts.past_context) == (1, 1, 1)
    assert {f.code: f.sample_ids for f in result.findings if f.code != "rate_unmeasured"} == {
        "failed_samples": ["s0001"],
        "past_context": ["s0002"],
    }
    assert [(row.right, row.total, row.past_context) for row in result.breakdowns.prompt_length] == [
        (1, 2, 0),
        (None, None, 1),
    ]


def test_answers_are_compared_within_both_contexts(scored):
    short = scored([{"text": "yes"}] * 30 + [REFUSED] * 30)
    long = scored([{"text": "yes"}] * 30 + [{"text": "no"}] * 30)
    assert diff(short, short).verdict == "identical"
    wider, narrower = diff(short, long, margin=20), diff(long, short, margin=20)
    assert (wider.answers_delta.value, wider.passed) == (0, True)
    assert [gate.name for gate in narrower.gates if not gate.passed] == ["past_context"]


def test_900_words_and_1500_are_always_in_two_groups(scored):
    for letters in range(2, 12):
        rows = [{"prompt": ("x" * letters + " ") * words} for words in (900, 1500)]
        assert len(scored(rows).breakdowns.prompt_length) == 2


@pytest.mark.parametrize(
    ("labels", "output", "right"),
    [
        ("good bad mixed", "The labels are good, bad and mixed.", False),
        ("good bad mixed", "good bad mixed", False),
        ("good bad", "Good. Bad.", False),
        ("good bad", "It is bad and good.", False),
        ("good bad", "Good, since nothing in it is bad.", True),
        ("good bad mixed", "It is good, short and clear.", True),
    ],
)
def test_an_output_that_lists_the_answers_of_the_dataset_is_wrong(scored, labels, output, right):
    result = scored([{"ref": label, "text": output} for label in labels.split()])
    assert result.samples[0].answered is right


def test_a_list_of_right_answers_is_right():
    assert is_right("The US or the United States", ["US", "United States"], "contains", "en")
