"""Each layout of `prepare --from`, through the dataset that it becomes."""

import io
import json
import os
import sys
import wave
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from omnibench_corpus import prepare_from
from omnibench_corpus._importers import list_entries
from omnibench_spec import InputError

WORDS = {"7-1-0001": 'Say "NA", please', "7-1-0002": "null", "8-2-0001": "café"}
SOUND = {name: bytes([n, 0]) * (8000 + 37 * n) for n, name in enumerate(WORDS, 1)}


def wav(pcm):
    out = io.BytesIO()
    with wave.open(out, "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(pcm)
    return out.getvalue()


def lines(template):
    rows = ({"id": name, "text": text, "who": name[0]} for name, text in WORDS.items())
    return "".join(template.format(**row) + "\n" for row in rows)


def clips(folder):
    return {f"{folder}/{name}.wav": wav(pcm) for name, pcm in SOUND.items()}


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def write(tmp_path):
    def write(files):
        for name, content in files.items():
            path = tmp_path / "data" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "data"

    return write


@pytest.fixture
def imported(tmp_path):
    """The dataset's samples by id, as (PCM, text, speaker)."""

    def imported(path, **options):
        out = tmp_path / "dataset"
        manifest = prepare_from(path, out, language="en", **options)
        references = map(json.loads, (out / "references.jsonl").read_bytes().splitlines())
        return {
            sample.id: ((out / sample.path).read_bytes()[44:], reference.get("text"), sample.speaker)
            for sample, reference in zip(manifest.samples, references, strict=True)
        }

    return imported


def expected(speakers):
    return {name: (SOUND[name], text, name[0] if speakers else None) for name, text in WORDS.items()}


ENDS = [sum(len(pcm) for pcm in list(SOUND.values())[:n]) / 32000 for n in range(4)]
SPANS = list(zip(WORDS, ENDS, ENDS[1:], strict=False))
CALL = {"call.wav": wav(b"".join(SOUND.values()))}
KALDI = {"text": lines("{id} {text}"), "utt2spk": lines("{id} {who}")}
NEMO = [
    {"audio_filepath": f"a/{name}.wav", "duration": 0.5, "text": text, "speaker": int(name[0])}
    for name, text in WORDS.items()
]
WITH_SPEAKERS = {
    "librispeech": clips("7/1") | {"7/1/7-1.trans.txt": lines("{id} {text}"), "README.TXT": "about"},
    "kaldi": clips("a") | KALDI | {"wav.scp": lines("{id} a/{id}.wav")},
    "kaldi recipe": clips("a")
    | {f"data/test/{name}": text for name, text in (KALDI | {"wav.scp": lines("{id} a/{id}.wav")}).items()},
    "kaldi segments": CALL
    | KALDI
    | {
        "wav.scp": "\ufeffcall call.wav\r\n",
        "segments": "".join(
            f"{name} call {start} {-1 if end == ENDS[-1] else end}\n" for name, start, end in SPANS
        ),
    },
    "nemo": clips("a") | {"test.json": json_lines(NEMO), "config.json": '{"path": "x"}'},
    "nemo, rounded from 0": clips("a") | {"test.json": json_lines(row | {"offset": 0} for row in NEMO)},
    "nemo segments": CALL
    | {
        "test.json": json_lines(
            row | {"id": name, "audio_filepath": "call.wav", "offset": start, "duration": end - start}
            for row, (name, start, end) in zip(NEMO, SPANS, strict=True)
        )
    },
    "audiofolder": clips("test/a")
    | {
        "test/metadata.csv": "My clips\nFile Name;Transcription;Speaker ID\n"
        + lines("a\\{id}.wav;{text};{who}")
    },
    "common voice": clips("clips")
    | {
        "test.tsv": "client_id\tpath\tsentence_id\tsentence\n" + lines("{who}\t{id}.wav\tx\t{text}"),
        "clip_durations.tsv": "clip\tduration[ms]\n",
    },
}
WITHOUT_SPEAKERS = {
    "beside": clips("a")
    | {f"a/{name}.txt": f"\ufeff{text}\r\n" for name, text in WORDS.items()}
    | {"a/README.txt": "about", "a/._7-1-0001.wav": "resource fork"},
    "parallel folders": clips("wav") | {f"txt/{name}.txt": text for name, text in WORDS.items()},
    "kaldi, speakers unknown": WITH_SPEAKERS["kaldi"] | {"utt2spk": lines("{id} {id}")},
}


@pytest.mark.parametrize("layout", WITH_SPEAKERS | WITHOUT_SPEAKERS)
def test_every_layout_gives_the_same_samples(write, imported, layout):
    assert imported(write((WITH_SPEAKERS | WITHOUT_SPEAKERS)[layout])) == expected(layout in WITH_SPEAKERS)


def test_takes_are_named_by_their_folders(write, imported):
    files = {f"{name}/audio.wav": wav(pcm) for name, pcm in SOUND.items()}
    found = imported(write(files | {f"{name}/text.txt": text for name, text in WORDS.items()}))
    assert found == {f"{name}/audio": sample for name, sample in expected(False).items()}


def test_one_audio_file(write, imported):
    folder = write(WITHOUT_SPEAKERS["beside"])
    assert imported(folder / "a/8-2-0001.wav") == {"8-2-0001": expected(False)["8-2-0001"]}


@pytest.mark.parametrize("table", [{}, {"test.json": json_lines(row | {"text": ""} for row in NEMO)}])
def test_audio_without_text_measures_speed_alone(write, imported, table):
    assert [sample[:2] for sample in imported(write(clips("a") | table)).values()] == [
        (pcm, None) for pcm in SOUND.values()
    ]


def test_terms_are_kept(write):
    folder = write({"t.csv": "path,text,terms\na.wav,C++ it is,C++|it is\n"})
    assert list_entries(folder / "t.csv")[0].terms == ("C++", "it is")


def test_a_transcript_may_span_lines(write):
    folder = write({"t.csv": 'path,text,speaker\na.wav,"one\ntwo",ann\n'})
    assert list_entries(folder / "t.csv")[0].text == "one\ntwo"


def test_text_that_first_appears_late_is_kept(write):
    rows = [{"path": f"{n}.wav"} for n in range(300)] + [{"path": "x.wav", "text": "hi"}]
    assert list_entries(write({"t.jsonl": json_lines(rows)}) / "t.jsonl")[-1].text == "hi"


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_linked_folders_are_followed_once(write, imported, tmp_path):
    folder = write(WITHOUT_SPEAKERS["beside"])
    (folder / "a").rename(tmp_path / "elsewhere")
    (folder / "a").symlink_to(tmp_path / "elsewhere")
    (folder / "a/loop").symlink_to(folder)
    assert imported(folder) == expected(False)


KALDI_FOLDER = WITH_SPEAKERS["kaldi"]
REFUSED = {
    "no text for '7-1-0002', '8-2-0001'": clips("a") | {"a/7-1-0001.txt": "hi"},
    "no text for '7-1-0002'": clips("a") | {"t.csv": "path,text\na/7-1-0001.wav,hi\na/7-1-0002.wav,\n"},
    "no text for '8-2-0001'": clips("a") | {"a/7-1.trans.txt": "7-1-0001 A\n7-1-0002 B\n"},
    "9-1-0001.wav: no such file": WITHOUT_SPEAKERS["beside"] | {"a/9-1-0001.txt": "gone"},
    "x.m4a: cannot be read": clips("a") | {"a/x.m4a": "not decodable"},
    "there is no audio for 'other'": KALDI_FOLDER | {"text": KALDI["text"] + "other words\n"},
    "repeat: 'a'": {"wav.scp": "a a.wav\na b.wav\n"},
    "names a channel": {"wav.scp": "r r.wav\n", "segments": "u r 0 1 1\n"},
    "wav.scp lacks": {"wav.scp": "r r.wav\n", "segments": "u q 0 1\n"},
    "is not a segment": {"wav.scp": "r r.wav\n", "segments": "u r 0,5 1\n"},
    "does not end after it starts": {"wav.scp": "r r.wav\n", "segments": "u r 2 nan\n"},
    "several Kaldi data folders: 'dev', 'test'": {"dev/wav.scp": "", "test/wav.scp": ""},
    "several tables: 'dev.tsv', 'test.tsv'": dict.fromkeys(["dev.tsv", "test.tsv"], "path\tsentence\n"),
    "several splits": {"test-00000-of-00001.parquet": "", "train-00000-of-00001.parquet": ""},
    "there is 'human_transcript'": {"metadata.csv": "file_name,human_transcript\na.wav,hi\n"},
    "'text', 'ref' could each be": {"metadata.csv": "file_name,text,ref\na.wav,hi,ho\n"},
    "line 3.*start and end": {"metadata.csv": "id,path,at,text\n1,a.wav,0,hi\n2,a.wav,5,ho\n"},
    "no column names audio files": {"metadata.csv": "LJ001|Printing|Printing\n"},
    "line 3: the prompt is empty": {"t.csv": "prompt,answer\na,b\n,c\n"},
    "no audio and no table": {"notes.md": "nothing"},
    "prepared dataset already": {"manifest.json": "{}", "references.jsonl": "{}"},
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_its_cause_and_leaves_no_dataset(write, imported, tmp_path, message):
    with pytest.raises(InputError, match=message):
        imported(write(REFUSED[message]))
    assert not (tmp_path / "dataset").exists()


def test_a_command_in_wav_scp_is_never_run(write, imported, tmp_path):
    with pytest.raises(InputError, match="a command is never run"):
        imported(write({"wav.scp": f"u touch {tmp_path}/ran |\n"}))
    assert not (tmp_path / "ran").exists()


def test_prefix_groups_are_adjacent_in_the_order_of_ids(write):
    table = "Prompts, draft 2\nprompt,answer,prefix_group\n" + "".join(
        f"q{n},{n},{'ab'[n % 2]}\n" for n in range(12)
    )
    prompts = sorted(list_entries(write({"t.csv": table})), key=lambda prompt: prompt.id)
    assert [prompt.answers[0] for prompt in prompts] == [str(n) for n in [*range(0, 12, 2), *range(1, 12, 2)]]
    assert "".join(prompt.prefix_group for prompt in prompts) == "a" * 6 + "b" * 6


def test_ids_of_prompts_are_kept_where_groups_are_adjacent(write):
    rows = [
        {"id": name, "prompt": " q\n", "answer": 42, "prefix_group": name[0]} for name in ("b1", "a1", "b2")
    ]
    prompts = list_entries(write({"t.jsonl": json_lines(rows)}))
    assert [(each.id, each.prompt, *each.answers) for each in prompts] == [
        (row["id"], " q\n", "42") for row in rows
    ]


@pytest.fixture
def parquet(write):
    pyarrow = pytest.importorskip("pyarrow")
    write_table = pytest.importorskip("pyarrow.parquet").write_table

    def parquet(name, rows, **options):
        path = write({name: ""}) / name
        write_table(pyarrow.Table.from_pylist(rows), path, **options)
        return path

    return parquet


def parquet_rows(audio, **more):
    return [
        {"audio": audio(name), "text": text, "speaker_id": int(name[0]), **more}
        for name, text in WORDS.items()
    ]


def test_parquet_shards_with_audio_inside(parquet, imported):
    rows = parquet_rows(lambda name: {"bytes": wav(SOUND[name]), "path": f"/home/ann/{name}.wav"}, id=1)
    parquet("data/test-00000-of-00002.parquet", rows[:2], row_group_size=1)
    shard = parquet("data/test-00001-of-00002.parquet", rows[2:])
    assert imported(shard.parent.parent) == expected(True)


@pytest.mark.parametrize(
    "audio", [lambda name: f"a/{name}.wav", lambda name: {"bytes": None, "path": f"a/{name}.wav"}]
)
def test_parquet_that_names_files(parquet, write, imported, audio):
    write(clips("a"))
    assert imported(parquet("metadata.parquet", parquet_rows(audio))) == expected(True)


def test_parquet_rows_may_be_asked_for_in_any_order(parquet):
    path = parquet("x.parquet", [{"audio": b"%d" % n} for n in range(200)], row_group_size=64)
    found = list_entries(path)
    order = [*range(200), *range(199, 0, -7), 5, 5]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda n: found[n].audio(), order)) == [b"%d" % n for n in order]
    assert found[0].id == "001"


