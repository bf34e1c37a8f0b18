"""Questions with answers, and long prompts, from a file or a task through a server to the figures."""

import json
import re

import pytest

import omnibench
from omnibench.adapters._replies import ServerError
from omnibench_producer import PastContext

from .scripted_server import delta, finish, generate, omnibench as command, usage

TOO_LONG = "the request exceeds the available context size, try increasing it"


@pytest.mark.parametrize(
    "reply",
    [
        (400, TOO_LONG),
        (400, '{"error": {"code": "context_length_exceeded"}}'),
        (400, "This model's maximum context length is 4096 tokens."),
        (400, "The input (9000 tokens) is longer than the model's context length (4096 tokens)."),
        [{"error": {"message": "The number of tokens to keep is greater than the context length"}}],
    ],
)
def test_a_refusal_of_a_long_prompt_is_recognized(server, reply):
    with pytest.raises(PastContext):
        generate(server, reply)


@pytest.mark.parametrize("reply", [(400, "Unknown field"), (500, "Context size has been exceeded.")])
def test_any_other_refusal_is_a_failure(server, reply):
    with pytest.raises(ServerError):
        generate(server, reply)


def test_the_depth_task_goes_as_far_as_the_context(server, tmp_path):
    def reply(body):
        prompt = body["messages"][0]["content"]
        if len(prompt) > 3000:
            return 400, TOO_LONG
        first_half = "".join(re.findall(r"\d+", prompt[: len(prompt) * 2 // 5]))
        return [delta(content=f"It is {first_half}."), finish("stop"), usage(1, len(prompt) // 4, 0)]

    server.reply = reply
    flags = ["--adapter", "openai", "--model", "m", "--set", f"url={server.url}", "--out", tmp_path / "run"]
    done = command("bench", "textgen.depth.en.v1", *flags)
    assert done.returncode == 0 and "fail" not in (done.stdout + done.stderr).lower()
    assert "4 of 10, match contains" in done.stdout and "past context" in done.stdout
    run = omnibench.open_run(tmp_path / "run")
    rows = run.result.breakdowns.prompt_length
    assert [(row.right, row.past_context) for row in rows] == [(2, 0)] * 2 + [(None, 5)] * 6
    assert [row.errors for row in run.result.breakdowns.tags] == [0, 0, 2, 2, 2]
    omnibench.report([run], out=tmp_path / "report.html")
    assert "Wrong answers by" in (tmp_path / "report.html").read_text("utf-8")


def test_a_file_of_questions_reaches_the_server_and_is_marked(server, tmp_path):
    rows = [
        {"system": "Be brief.", "question": "Half of four?", "answer": 2, "max_tokens": 5},
        {"question": "Ten hundreds?", "answer": 1000},
    ]
    (tmp_path / "q.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    server.reply = lambda body: [
        delta(content="<think>2</think>1,000 or so, not 1/2"),
        finish("stop"),
        usage(1),
    ]
    setup = {"adapter": "openai", "model": "m", "settings": {"url": server.url}, "out": tmp_path / "run"}
    run = omnibench.bench(from_path=tmp_path / "q.jsonl", language="en", max_tokens=99, **setup)
    sent = [(len(body["messages"]), body["max_tokens"]) for _, _, body in server.posts]
    assert (2, 5) in sent and sent[-1] == (1, 99)
    assert (run.result.scoring.match, run.result.answers.right) == ("number", 0)
    again = omnibench.score(run, match="contains").result
    assert [sample.answered for sample in again.samples] == [False, True]
