import pytest

from omnibench_scorer import InputError, Pair, score_pairs
from omnibench_spec import PairColumns

PAIRS = [
    Pair(id="b", ref="Take two.", hyp=None, speaker="ann", latency_s=1.0, terms=["two"]),
    Pair(id="a", ref="Guten Tag.", hyp="guten tag", language="de", tags={"room": "hall"}, latency_s=2.0),
]


def test_columns_score_as_their_pairs_do_in_any_order():
    columns = PairColumns.of(PAIRS)
    result = score_pairs(columns, language="en")
    assert columns.rows() == PAIRS and result == score_pairs(PAIRS[::-1], language="en")
    assert [
        (s.id, s.language, s.speaker, s.latency_s, s.tags, bool(s.terms), s.error) for s in result.samples
    ] == [
        ("a", "de", None, 2.0, {"room": "hall"}, False, None),
        ("b", None, "ann", None, None, True, "No hypothesis."),
    ]


@pytest.mark.parametrize("short", [{"hyp": ["x"]}, {"hyp": []}, {"speaker": ["ann"]}])
def test_a_short_column_is_refused(short):
    columns = PairColumns(**{"id": ["a", "b"], "ref": ["x", "y"], "hyp": ["x", "y"]} | short)
    with pytest.raises(InputError, match="differ in length"):
        score_pairs(columns, language="en")
