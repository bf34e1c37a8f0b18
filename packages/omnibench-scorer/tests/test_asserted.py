import pytest

from omnibench_scorer._metrics.answer_matching import is_right

RIGHT = [
    "It is Paris, not Lyon.",
    "Not only Paris.",
    "Lyon is large.\n**Answer:**\nParis",
    "Paris. The answer is based on the passage.",
    "Paris\nQuestion: And of Spain?\nAnswer: Madrid",
    "It is not Paris, Texas, but Paris, France.",
]
WRONG = [
    "It is not Paris.",
    "It isn't in **Paris**.",
    "Lyon rather than Paris",
    "It could be Paris, Lyon or Nice.\nAnswer: Lyon",
    "Paris is tempting, but the answer is Lyon.",
    "Paris? \\boxed{\\text{Lyon}}",
]


@pytest.mark.parametrize("output", RIGHT + WRONG)
def test_contains_wants_the_answer_to_be_given_and_not_only_named(output):
    assert is_right(output, ["Paris"], "contains", "en") == (output in RIGHT)


def test_a_denial_may_be_the_answer():
    assert is_right("He is not guilty.", ["not guilty"], "contains", "en")
    assert not is_right("He is not guilty.", ["guilty"], "contains", "en")
