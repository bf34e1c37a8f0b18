"""The kinds of OpenAI-compatible server, and asking one what it is and what it serves."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from omnibench_producer import Backend, Model
from omnibench_spec import InputError

from .._content import digest
from .._sharing import shareable_text
from ._endpoint import Endpoint

ServerName = Literal["llama.cpp", "vllm", "sglang", "openai-compatible"]


class Server(Struct, frozen=True, kw_only=True):
    """How one kind of server departs from the plain API."""

    owned_by: str | None = None
    """What it calls itself in its list of models."""
    about: str | None = None
    """The route, beside the API's base, that gives its version."""
    facts: tuple[str, ...] = ()
    """The fields of that route, or of its model's listing, that go into the identity. A dot leads into an object."""
    decode: Mapping[str, object] = {}
    """Undoes a penalty that the server, or the model's own files, may apply by default."""
    request: Mapping[str, object] = {}
    """Further fields of each request, which change no output."""
    one_at_a_time: Mapping[str, object] = {}
    """More such fields, which are left out under load."""
    ignores_eos: bool = False
    """Whether it takes `ignore_eos`, which makes an output as long as its limit."""
    cold_by: Literal["cache_prompt", "cache_salt", "displacing"] = "displacing"
    flush: str | None = None
    """The route that empties its cache."""
    template: str | None = None
    """The route that gives a chat as the model reads it, in text or in tokens."""


_VERSION = r"[bv]?\d{1,9}(?:(?:\.\d{1,9}(?:(?:a|b|rc)\d{1,3})?|-[0-9a-f]{6,12}|-unknown)(?:[.+-][a-z0-9]{1,12}){0,6})?"
_RUNNING_COUNTS = {"stream_options": {"include_usage": True, "continuous_usage_stats": True}}

