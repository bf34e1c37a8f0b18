import functools
import hashlib
import http.server
import io
import tarfile
import threading

import pytest
from msgspec.structs import replace

from omnibench_corpus import prepare
from omnibench_corpus._sources import gsm8k, librispeech
from omnibench_spec import InputError, read_references

TEST_CLEAN = "asr.librispeech.test_clean.en.v1"
THAI = "asr.fleurs.th.v1"
FLEURS_PATH = "datasets/google/fleurs/resolve/70bb2e84b976b7e960aa89f1c648e09c59f894dd/data/th_th"


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """Stands in for all hosts in every test here, and serves the folder `www`."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            self.server.paths.append(self.path)

        def log_error(self, *_):
            pass

    with http.server.HTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path / "www")
    ) as httpd:
        httpd.paths = []
        for variable in "OMNIBENCH_OPENSLR", "HF_ENDPOINT", "OMNIBENCH_GITHUB":
            monkeypatch.setenv(variable, f"http://me:secret@127.0.0.1:{httpd.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=httpd.serve_forever, args=(0.01,)).start()
        yield httpd
        httpd.shutdown()


def pack(folder, archive):
    archive.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(folder, folder.name)
    return archive


@pytest.fixture
def tree(tmp_path, tone):
    for speaker in 19, 26:
        chapter = tmp_path / "copy" / "LibriSpeech" / "test-clean" / str(speaker) / "7"
        names = [tone(chapter / f"{speaker}-7-000{n}.flac", 10 * speaker + n).stem for n in range(2)]
        (chapter / f"{speaker}-7.trans.txt").write_text("".join(f"{name} SOME WORDS\n" for name in names))
    return tmp_path / "copy" / "LibriSpeech"


@pytest.fixture
def archive(tree, tmp_path, monkeypatch):
    path = pack(tree, tmp_path / "www" / "resources" / "12" / "test-clean.tar.gz")
    pinned = replace(librispeech.SUBSETS[TEST_CLEAN], sha256=hashlib.sha256(path.read_bytes()).hexdigest())
    monkeypatch.setitem(librispeech.SUBSETS, TEST_CLEAN, pinned)
    return path


@pytest.fixture
def fleurs(tmp_path, tone):
    for number in 11, 12:
        tone(tmp_path / "clips" / "test" / f"{number}.wav", 30 * number, subtype="FLOAT")
    folder = pack(
        tmp_path / "clips" / "test", tmp_path / "www" / FLEURS_PATH / "audio" / "test.tar.gz"
    ).parents[1]
    rows = '5\t11.wav\t"สวัสดี\tสวัสดี\tส |\t4000\tMALE\n5\t12.wav\tNA\tna\tn a |\t4000\tFEMALE\n'
    (folder / "test.tsv").write_text(rows, "utf-8")
    return folder


def test_librispeech_is_downloaded_once(archive, server, home, tmp_path):
    reports = []
    manifest = prepare(TEST_CLEAN, tmp_path / "a", on_progress=lambda *report: reports.append(report))
    assert [sample.speaker for sample in manifest.samples] == ["19", "19", "26", "26"]
    assert "CC BY 4.0" in manifest.source.credit
    assert ("download", archive.stat().st_size, archive.stat().st_size) in reports
    assert [s.speaker for s in prepare(TEST_CLEAN, tmp_path / "b", limit=2).samples] == ["19", "26"]
    assert server.paths == ["/resources/12/test-clean.tar.gz"]
    assert [path.name for path in (home / "downloads").iterdir()] == ["librispeech-test-clean.tar.gz"]


def test_a_local_copy_gives_the_same_dataset_offline(archive, tree, server, tmp_path):
    sources = archive, tree.parent, tree, tree / "test-clean"
    manifests = [prepare(TEST_CLEAN, tmp_path / str(n), source=path) for n, path in enumerate(sources)]
    assert not server.paths
    assert manifests == [prepare(TEST_CLEAN, tmp_path / "downloaded")] * 4


def test_one_subset_never_passes_for_another(tree, tmp_path):
    for source in tree, tree / "test-clean":
        with pytest.raises(InputError, match="holds test-clean, not test-other"):
            prepare("asr.librispeech.test_other.en.v1", tmp_path / "out", source=source)


def test_a_wrong_digest_is_refused_and_not_kept(archive, home, tmp_path, flip):
    flip(archive)
    for source in None, archive:
        with pytest.raises(InputError, match=r"not match .* digest"):
            prepare(TEST_CLEAN, tmp_path / "out", source=source)
    assert not list((home / "downloads").iterdir())


@pytest.mark.parametrize("task", [TEST_CLEAN, THAI])
def test_a_failed_download_names_source_and_no_password(task, server, tmp_path):
    with pytest.raises(InputError, match=r"answered 404.*--source") as refusal:
        prepare(task, tmp_path / "out")
    assert "secret" not in str(refusal.value)
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match=r"connection failed.*--source"):
        prepare(task, tmp_path / "out")


def test_fleurs_under_either_name_and_from_a_copy(fleurs, server, tmp_path):
    manifest = prepare(THAI, tmp_path / "a")
    assert (manifest.task.id, manifest.task.language, manifest.dataset.audio_s) == (THAI, "th", 0.5)
    assert [(item.id, item.text) for item in read_references(tmp_path / "a").items] == [
        ("11", '"สวัสดี'),
        ("12", "NA"),
    ]
    assert prepare("asr.fleurs.th_th.v1", tmp_path / "b") == manifest
    assert prepare(THAI, tmp_path / "c", source=fleurs) == manifest
    assert prepare(THAI, tmp_path / "d", source=fleurs.parents[1]) == manifest
    assert server.paths == [f"/{FLEURS_PATH}/test.tsv", f"/{FLEURS_PATH}/audio/test.tar.gz"]


def test_a_damaged_cache_is_fetched_again(fleurs, home, tmp_path, flip, snapshot):
    prepare(THAI, tmp_path / "a")
    flip(next(home.glob("downloads/*.tsv")), 9)
    prepare(THAI, tmp_path / "b")
    assert snapshot(tmp_path / "b") == snapshot(tmp_path / "a")


def test_a_damaged_archive_is_not_kept(fleurs, tmp_path, flip):
    flip(fleurs / "audio" / "test.tar.gz", -6)
    with pytest.raises(InputError, match="not a whole"):
        prepare(THAI, tmp_path / "out")
    flip(fleurs / "audio" / "test.tar.gz", -6)
    assert prepare(THAI, tmp_path / "out").dataset.samples == 2


def test_unpacking_takes_no_path_or_link_from_the_archive(fleurs, home, tmp_path):
    link = tarfile.TarInfo("test/12.wav")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "clips" / "test" / "12.wav")
    with tarfile.open(fleurs / "audio" / "test.tar.gz", "w:gz") as tar:
        tar.add(tmp_path / "clips" / "test" / "11.wav", "test/11.wav")
        tar.addfile(tarfile.TarInfo("../../9.wav"), io.BytesIO())
        tar.addfile(link)
    with pytest.raises(InputError, match=r"12\.wav: no such file"):
        prepare(THAI, tmp_path / "out")
    assert not list(home.rglob("9.wav"))


def test_fleurs_misuse(fleurs, server, tmp_path):
    (fleurs / "test.tsv").write_text("id\ttext\n")
    for task, source, message in [
        ("asr.fleurs.tlh.v1", None, "no language 'tlh'.* yue zh zu"),
        ("asr.fleurs.de.v1", fleurs, "holds th_th, not de_de"),
        (THAI, tmp_path / "clips", "not a copy of FLEURS"),
        (THAI, fleurs, "line 1: not a FLEURS row"),
    ]:
        with pytest.raises(InputError, match=message):
            prepare(task, tmp_path / "out", source=source)
    assert not server.paths


def test_gsm8k_is_known_by_its_content_downloaded_or_not(tmp_path, monkeypatch, server):
    rows = b'{"question": "Two and two?", "answer": "2+2=<<2+2=4>>4\\n#### 4"}\n'
    served = tmp_path / "www" / gsm8k._FILE
    served.parent.mkdir(parents=True)
    served.write_bytes(rows)
    with pytest.raises(InputError, match="does not match its digest"):
        prepare(gsm8k.TASK, tmp_path / "a")
    with pytest.raises(InputError, match="is not GSM8K's test set"):
        prepare(gsm8k.TASK, tmp_path / "a", source=tmp_path / "www")
    monkeypatch.setattr(gsm8k, "FILE_SHA256", hashlib.sha256(rows).hexdigest())
    monkeypatch.setattr(gsm8k, "CONTENT_SHA256", hashlib.sha256(b'[["Two and two?","4"]]').hexdigest())
    (tmp_path / "copy.csv").write_text("question,answer\nTwo and two?,#### 4\n")
    assert prepare(gsm8k.TASK, tmp_path / "a") == prepare(
        gsm8k.TASK, tmp_path / "b", source=tmp_path / "copy.csv"
    )
    assert [(each.text, each.match) for each in read_references(tmp_path / "a").items] == [("4", "number")]


def test_a_part_of_a_public_set_is_called_that(tree, tmp_path):
    lines = []
    prepare(TEST_CLEAN, tmp_path / "out", source=tree, on_unused=lines.append)
    assert "only 4 of the 2,620 utterances" in lines[0]
