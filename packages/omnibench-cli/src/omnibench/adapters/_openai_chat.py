"""Text generation through any OpenAI-compatible server."""

import contextlib
import os
from collections.abc import AsyncIterator, Mapping
from types import SimpleNamespace
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from omnibench_producer import ChatMessage, Generation
from omnibench_spec import LOAD_TASK, InputError, Task

from ._chat_stream import read_completion
from ._chat_template import tag_in_reply, tag_in_template, with_tag
from ._chat_timing import measure
from ._endpoint import Endpoint, when_ready
from ._past_context import telling_past_context
from ._replies import BadReply, Reply, ServerError
from ._servers import ServerName, beside_api, identify
from ._warm_up import WARM_UP_PROMPT, WARM_UP_TOKENS

_OUR_FIELDS = frozenset(
    ("model", "messages", "stream", "n", "max_tokens", "max_completion_tokens", "cache_prompt", "cache_salt")
)
_WARM_UP_TIMEOUT_S = 600  # a server may load its model on the first request
_DISPLACING_PROMPT = "Zero, one, two: go on."


def _as_chat(prompt: str) -> list[ChatMessage]:
    return [{"role": "user", "content": prompt}]


class OpenAIChat:
    def __init__(
        self,
        model: str | None = None,
        *,
        url: str,
        key_env: str | None = None,
        server: ServerName | None = None,
        extra: dict[str, object] | None = None,
        limit_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens",
        revision: str | None = None,
        quantization: str | None = None,
        device: str | None = None,
        threads: Annotated[int, Meta(ge=1)] | None = None,
    ) -> None:
        if taken := _OUR_FIELDS.intersection(extra or {}):
            raise InputError(f"extra cannot set {min(taken)}, which the adapter or the task sets. Remove it.")
        self._endpoint = Endpoint(url, "chat/completions", key_env)
        served = identify(
            self._endpoint,
            model,
            server,
            revision=revision,
            quantization=quantization,
            device=device,
            threads=threads,
        )
        self.url, self.location = url, self._endpoint.location
        self._server, self._limit_field, self._extra = served.server, limit_field, extra or {}
        settings = {"temperature": 0, **self._server.decode, **(extra or {})}
        self.decode = {name: value for name, value in settings.items() if value is not None}
        fields = {
            "stream": True,
            "stream_options": {"include_usage": True},
            **self._server.request,
            **settings,
        }
        self._fields = {name: value for name, value in fields.items() if value is not None}
        self._fields["model"] = served.request_model
        self._cold, self._salt, self._reports_reuse = True, "", False
        self._answering: str | None = None
        self._opening_tag = ""
        self._warm_up()
        if self._answering and not self._endpoint.holds_secret(self._answering):
            served = served.answered_by(self._answering)
        self.model, self.backend = served.model, served.backend

    def _warm_up(self) -> None:
        """Also learns whether a server that is silent about reusing nothing speaks up when it reuses something.

        A server that takes the reasoning out of the text has no text to send after so few tokens.
        """
        text = ""
        try:
            with contextlib.suppress(BadReply):  # the server works; each sample will record its own fault
                for _ in range(2 if self._server.cold_by == "cache_salt" else 1):
                    text = when_ready(
                        lambda: self._complete(_as_chat(WARM_UP_PROMPT), WARM_UP_TOKENS, _WARM_UP_TIMEOUT_S)
                    ).text
        except ServerError as error:
            raise InputError(f"The first request failed. {error}") from None
        if text.strip():
            self._opening_tag = self._tag_of_template()

    def _tag_of_template(self) -> str:
        route = self._server.template
        if route and (tag := tag_in_template(self._endpoint, route, self._fields)) is not None:
            return tag
        return tag_in_reply(
            lambda prompt, limit: self._complete(_as_chat(prompt), limit, _WARM_UP_TIMEOUT_S).text
        )

    def reset_cache(self) -> None:
        self._cold = True
        if self._server.cold_by == "displacing":
            with contextlib.suppress(BadReply):
                self._complete(_as_chat(_DISPLACING_PROMPT), 1)
        elif path := self._flush_path():
            self._endpoint.request(path, b"{}")

    def generate(self, prompt: str, task: Task) -> Generation:
        return self.chat(_as_chat(prompt), task)

    def chat(self, messages: list[ChatMessage], task: Task) -> Generation:
        if task.mode == "ordinary":  # an earlier run may have left any of these prompts in the cache
            self._cold = True
        with telling_past_context():
            return self._complete(messages, task.max_tokens, **self._for_task(task))

    def _complete(
        self,
        messages: list[ChatMessage],
        max_tokens: int | None,
        timeout_s: float | None = None,
        **defaults: object,
    ) -> Generation:
        cold, self._cold = self._cold, False
        body = self._body({**self._server.one_at_a_time, **defaults}, messages, max_tokens, cold=cold)
        return self._generation(self._endpoint.request(self._endpoint.path, body, timeout_s=timeout_s))

    @contextlib.asynccontextmanager
    async def under_load(self) -> AsyncIterator[object]:
        """Gives an async host for the same server. Each of its requests is cold, and may go to any slot."""

        async def chat(messages: list[ChatMessage], task: Task) -> Generation:
            body = self._body(self._for_task(task), messages, task.max_tokens, cold=True)
            with telling_past_context():
                return self._generation(await post(self._endpoint.path, body, "application/json"))

        async def generate(prompt: str, task: Task) -> Generation:
            return await chat(_as_chat(prompt), task)

        async def reset_cache() -> None:
            if path := self._flush_path():
                await post(path, b"{}", "application/json")

        async with self._endpoint.at_once() as post:
            yield SimpleNamespace(chat=chat, generate=generate, reset_cache=reset_cache)

    def _for_task(self, task: Task) -> dict[str, Any]:
        """The load task stands for outputs of a chosen length, so a model that stops early would lighten the load."""
        return {"ignore_eos": True} if task.id == LOAD_TASK and self._server.ignores_eos else {}

    def _flush_path(self) -> str | None:
        """A server that does not report reuse is flushed, since a salt that it ignores would go unseen."""
        flush = None if self._reports_reuse else self._server.flush
        return flush and beside_api(self._endpoint, flush)

    def _body(
        self,
        defaults: Mapping[str, object],
        messages: list[ChatMessage],
        max_tokens: int | None,
        *,
        cold: bool,
    ) -> bytes:
        fields = {name: value for name, value in defaults.items() if name not in self._extra}
        fields |= self._fields | self._cache_fields(cold) | {"messages": messages}
        if max_tokens is not None:
            fields[self._limit_field] = max_tokens
        return msgspec.json.encode(fields)

    def _generation(self, reply: Reply) -> Generation:
        completion = with_tag(read_completion(reply), self._opening_tag)
        self._answering = self._answering or completion.model
        if completion.model and completion.model != self._answering:
            change = f"It is {completion.model!r}, and was {self._answering!r}."
            raise BadReply("Another model answered than at the start of the run.", change)
        reused = completion.cached_tokens
        if self._server.cold_by == "cache_salt":  # these servers leave out a count of 0
            self._reports_reuse |= reused is not None
            reused = (reused or 0) if self._reports_reuse and completion.usage.prompt_tokens else reused
        return Generation(
            self._endpoint.output(completion.text), measure(completion, reused, reply.connect_s)
        )

    def _cache_fields(self, cold: bool) -> dict[str, object]:
        if self._server.cold_by == "cache_prompt":
            return {"cache_prompt": not cold}
        if self._server.cold_by == "cache_salt":
            if cold:
                self._salt = os.urandom(16).hex()  # no earlier run can have used it; it is never recorded
            return {"cache_salt": self._salt}
        return {}