SERVERS: Mapping[ServerName, Server] = {
    # One slot for all, so that a warm request meets the cold one's state and none that an earlier run left.
    "llama.cpp": Server(
        owned_by="llamacpp",
        about="props",
        facts=("default_generation_settings.n_ctx", "total_slots", "meta.size", "meta.n_params"),
        decode={"repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0, "dry_multiplier": 0},
        one_at_a_time={"id_slot": 0},
        ignores_eos=True,
        cold_by="cache_prompt",
        template="apply-template",
    ),
    "vllm": Server(
        owned_by="vllm",
        about="version",
        facts=("max_model_len",),
        decode={"repetition_penalty": 1},
        request=_RUNNING_COUNTS,
        ignores_eos=True,
        cold_by="cache_salt",
        template="tokenize",
    ),
    "sglang": Server(
        owned_by="sglang",
        about="get_server_info",
        facts=("max_model_len", "dtype", "quantization", "kv_cache_dtype", "tp_size"),
        decode={"repetition_penalty": 1},
        request=_RUNNING_COUNTS,
        ignores_eos=True,
        cold_by="cache_salt",
        flush="flush_cache",
    ),
    "openai-compatible": Server(),
}


class _Listing(Struct, frozen=True):
    data: list[dict[str, Any]] = []


class _OllamaModel(Struct, frozen=True):
    name: str = ""
    digest: str = ""


class _OllamaModels(Struct, frozen=True):
    models: list[_OllamaModel] = []


class Served(Struct, frozen=True, kw_only=True):
    """`request_model` is the model's name in requests, which may be a path; `model` is fit to record."""

    server: Server
    request_model: str
    model: Model
    backend: Backend
    listed: tuple[str, ...]

    def answered_by(self, name: str) -> "Served":
        """A reply may name another model. LM Studio answers any name with the one loaded, and OpenAI adds a date."""
        if name == self.request_model:
            return self
        if name in self.listed and not re.fullmatch(rf"{re.escape(self.request_model)}-[\d-]{{4,}}", name):
            return replace(self, model=replace(self.model, id=_without_folder(name)))
        facts = (self.backend.settings or {}) | {"answering_model": shareable_text(_without_folder(name))}
        return replace(self, backend=replace(self.backend, settings=facts))


def identify(
    endpoint: Endpoint,
    model: str | None,
    name: ServerName | None,
    *,
    revision: str | None,
    quantization: str | None,
    device: str | None,
    threads: int | None,
) -> Served:
    """What the server tells of itself, and what the user declares where the API has no way to ask."""
    entries = (endpoint.get(f"{endpoint.base}/models", _Listing) or _Listing()).data
    by_id = {
        e["id"]: e for e in entries if isinstance(e.get("id"), str) and not endpoint.holds_secret(e["id"])
    }
    listed, owners = tuple(by_id), [entry["owned_by"] for entry in entries if entry.get("owned_by")]
    name = name or next(
        (n for n, server in SERVERS.items() if server.owned_by in owners), "openai-compatible"
    )
    # A llama.cpp server with one model answers to any name, so only its own name for it is true.
    if len(listed) == 1 and (not model or name == "llama.cpp"):
        model = listed[0]
    if not model:
        offered = f"serves {len(listed)} models, such as {listed[0][:80]!r}" if listed else "lists no model"
        raise InputError(f"The server {offered}. Name one with --model.")
    server = SERVERS[name]
    about = (server.about and endpoint.get(beside_api(endpoint, server.about), dict[str, Any])) or {}
    version = about.get("version") or about.get("build_info")
    if not (isinstance(version, str) and re.fullmatch(_VERSION, version)) or endpoint.holds_secret(version):
        version = None
    if revision is None and isinstance(about.get("model_path"), str) and endpoint.location == "local_server":
        revision = _gguf_digest(Path(about["model_path"]))
    facts = _facts(about | by_id.get(model, {}), server.facts)
    if listed and server.owned_by is None:
        facts |= _ollama_facts(endpoint, model)
    return Served(
        server=server,
        request_model=model,
        model=Model(id=_without_folder(model), revision=revision, quantization=quantization),
        backend=Backend(
            name=name,
            version=version,
            device=device,
            threads=threads,
            settings=facts or None,
        ),
        listed=listed,
    )


def _facts(told: Mapping[str, Any], fields: tuple[str, ...]) -> dict[str, object]:
    facts: dict[str, object] = {}
    for field in fields:
        value: Any = told
        for step in field.split("."):
            value = value.get(step) if isinstance(value, Mapping) else None
        if isinstance(value, str) or (isinstance(value, int) and abs(value) < 2**53):
            facts[step] = shareable_text(value) if isinstance(value, str) else value
    return facts


def _ollama_facts(endpoint: Endpoint, model: str) -> dict[str, object]:
    """Ollama does not name itself in its listing. Its digest of a model covers the weights and the template."""
    known = (endpoint.get(beside_api(endpoint, "api/tags"), _OllamaModels) or _OllamaModels()).models
    digests = [entry.digest for entry in known if entry.name in (model, f"{model}:latest")]
    return {"model_digest": digests[0]} if digests and re.fullmatch("[0-9a-f]{64}", digests[0]) else {}


def beside_api(endpoint: Endpoint, route: str) -> str:
    return f"{endpoint.base.removesuffix('/v1')}/{route}"


def _without_folder(model: str) -> str:
    """A hub's `owner/name` stays whole."""
    is_path = re.match(r"[./~\\]|[A-Za-z]:[/\\]", model) or model.endswith((".gguf", ".bin"))
    return re.split(r"[/\\]", model.rstrip("/\\"))[-1] if is_path else model


def _gguf_digest(path: Path) -> str | None:
    """None where we cannot see the file: its path is relative to the server's folder, or inside a container."""
    try:
        if not (path.is_absolute() and path.suffix == ".gguf" and path.is_file()):
            return None
        stem, is_split, count = path.name.rpartition("-00001-of-")
        parts = [p for p in path.parent.iterdir() if p.name.startswith(stem)] if is_split else []
        return digest([part for part in parts if part.name.endswith(f"-of-{count}")] or [path])
    except OSError:
        return None
