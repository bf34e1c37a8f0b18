"""Reasoning that a server's chat template opens, so that the model's output has no opening tag."""

from collections.abc import Callable, Mapping

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from omnibench_scorer import answer_start, ends_unopened_reasoning, opening_tag

from ._chat_stream import Completion
from ._endpoint import Endpoint, when_ready
from ._replies import ServerError
from ._servers import beside_api

_TIMEOUT_S = 10
_EASY_PROMPT = "Reply with the word OK."
_EASY_PROMPT_TOKENS = 1024


class _Rendered(Struct, frozen=True):
    prompt: str = ""
    tokens: list[int] = []


def tag_in_template(endpoint: Endpoint, route: str, fields: Mapping[str, object]) -> str | None:
    """The opening tag that ends the prompt of a request with these `fields`. None if the server does not show the prompt."""

    def ask(route: str, **body: object) -> _Rendered:
        known = {name: fields[name] for name in ("model", "chat_template_kwargs") if name in fields}
        path, sent = beside_api(endpoint, route), msgspec.json.encode(known | body)
        return when_ready(lambda: endpoint.request(path, sent, timeout_s=_TIMEOUT_S)).parse(_Rendered)

    try:
        rendered = ask(route, messages=[{"role": "user", "content": "Hello"}])
        if rendered.tokens:
            rendered = ask("detokenize", tokens=rendered.tokens)
    except ServerError:
        return None
    return opening_tag(rendered.prompt)


def tag_in_reply(complete: Callable[[str, int], str]) -> str:
    """For a server that does not show its template: a reply that is left to finish closes what the template opened.

    `complete` takes a prompt and a limit of tokens.
    """
    try:
        text = when_ready(lambda: complete(_EASY_PROMPT, _EASY_PROMPT_TOKENS))
    except ServerError:
        return ""
    return "<think>" if ends_unopened_reasoning(text) else ""


def with_tag(completion: Completion, tag: str) -> Completion:
    """Puts `tag` first, unless the model stopped without closing it, as when a grammar allows only the answer."""
    text = completion.text
    if not tag or not text or text.lstrip().startswith(tag) or any(completion.reasonings):
        return completion
    if completion.finish_reason != "length" and answer_start(text) == 0:
        return completion
    return replace(completion, contents=[tag + completion.contents[0], *completion.contents[1:]])
