"""cpWER."""

import itertools
import random
from operator import attrgetter

import pytest
from msgspec.structs import astuple, replace
from rapidfuzz.distance import Levenshtein

from omnibench_scorer import InputError, Pair, diff, rescore, score_pairs
from omnibench_spec import Segment, document_chunks, read_result

MEETING = "ann: shall we start | bob: yes the ferry is late | ann: then we wait"

matched = attrgetter("reference", "output", "errors", "total")


def recording(reference, output, name="m", **details):
    """Each side is written as in `MEETING`. A turn without a colon has no speaker."""
    sides = {}
    for side, script in (("ref", reference), ("hyp", output)):
        turns = [turn.rpartition(": ") for turn in script.split(" | ")]
        sides[side] = " ".join(text for _, _, text in turns)
        sides[f"{side}_segments"] = [
            Segment(text=text, speaker=who or None, start_s=at, end_s=at + 1)
            for at, (who, _, text) in enumerate(turns)
        ]
    return Pair(id=name, **sides, **details)


def scored(*pairs, **options):
    return score_pairs(pairs, language="en", **options)


def meetings(output, count=10):
    return scored(*(recording(MEETING, output, f"m{n}") for n in range(count)))


def test_the_mapping_names_missed_and_added_speakers():
    (sample,) = scored(
        recording(MEETING, "2: Shall we start? | 1: yes the ferry is late | 3: then we")
    ).samples
    assert list(map(matched, sample.speakers.mapping)) == [
        ("ann", "2", 3, 6),
        ("bob", "1", 0, 5),
        (None, "3", 2, 0),
    ]
    (sample,) = scored(recording(MEETING, "1: shall we start then we wait")).samples
    assert matched(sample.speakers.mapping[1]) == ("bob", None, 5, 5)


def test_errors_equal_those_of_the_best_permutation():
    rng = random.Random(0)
    for _ in range(300):
        sides = [
            [rng.choices("abc", k=rng.randint(1, 9)) for _ in range(rng.randint(1, 5))] for _ in range(2)
        ]
        scripts = [" | ".join(f"s{n}: {' '.join(words)}" for n, words in enumerate(side)) for side in sides]
        ours, theirs = (side + [[]] * (max(map(len, sides)) - len(side)) for side in sides)
        fewest = min(sum(map(Levenshtein.distance, ours, order)) for order in itertools.permutations(theirs))
        assert scored(recording(*scripts), normalizer="none").accuracy.speaker_attributed.errors == fewest


def test_choices_and_joins_count_as_in_wer():
    pair = recording(
        "ann: (uh) { noon / midday } cash flow | bob: (well) yes",
        "1: midday cashflow | 2: yes",
        markup="nist",
    )
    found = scored(pair).accuracy
    assert astuple(found.speaker_attributed) == (0, 0, found.wer.total)


def test_both_sides_must_name_speakers():
    for pair in (recording(MEETING, "shall we start"), recording("shall we start", MEETING)):
        assert scored(pair).accuracy.speaker_attributed is None


def test_a_failed_or_unnamed_output_counts_beside_named_ones():
    failed = replace(recording(MEETING, MEETING, "b"), hyp=None)
    result = scored(
        recording(MEETING, MEETING, "a"), failed, recording(MEETING, "shall we start then we wait", "c")
    )
    assert astuple(result.accuracy.speaker_attributed)[1:] == (0 + 11 + 5, 33)


def test_a_stored_result_is_scored_again_with_its_speakers():
    pair = recording(MEETING, "1: Shall we start | 2: yes the ferry is late then we wait")
    stored = read_result(b"".join(document_chunks(scored(pair, normalizer="none"))))
    assert rescore(stored, [replace(pair, hyp=None, hyp_segments=())], normalizer="standard") == scored(pair)
    assert stored.samples[0].speakers.segments[1].start_s == 1


def test_references_that_are_divided_otherwise_do_not_compare():
    other = scored(recording(MEETING.replace("ann: then", "bob: then"), MEETING))
    with pytest.raises(InputError, match="different references"):
        diff(scored(recording(MEETING, MEETING)), other)


def test_the_gate_sees_wrong_speakers_but_not_other_names():
    right = meetings(MEETING)
    assert diff(right, meetings(MEETING.replace("ann", "x"))).verdict == "identical"
    report = diff(right, meetings(MEETING.replace("ann: then", "bob: then")))
    assert (report.verdict, report.outputs.identical) == (
        "regressed",
        0,
    ) and "cpWER (0.0% to 54.5%)" in report.reason


def test_a_candidate_that_names_nobody_fails_the_gate():
    old, new = meetings(MEETING, 1), meetings(MEETING.replace("ann: ", "").replace("bob: ", ""), 1)
    assert "no speakers named" in diff(old, new).reason and not diff(old, new).passed
    assert diff(old, new, ignore=["speaker_attributed"]).passed and diff(new, old).passed


def test_too_many_speakers_are_refused():
    crowd = " | ".join(f"s{n}: yes" for n in range(501))
    with pytest.raises(InputError, match="over 500 speakers"):
        scored(recording(crowd, crowd))
