from hypothesis import given, settings, strategies as st

from omnibench_scorer import Pair, pareto_front, score_pairs, worst_samples


@settings(derandomize=True, database=None)
@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), max_size=8))
def test_the_front_is_what_brute_force_finds(costs):
    unbeaten = [
        place
        for place, ours in enumerate(costs)
        if not any(other != ours and other[0] <= ours[0] and other[1] <= ours[1] for other in costs)
    ]
    assert pareto_front(costs) == sorted(unbeaten, key=lambda place: costs[place][0])


def test_worst_samples_are_finished_and_flawed_with_most_edits_first():
    rows = {
        "right": ("a b", "a b"),
        "failed": ("a b c d e", None),
        "long": ("a b c d", "a b c x"),
        "short": ("a", "x"),
        "unasked": ("", "x y z"),
    }
    pairs = [Pair(id=name, ref=ref, hyp=hyp) for name, (ref, hyp) in rows.items()]
    result = score_pairs(pairs, language="en", normalizer="none")
    assert [(s.id, count) for s, count in worst_samples(result)] == [
        ("unasked", 3),
        ("short", 1),
        ("long", 1),
    ]
    assert len(worst_samples(result, most=2)) == 2