def test_parquet_audio_is_not_held_in_memory(parquet):
    pyarrow = pytest.importorskip("pyarrow")
    rows = [{"audio": {"bytes": bytes([n]) * 200_000, "path": f"{n}.wav"}} for n in range(200)]
    path = parquet("x.parquet", rows, row_group_size=10, compression="none")
    before = pyarrow.total_allocated_bytes()
    held = [pyarrow.total_allocated_bytes() - before for clip in list_entries(path) if clip.audio()]
    assert len(held) == 200
    assert max(held) < 10_000_000


def test_parquet_refusals(parquet, write, imported, monkeypatch):
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        imported(write({"x.parquet": "version https://git-lfs"}))
    with pytest.raises(InputError, match="column 'text'"):
        imported(parquet("x.parquet", [{"audio": b"x", "text": ["a"]}]))
    with pytest.raises(InputError, match="gone: the table holds no audio"):
        imported(parquet("x.parquet", [{"audio": {"bytes": None, "path": "gone.wav"}}]))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match="pip install pyarrow"):
        imported(write({}))


@pytest.mark.skipif("OMNIBENCH_TEST_DATA" not in os.environ, reason="needs OMNIBENCH_TEST_DATA")
def test_real_clips_have_one_digest_in_every_layout(write, tmp_path):
    tree = Path(os.environ["OMNIBENCH_TEST_DATA"], "librispeech-test-other").absolute()
    files = {file.stem: file for file in tree.rglob("*.flac")}
    text = "".join(file.read_text() for file in tree.rglob("*.trans.txt"))
    rows = [line.split(" ", 1) for line in text.splitlines()]
    folder = write(
        {
            "nemo.json": json_lines(
                {"audio_filepath": str(files[name]), "text": words} for name, words in rows
            ),
            "table.csv": "path,text\n" + "".join(f'"{files[name]}",{words}\n' for name, words in rows),
            "kaldi/wav.scp": "".join(f"{name} {file}\n" for name, file in files.items()),
            "kaldi/text": text,
        }
    )
    sources = [tree, folder / "nemo.json", folder / "table.csv", folder / "kaldi"]
    (dataset,) = {
        prepare_from(path, tmp_path / str(n), language="en").dataset for n, path in enumerate(sources)
    }
    assert (dataset.samples, round(dataset.audio_s, 2)) == (50, 381.53)
    assert len({(tmp_path / str(n) / "references.jsonl").read_bytes() for n in range(4)}) == 1
