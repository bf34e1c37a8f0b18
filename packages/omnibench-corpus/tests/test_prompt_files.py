import json
from types import SimpleNamespace

import pytest

from omnibench_corpus import prepare, prepare_from
from omnibench_spec import InputError, read_references

SYSTEM, USER = {"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}
REPLY = {"role": "assistant", "content": "Because."}
ASKED = "Pick.\n\nA. red\nB. blue\n\nAnswer with the letter of the right option."


@pytest.fixture
def imported(tmp_path):
    """Imports rows as JSON Lines, or a text under a file's name."""

    def run(rows, name="p.jsonl", **options):
        text = rows if isinstance(rows, str) else "".join(json.dumps(row) + "\n" for row in rows)
        (tmp_path / name).write_text(text, "utf-8")
        notes, out = [], tmp_path / f"out{len(list(tmp_path.iterdir()))}"
        manifest = prepare_from(tmp_path / name, out, language="en", on_unused=notes.append, **options)
        references = [each for each in read_references(out).items if hasattr(each, "text")]
        return SimpleNamespace(
            manifest=manifest,
            contents=[
                s.prompt or [{"role": m.role, "content": m.content} for m in s.messages]
                for s in manifest.samples
            ],
            limits=[sample.max_tokens for sample in manifest.samples],
            answers=[[each.text, *(each.alternatives or ())] for each in references],
            match=references[0].match if references else None,
            note="".join(notes),
        )

    return run


@pytest.mark.parametrize(
    ("row", "note"),
    [
        ({"messages": [SYSTEM, USER]}, ""),
        ({"messages": [SYSTEM, USER, REPLY]}, "what follows the user's last turn"),
        (
            {"messages": [SYSTEM | {"role": "developer"}, USER | {"name": "Ann"}]},
            "the key 'name' of a message",
        ),
        (
            {"messages": [SYSTEM, USER | {"content": [{"type": "text", "text": "Why?"}]}], "tools": [1]},
            "'tools'",
        ),
        ({"conversations": [{"from": "human", "value": "Why?"}], "system": "Be brief."}, ""),
        ({"prompt": [SYSTEM, USER]}, ""),
        ({"prompt": "Why?", "system": "Be brief."}, ""),
        ({"instruction": "Why?", "input": "", "system": "Be brief.", "output": "So."}, "the column 'output'"),
        ({"custom_id": "1", "body": {"messages": [SYSTEM, USER], "seed": 1}}, "the key 'seed' of a request"),
    ],
)
def test_every_form_of_one_chat(imported, row, note):
    found = imported([row])
    assert found.contents == [[SYSTEM, USER]]
    assert note in found.note if note else not found.note


@pytest.mark.parametrize("cell", [json.dumps([SYSTEM, USER]).replace('"', '""'), repr([SYSTEM, USER])])
def test_a_chat_in_a_spreadsheets_cell(imported, cell):
    found = imported(f'messages,max_tokens\n"{cell}",5.0\n', "p.csv")
    assert (found.contents, found.limits) == ([[SYSTEM, USER]], [5])


def test_a_chat_without_a_user_is_left_out_and_named(imported):
    found = imported([{"messages": [REPLY]}, {"messages": [USER, REPLY, USER]}])
    assert found.contents == [[USER, REPLY, USER]]
    assert "the user has no turn (1 in all)" in found.note


@pytest.mark.parametrize(
    ("row", "prompt"),
    [
        ({"instruction": "Add.", "input": "1 and 2"}, "Add.\n\n1 and 2"),
        ({"question": "Who?", "context": "Ann ran."}, "Ann ran.\n\nWho?"),
        ({"input": "Why?"}, "Why?"),
        ({"prompt": "Why?", "context": "Unused."}, "Why?"),
    ],
)
def test_the_parts_of_a_plain_prompt(imported, row, prompt):
    found = imported([row])
    assert (found.contents, "'context'" in found.note) == ([prompt], "prompt" in row)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.txt", "Question, please: why?\r\n\r\nName a file, path, or id.\r\n"),
        ("p.txt", "prompt\tid\nQuestion, please: why?\t1\nName a file, path, or id.\t2\n"),
        ("p.json", '["Question, please: why?", "Name a file, path, or id."]'),
        ("p.jsonl", '"Question, please: why?"\n"Name a file, path, or id."\n'),
    ],
)
def test_one_prompt_a_line(imported, name, text):
    assert imported(text, name).contents == ["Question, please: why?", "Name a file, path, or id."]


