"""`diff` of models that reason, or that refuse long prompts."""

import pytest

from omnibench_scorer import diff, score

APART = {"text": "\n\nyes", "reasoning_tokens": 3}
RAN_OUT = {"text": "", "reasoning_tokens": 9, "finish_reason": "length"}


@pytest.fixture
def run(scripted):
    return lambda *rows: score(*scripted(rows, "answer", "textgen"))


@pytest.mark.parametrize(
    ("one", "other", "identical"),
    [
        ({"text": "<think>Hm</think>yes"}, APART, True),
        ({"text": "<think>Hm</think>yes!"}, APART, False),
        ({"text": "<think>Hm</think>yes"}, {"text": "Hm</think>yes"}, True),
        ({"text": "<think>Hm</think>yes"}, {"text": "Ah</think>yes"}, False),
        ({"text": "<think>Hm</think>yes"}, {"text": "yes"}, False),
    ],
)
def test_where_an_engine_puts_the_reasoning_is_no_difference(run, one, other, identical):
    assert diff(run(one), run(other)).passed == diff(run(other), run(one)).passed == identical


@pytest.mark.parametrize(("rows", "passed"), [([RAN_OUT] * 3, False), ([RAN_OUT, APART, APART], True)])
def test_outputs_that_never_came_show_no_parity(run, rows, passed):
    report = diff(run(*rows), run(*rows))
    assert report.passed == passed and "ran out of tokens" in report.reason
    assert report.verdict == ("identical" if passed else "inconclusive")


def test_a_longer_context_does_not_make_up_for_lost_answers(run):
    refused, right = {"text": None, "kind": "past_context"}, {"text": "yes"}
    outputs = diff(run(right, refused, refused), run({"text": "no"}, right, right)).outputs
    assert (outputs.worse, outputs.better) == (1, 0)
