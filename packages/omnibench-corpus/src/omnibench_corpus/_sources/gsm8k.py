"""GSM8K's test set: school mathematics in words, from GitHub or from a local copy."""

import os
from pathlib import Path

from omnibench_spec import InputError, rows_sha256

from .._entries import Prompt
from .._listing import Listing, Request, generation_task
from .._readers import Column, read_table
from .._readers.ids import row_numbers

TASK = "textgen.gsm8k.en.v1"

_HOST = "https://raw.githubusercontent.com"
_FILE = "openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c/grade_school_math/data/test.jsonl"
FILE_SHA256 = "3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14"
# Of `[[question, number], ...]`, so that a copy in any format is known to be the same set.
CONTENT_SHA256 = "e4fa8e136134f17874e233970bd96e3534b9ab17df9b9b3dd741593113800ca0"
_COLUMNS = {name: Column(kind="text", names=(name,), required=True) for name in ("question", "answer")}
_INSTRUCTION = '\n\nWork it out step by step. Then end with a line that says "Answer:" and the number.'
_CREDIT = """\
GSM8K, Copyright (c) 2021 OpenAI, https://github.com/openai/grade-school-math
Licensed under the MIT License.
K. Cobbe et al., "Training Verifiers to Solve Math Word Problems", 2021.

Changes: some or all of the 1,319 test questions, each with an instruction added and only the number of its answer."""


def list_gsm8k(request: Request) -> Listing:
    """`source` is the test set in any table format, or a folder that holds it."""
    path = _local(request.source) if request.source else _downloaded(request)
    columns = read_table(path, _COLUMNS, request.encoding).columns
    rows = [
        ((question or "").strip(), (solution or "").rpartition("####")[2].strip())
        for question, solution in zip(columns["question"], columns["answer"], strict=True)
    ]
    if rows_sha256(rows) != CONTENT_SHA256:
        raise InputError(
            f"{path} is not GSM8K's test set, whose 1,319 questions must be unchanged and in order. "
            "Give its test.jsonl, or import this file with --from."
        )
    prompts = [
        Prompt(id=name, prompt=question + _INSTRUCTION, answers=[number])
        for name, (question, number) in zip(row_numbers(len(rows)), rows, strict=True)
    ]
    return Listing(
        task=generation_task(TASK, "en", shared_prefix=False, max_tokens=512),
        entries=prompts,
        kind="answer",
        match="number",
        in_strata=False,  # the accuracy of a part is to estimate that of the whole
        credit=_CREDIT,
        remakeable=True,
    )


def _downloaded(request: Request) -> Path:
    from .._downloads import download

    host = os.environ.get("OMNIBENCH_GITHUB") or _HOST
    return download(f"{host.rstrip('/')}/{_FILE}", "gsm8k-test.jsonl", FILE_SHA256, request.on_progress)


def _local(source: Path) -> Path:
    if not source.is_dir():
        return source
    found = [*sorted(source.rglob("test.jsonl")), *sorted(source.rglob("test-*.parquet"))]
    if not found:
        raise InputError(
            f"{source} holds no test.jsonl and no test-*.parquet. Give --source the file itself."
        )
    return found[0]
