import json
import re
from collections import Counter

import pytest

from omnibench_corpus import prepare_from
from omnibench_corpus._destination import draft_folder
from omnibench_spec import InputError, read_manifest, read_references


@pytest.fixture
def run(tmp_path, tone):
    """Imports rows as JSON Lines. Those with no prompt get a clip."""
    tone(tmp_path / "a.wav", seconds=0.01)

    def run(rows, out="out", language="en", **options):
        rows = [row if "prompt" in row else {"audio_filepath": "a.wav", **row} for row in rows]
        (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return prepare_from(tmp_path / "rows.jsonl", tmp_path / out, language=language, **options)

    return run


def test_one_changed_sample_changes_the_id(run, tmp_path, flip):
    before = run([{"text": "x"}], "before").dataset
    flip(tmp_path / "a.wav", -2)
    assert run([{"text": "x"}], "after").dataset.content_sha256 != before.content_sha256


def test_file_names_are_safe_whatever_the_ids(run, tmp_path):
    ids = ["a", "A", "CON", "x/../y", "é", "e\u0301", "สวัสดี", "z" * 1000, "a:b*?", "\U0001f600", "\uff5e"]
    samples = run([{"id": name, "text": "x"} for name in ids]).samples
    assert [sample.id for sample in samples] == sorted(ids, key=str.encode)
    assert all(re.fullmatch(r"audio/\d+[a-z0-9-]{0,50}\.wav", sample.path) for sample in samples)
    assert len(list(tmp_path.glob("out/audio/*"))) == len(ids)
    assert read_manifest(tmp_path / "out").samples == samples


def test_speakers_terms_and_vocabulary_are_kept(run, tmp_path):
    manifest = run(
        [{"text": "ask Ada", "speaker": "s1", "terms": ["Ada"]}], terms=["C++", " New\nYork ", "C++"]
    )
    references = read_references(tmp_path / "out")
    assert (manifest.samples[0].speaker, references.items[0].terms) == ("s1", ["Ada"])
    assert references.vocabulary == ["C++", "New York"]


@pytest.mark.parametrize(
    ("row", "asked", "kind"),
    [
        ({"text": "x"}, None, "TruthReference"),
        ({"text": "x"}, "consensus", "ConsensusReference"),
        ({"text": "x"}, "none", "NoReference"),
        ({}, None, "NoReference"),
        ({"prompt": "p", "answer": "a"}, None, "AnswerReference"),
        ({"prompt": "p"}, None, "NoReference"),
    ],
)
def test_kinds_of_reference(row, asked, kind, run, tmp_path):
    run([row], reference_kind=asked)
    assert type(read_references(tmp_path / "out").items[0]).__name__ == kind


def test_interleaved_prefix_groups_become_adjacent(run):
    manifest = run([{"prompt": f"{group} {n}", "prefix_group": group} for n in range(2) for group in "ab"])
    assert manifest.task.mode == "shared_prefix_cold_warm"
    assert [sample.prompt for sample in manifest.samples] == ["a 0", "a 1", "b 0", "b 1"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([{"text": "x"}], {"language": "English"}, "not a language tag"),
        ([{"text": "x"}], {"language": "en" + "-abc" * 20}, "not a language tag"),
        ([{"text": "x"}], {"terms": ["\udc80"]}, "not a character"),
        ([{"text": "x"}], {"terms": "Ada"}, "Give a list"),
        ([{"text": "x"}], {"reference_kind": "answer"}, "does not apply"),
        ([{}], {"reference_kind": "truth"}, "no text for 'a'"),
        ([{"id": "i" * 1001, "text": "x"}], {}, "limit"),
        ([{"prompt": "p", "answer": "a" * 1001}], {}, "limit"),
        ([{"prompt": "p", "answer": "a"}, {"prompt": "q"}], {}, "answer"),
        ([{"prompt": "p", "prefix_group": "g"}, {"prompt": "q"}], {}, "prefix_group"),
    ],
)
def test_what_a_dataset_cannot_hold_is_refused(rows, options, message, run, tmp_path):
    with pytest.raises(InputError, match=message):
        run(rows, **options)
    assert not (tmp_path / "out").exists()


def test_a_limit_spreads_over_speakers_in_any_order_of_rows(run):
    sizes = {"many": 20, "some": 5, "one": 1}
    rows = [
        {"id": f"{who}{n}", "speaker": who, "text": "x"} for who, size in sizes.items() for n in range(size)
    ]
    seven = run(rows, "a", limit=7)
    assert Counter(sample.speaker for sample in seven.samples) == {"many": 3, "some": 3, "one": 1}
    assert run(rows[::-1], "b", limit=7) == seven
    assert {s.id for s in seven.samples} < {s.id for s in run(rows, "c", limit=12).samples}
    assert run(rows, "d", limit=100).dataset.samples == 26


def test_progress_counts_clips_and_an_interruption_leaves_nothing(run, tmp_path):
    rows, seen = [{"id": str(n), "text": "x"} for n in range(3)], []
    run(rows, on_progress=lambda *report: seen.append(report))
    assert seen == [("prepare", done, 3) for done in (1, 2, 3)]

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(rows, "stopped", on_progress=interrupt)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.wav", "out", "rows.jsonl"]


def test_a_duration_far_short_of_its_file_needs_an_offset(tmp_path, tone):
    tone(tmp_path / "a.wav", seconds=4)

    def seconds(columns, cells):
        (tmp_path / "clips.csv").write_text(f"path,text,{columns}\na.wav,hello,{cells}\n")
        return prepare_from(tmp_path / "clips.csv", tmp_path / cells, language="en").samples[0].duration_s

    with pytest.raises(InputError, match=r"lasts 4.0 s.*duration of 1 s and no offset"):
        seconds("duration", "1")
    assert (seconds("duration", "3"), seconds("offset,duration", "0,1")) == (4, 1)


def test_the_draft_of_a_killed_prepare_goes_and_a_live_one_stays(tmp_path, tone):
    tone(tmp_path / "clips/a.wav")
    with draft_folder(tmp_path) as live:
        tone(tmp_path / ".draft-0123456789abcdef/audio/private.wav")
        (tmp_path / ".draft-0123456789abcdef.lock").touch()
        prepare_from(tmp_path / "clips", tmp_path / "out", language="en")
        assert {path.stem for path in tmp_path.glob(".draft-*")} == {live.name} and live.is_dir()
    assert not list(tmp_path.glob(".draft-*"))
