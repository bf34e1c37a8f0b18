"""What the standard library writes is read back, and no bytes give anything but pairs or a message."""

import contextlib
import csv
import io
import json

import pytest
from hypothesis import given, settings, strategies as st

from omnibench_corpus import read_pairs, read_terms
from omnibench_spec import InputError

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
texts = st.text("ab ,;|\t\"'\\(){}é\u2028\x85", max_size=12).map(lambda text: text.strip(" "))
rows = st.lists(st.tuples(texts, texts), min_size=1, max_size=5)
PIECES = [
    "id",
    "ref",
    "hyp",
    "terms",
    "time",
    "path",
    "u_1",
    "1,5",
    "null",
    "sep=",
    '{"ref":',
    '"hyp":',
    *',;\t\n\r "[]{}()/\0é',
]
noise = st.lists(st.sampled_from(PIECES)).map("".join)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("read") / "pairs"


@seeded
@given(rows, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_what_the_csv_module_writes_is_read_back(path, rows, delimiter, quoting):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, quoting=quoting)
    writer.writerows([("id", "ref", "hyp"), *((f"0{n}", *row) for n, row in enumerate(rows))])
    path.write_bytes(out.getvalue().encode())
    assert [(pair.ref, pair.hyp) for pair in read_pairs(path).pairs] == rows


@seeded
@given(st.lists(st.tuples(st.text(), st.none() | st.text()), min_size=1, max_size=5), st.booleans())
def test_what_the_json_module_writes_is_read_back(path, rows, escaped):
    lines = (json.dumps({"ref": ref, "hyp": hyp}, ensure_ascii=escaped) for ref, hyp in rows)
    path.write_bytes("\n".join(lines).encode())
    assert [(pair.ref, pair.hyp) for pair in read_pairs(path).pairs] == rows


@seeded
@given(st.sampled_from(["", "id,ref,hyp,time,terms\n", "path\tref\thyp\n"]), noise)
def test_any_text_gives_sound_pairs_or_a_message(path, header, body):
    path.write_bytes((header + body).encode())
    for paths in [path], [path, path]:
        with contextlib.suppress(InputError):
            pairs = read_pairs(*paths).pairs
            assert len({pair.id for pair in pairs}) == len(pairs) > 0
            assert all(pair.id and isinstance(pair.ref, str) for pair in pairs)
    with contextlib.suppress(InputError):
        assert all(read_terms(path))
