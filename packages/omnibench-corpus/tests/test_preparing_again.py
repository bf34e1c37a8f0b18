import shutil

import pytest

from omnibench_corpus import prepare, prepare_from
from omnibench_spec import InputError, read_manifest, read_references


@pytest.fixture
def source(tmp_path, tone):
    for name, hz in ("a", 300), ("b", 400):
        tone(tmp_path / "source" / f"{name}.wav", hz).with_suffix(".txt").write_text(f"words of {name}")
    return tmp_path / "source"


@pytest.fixture
def out(source, tmp_path):
    prepare_from(source, tmp_path / "out", language="en", terms=["words"])
    return tmp_path / "out"


@pytest.fixture
def again(source, out):
    return lambda **options: prepare_from(source, out, language="en", **{"terms": ["words"], **options})


@pytest.fixture
def refused(again, out, snapshot):
    def check(message, **options):
        before = snapshot(out)
        with pytest.raises(InputError, match=message):
            again(**options)
        assert snapshot(out) == before

    return check


def test_identical_content_touches_no_file(again, out):
    (out / ".DS_Store").touch()
    before = {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in out.rglob("*")}
    again()
    assert before == {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in out.rglob("*")}


def test_an_empty_folder_is_filled_in_place(source, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    assert prepare_from(source, ".", language="en") == read_manifest(".")


def test_a_source_that_grew_or_was_corrected(again, source, out, tone, tmp_path, snapshot):
    (source / "a.txt").write_text("better words")
    tone(source / "0.wav", 500).with_suffix(".txt").write_text("new")
    again(terms=())
    assert [item.text for item in read_references(out).items] == ["new", "better words", "words of b"]
    prepare_from(source, tmp_path / "fresh", language="en")
    assert snapshot(out) == snapshot(tmp_path / "fresh")


@pytest.mark.parametrize("damage", ["clip", "lost clip", "manifest", "lost manifest"])
def test_damage_is_repaired(damage, again, out, snapshot, flip):
    good, clip = snapshot(out), min(out.glob("audio/*"))
    {
        "clip": lambda: flip(clip),
        "lost clip": clip.unlink,
        "manifest": lambda: flip(out / "manifest.json", 0),
        "lost manifest": (out / "manifest.json").unlink,
    }[damage]()
    again()
    assert snapshot(out) == good


def test_what_anyone_can_make_again_is_replaced(tmp_path):
    prepare("asr.librispeech.slice.en.v1", tmp_path / "out", limit=2)
    assert prepare("textgen.throughput.en.v1", tmp_path / "out") == read_manifest(tmp_path / "out")
    assert not (tmp_path / "out" / "audio").exists()


@pytest.mark.parametrize("name", ["notes.txt", "result.json", "audio/mine.wav"])
def test_a_users_file_is_kept(name, refused, out):
    (out / name).write_text("mine")
    refused(name, terms=())


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("references.jsonl", b"words", b"wards"),
        ("terms.txt", b"\n", b"\nAda\n"),
        ("manifest.json", b'"en"', b'"de"'),
    ],
)
def test_corrections_are_kept(name, old, new, refused, out):
    (out / name).write_bytes((out / name).read_bytes().replace(old, new))
    refused(f"changes to '{name}'")


def test_a_clip_that_may_be_the_only_copy_is_kept(refused, source):
    refused("only copy of", limit=1)
    for path in source.glob("a.*"):
        path.unlink()
    refused("only copy of 'a'")


def test_words_that_may_be_the_only_copy_are_kept(refused):
    refused("references of another kind", reference_kind="none", terms=())


def test_a_dataset_from_elsewhere_is_kept(refused, out):
    (out / ".prepared").unlink()
    refused("did not prepare", terms=())


def test_a_file_is_no_folder(source, tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="is a file"):
        prepare_from(source, tmp_path / "file", language="en")
    assert (tmp_path / "file").read_text() == "mine"


def test_sources_are_never_written_to(source, out, tmp_path, snapshot):
    (tmp_path / "link").symlink_to(source)
    (tmp_path / "m.csv").write_text("file_name,text\nout/audio/000001-a.wav,x\n")
    before = snapshot(tmp_path)
    for path, target in (source, source), (source, tmp_path / "link" / "new"), (tmp_path / "m.csv", out):
        with pytest.raises(InputError, match=r"only reads|being read"):
            prepare_from(path, target, language="en")
    assert snapshot(tmp_path) == before


def test_a_dataset_outlives_its_source(source, out):
    shutil.rmtree(source)
    assert all((out / sample.path).stat().st_nlink == 1 for sample in read_manifest(out).samples)