def test_a_rows_limit_comes_before_the_default_however_late_it_first_appears(imported):
    found = imported(
        [{"prompt": "a"}] * 200 + [{"prompt": "b", "max_completion_tokens": 9, "x": 1}], max_tokens=700
    )
    assert (found.manifest.task.max_tokens, found.limits[-2:]) == (700, [None, 9])
    assert found.note == "Not used: the column 'x'."


@pytest.mark.parametrize(
    ("cells", "answers", "match"),
    [
        ([["US", "United States", "US"]], [["US", "United States"]], "contains"),
        ([{"text": ["Ann"], "answer_start": [0]}], [["Ann"]], "contains"),
        ([0, "-2.5", "1,000", "So 3 + 4.\n#### 7"], [["0"], ["-2.5"], ["1,000"], ["7"]], "number"),
        (["A", "(B)"], [["A"], ["(B)"]], "choice"),
        (["A", 2, False], [["A"], ["2"], ["false"]], "contains"),
    ],
)
def test_the_way_to_match_follows_from_the_answers(imported, cells, answers, match):
    found = imported([{"question": "Why?", "expected": cell} for cell in cells])
    assert (found.answers, found.match) == (answers, match)


def test_the_few_answers_that_change_the_way_to_match_are_named(imported):
    rows = [{"question": "Why?", "answer": cell} for cell in (1, "n/a", 2)]
    assert "`contains`, because these are not numbers: 'n/a'" in imported(rows).note
    assert not imported(rows, match="contains").note


def test_a_list_of_answers_in_a_cell(imported):
    found = imported("""Question,Answer\nWho?,"['US', 'USA']"\nWhat?,"[1, 2]"\n""", "p.csv", match="exact")
    assert (found.answers, found.match) == ([["US", "USA"], ["[1, 2]"]], "exact")


@pytest.mark.parametrize(
    ("options", "answers"),
    [
        ({"choices": ["red", "blue"]}, [0, 1]),
        ({"choices": ["red", "blue"]}, [1, 2]),
        ({"options": {"A": "red", "B": "blue"}}, ["red", "Blue"]),
        ({"choices": {"text": ["red", "blue"], "label": ["A", "B"]}}, ["A", "B"]),
        ({"A": "red", "B": "blue"}, ["a", "b"]),
    ],
)
def test_options_are_asked_and_answered_by_letter(imported, options, answers):
    found = imported([{"question": "Pick.", **options, "answerKey": answer} for answer in answers])
    assert (found.contents, found.answers, found.match, found.note) == (
        [ASKED] * 2,
        [["A"], ["B"]],
        "choice",
        "",
    )


def test_a_tag_leaves_the_id_of_the_dataset_alone(imported):
    rows = [{"question": "Why?", "subject": "law"}]
    plain, tagged = imported(rows).manifest, imported(rows, by=["subject"]).manifest
    assert (tagged.samples[0].tags, tagged.dataset) == ({"subject": "law"}, plain.dataset)


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ({"messages": "Hi"}, {}, "line 1: the chat is not a list"),
        ({"messages": [REPLY]}, {}, "no chat has a turn by the user"),
        ({"messages": [USER, {"role": "tool", "content": "4"}]}, {}, "Tool calls cannot be sent"),
        ({"messages": [USER | {"content": [{"type": "image_url"}]}]}, {}, "holds an image"),
        ({"messages": [SYSTEM, USER], "system": "Other."}, {}, "another system message"),
        ({"prompt": "a", "max_tokens": 0}, {}, "'0' is no limit"),
        ({"prompt": "a", "max_tokens": 1.5}, {}, "'1.5' is no limit"),
        ({"prompt": "a", "answer": {"value": "b"}}, {}, "cannot be read as answers"),
        ({"prompt": "a", "answer": "b" * 1001}, {}, "--reference-kind none"),
        ({"prompt": "a", "answer": "Paris"}, {"match": "number"}, "must be a number.*Paris"),
        ({"prompt": "a"}, {"match": "exact"}, "this data has none"),
        (
            {"question": "a", "choices": ["x", "y"], "answer": 1},
            {},
            "counted from 0 or its place counted from 1",
        ),
        ({"question": "a", "choices": ["x", "y"], "answer": "C"}, {}, "not every answer names one"),
    ],
)
def test_refusals(imported, row, options, message):
    with pytest.raises(InputError, match=message):
        imported([row], **options)


def test_speech_takes_no_limit_of_tokens(tmp_path):
    with pytest.raises(InputError, match="--max-tokens is for prompts"):
        prepare("asr.librispeech.slice.en.v1", tmp_path / "out", max_tokens=5)
