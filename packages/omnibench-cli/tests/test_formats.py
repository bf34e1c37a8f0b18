import csv
import html
import io
import re

import pytest
from click.testing import CliRunner
from hypothesis import example, given, settings, strategies as st

from omnibench._views.formats import csv_table, markdown, markdown_table
from omnibench._views.word_changes import word_changes
from omnibench_cli._main import omnibench
from omnibench_scorer import Pair, align, score_pairs
from omnibench_spec import write_document

HOSTILE = "<script>x</script>|[bold]b[/]\x1b[31m\u202e"
VISIBLE = "<script>x</script>|[bold]b[/]\\x1b[31m\\u202e"


def rendered_cells(text):
    """Each cell's HTML, as a CommonMark parser with GitHub's tables makes it."""
    parser = pytest.importorskip("markdown_it").MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return re.findall(r"<td>(.*?)</td>", parser.render(text))


@settings(derandomize=True, database=None, max_examples=200, deadline=None)
@given(st.text("ab1 \\`*_[]()|~$<>&;#@!:/.-ไ中ع", min_size=1).filter(lambda text: text == text.strip()))
@example("a\\|b")
@example("![x](https://example.com/x.png) <img src=x> &amp;")
def test_any_text_is_one_literal_markdown_cell(text):
    cell, after = rendered_cells(markdown_table(["a", "b"], [[markdown(text), "next"]]))
    cell = re.sub("</?code>", "", cell)
    assert "<" not in cell
    assert (html.unescape(cell), after) == (text, "next")


def test_mentions_and_links_to_issues_are_set_as_code():
    assert markdown("ask @team of #12") == "ask <code>@team</code> of <code>#12</code>"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "＝1"])
def test_csv_text_is_never_a_formula(text):
    assert list(csv.reader(io.StringIO(csv_table(["a"], [[text]]))))[1] == ["'" + text]


def test_csv_keeps_numbers_gaps_and_quotes():
    table = csv_table(list("abcde"), [[-1.5, None, 'a,"b"\n', "\t=1", "x;=1"]])
    assert list(csv.reader(io.StringIO(table)))[1] == ["-1.5", "", 'a,"b"\\n', "\\t=1", "x;'=1"]


@pytest.mark.parametrize(
    ("language", "ref", "hyp", "shown"),
    [
        ("de", "a b c d e f g h", "a b c d e x g h", "… e [f] {x} g h"),
        ("de", "a b c d e f g", "x b y d z f g", "[a] {x} b [c] {y} d …"),
        ("zh", "今天天气好", "今天天汽好", "今天天[气]{汽}好"),
        ("th", "ตอนนี้ดี", "ตอนนี่ดี", "ตอน[นี้]{นี่}ดี"),
        ("ar", "ذهب الولد هنا", "ذهب الرجل هنا", "ذهب [الولد] {الرجل} هنا"),
    ],
)
def test_changes_read_as_their_script_is_written(language, ref, hyp, shown):
    marks = {"same": "{}", "old": "[{}]", "new": "{{{}}}"}
    pieces = word_changes(align(ref, hyp, language=language), context=1, most=2)
    assert "".join(marks[kind].format(text) for kind, text in pieces) == shown


def run_diff(tmp_path, *flags):
    paths = [str(tmp_path / name) for name in ("old.json", "new.json")]
    for path, hyp, name in zip(paths, ("one two", f"one {HOSTILE}"), ("old", HOSTILE), strict=True):
        pairs = [Pair(id=HOSTILE, ref="one two", hyp=hyp), Pair(id="same", ref="three", hyp="three")]
        write_document(path, score_pairs(pairs, language="en", normalizer="none", system=name))
    return CliRunner().invoke(omnibench, ["diff", *paths, *flags], catch_exceptions=False)


def test_diff_as_markdown_keeps_its_exit_status_and_users_text(tmp_path):
    done = run_diff(tmp_path, "--format", "markdown")
    assert done.exit_code == 1
    assert done.stdout.startswith("### omnibench diff: FAILED (`inconclusive`)")
    cells, text = rendered_cells(done.stdout), html.escape(VISIBLE)
    assert cells[3].startswith(f"{text}, WER 33.33%, CER ")
    assert cells[-2:] == [text, f"one <del>two</del> <ins>{text}</ins>"]


def test_diff_in_the_terminal_keeps_users_text(tmp_path):
    shown = run_diff(tmp_path).stdout
    assert f"one [-two-] {{+{VISIBLE}+}}" in shown
    assert "\u202e" not in shown


def test_diff_takes_one_form_of_output(tmp_path):
    assert run_diff(tmp_path, "--format", "markdown", "--json").exit_code == 2
