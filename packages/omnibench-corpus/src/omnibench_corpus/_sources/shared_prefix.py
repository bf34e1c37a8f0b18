"""Groups of questions about one document each, so that a group's prompts share a long prefix."""

from pathlib import Path

from .._entries import Prompt
from .._listing import Listing, Request, generation_task

TASK = "textgen.shared_prefix.en.v1"

_DOCUMENTS = Path(__file__).parents[1] / "data" / "shared-prefix.toml"


def list_shared_prefix(request: Request) -> Listing:
    """The document comes first and the instruction last, so that groups differ from their first word on."""
    import tomllib

    prompts = [
        Prompt(
            id=f"{group}-{number}",
            prompt=f"{_unwrapped(content['document'])}\n\nQuestion: {question}\n"
            "Answer in one short sentence, using the text above.",
            answers=[answer],
            prefix_group=group,
        )
        for group, content in tomllib.loads(_DOCUMENTS.read_text("utf-8")).items()
        for number, (question, answer) in enumerate(content["questions"], 1)
    ]
    task = generation_task(TASK, "en", shared_prefix=True, max_tokens=32)
    return Listing(task=task, entries=prompts, kind="answer", remakeable=True)


def _unwrapped(document: str) -> str:
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in document.split("\n\n"))
