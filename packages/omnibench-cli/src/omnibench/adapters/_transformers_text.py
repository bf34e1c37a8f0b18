"""Greedy text generation in this process, reusing the KV cache of the prefix shared with the last prompt."""

import itertools
import operator
from collections.abc import Callable
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, GenerationConfig
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from omnibench_producer import BackendNative, ChatMessage, Generation
from omnibench_spec import Task

from ._torch_model import Dtype, Threads, load, loading
from ._warm_up import WARM_UP_PROMPT, WARM_UP_TOKENS


class _TokenClock:
    """A streamer that notes when the prompt is handed over, and then when each token is ready."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.times: list[float] = []

    def put(self, tokens: object) -> None:
        self.times.append(self._now())

    def end(self) -> None:
        pass


class TransformersText:
    def __init__(
        self,
        model: str,
        *,
        revision: str | None = None,
        device: str | None = None,
        dtype: Dtype | None = None,
        threads: Threads | None = None,
        chat_template: bool = True,
    ) -> None:
        with loading(model, "a causal language model"):
            self._loaded = load(AutoModelForCausalLM, model, revision, device, dtype, threads)
            self._tokenizer = AutoTokenizer.from_pretrained(model, revision=revision)
        network = self._loaded.network
        # The checkpoint's own settings may ask for sampling or penalties.
        ends = network.generation_config.eos_token_id
        pad = ends[0] if isinstance(ends, list) else ends
        network.generation_config = GenerationConfig(do_sample=False, eos_token_id=ends, pad_token_id=pad)
        config = network.config.get_text_config(decoder=True)
        self._context: int | None = getattr(config, "max_position_embeddings", None)
        self._cache_keyword = _reusable_cache_keyword(network)
        self._chat = chat_template and self._tokenizer.chat_template is not None
        if self._chat:  # without a template there is no such method, so a dataset of chats is refused
            self.chat: Callable[[list[ChatMessage], Task], Generation] = self._answer
        self.model, self.backend = self._loaded.model, self._loaded.backend
        self.decode = {
            "do_sample": False,
            "num_beams": 1,
            "eos_token_id": ends,
            "chat_template": self._chat,
            "attention": network.config._attn_implementation,
        }
        self.reset_cache()
        for prompt in (WARM_UP_PROMPT, f"{WARM_UP_PROMPT} Use words."):  # once cold, once warm
            self._complete(prompt, WARM_UP_TOKENS)
        self.reset_cache()

    def reset_cache(self) -> None:
        self._cache: Any = None
        self._cached_ids: list[int] = []

    def generate(self, prompt: str, task: Task) -> Generation:
        return self._answer(prompt, task)

    def _answer(self, prompt: str | list[ChatMessage], task: Task) -> Generation:
        if task.mode == "ordinary":
            self.reset_cache()
        return self._complete(prompt, task.max_tokens)

    def _complete(self, prompt: str | list[ChatMessage], max_tokens: int | None) -> Generation:
        network, clock = self._loaded.network, _TokenClock(self._loaded.now)
        started = self._loaded.now()
        ids = self._encode(prompt)
        limit = self._token_limit(len(ids), max_tokens)
        tokenized = self._loaded.now()
        cache, reused = self._take_cache(ids)
        inputs = torch.tensor([ids], device=network.device)
        output = network.generate(
            inputs,
            attention_mask=torch.ones_like(inputs),
            max_new_tokens=limit,
            streamer=clock,
            **({self._cache_keyword: cache} if self._cache_keyword else {}),
        )
        if cache is not None:
            self._cache, self._cached_ids = cache, ids
        generated = output[0, len(ids) :].tolist()
        handed_over, first, last = clock.times[0], clock.times[1], clock.times[-1]
        native = BackendNative(
            ttft_s=first - started,
            prefill_s=first - handed_over,
            decode_s=last - first if len(generated) > 1 else None,
            prompt_tokens=len(ids),
            generated_tokens=len(generated),
            reused_tokens=reused,
            clock="engine",
            stages={"tokenize": tokenized - started},
        )
        text = self._tokenizer.decode(generated, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return Generation(text, native)

    def _encode(self, prompt: str | list[ChatMessage]) -> list[int]:
        if self._chat:
            messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
            prompt = self._tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
        return list(self._tokenizer.encode(prompt, add_special_tokens=not self._chat))

    def _token_limit(self, prompt_tokens: int, max_tokens: int | None) -> int:
        limit = max_tokens or max(1, (self._context or 0) - prompt_tokens)
        if self._context and prompt_tokens + limit > self._context:
            raise ValueError(
                f"{prompt_tokens} prompt tokens and {limit} new ones exceed the model's context of {self._context}."
            )
        return limit

    def _take_cache(self, ids: list[int]) -> tuple[Any, int]:
        """The cache cut back to what `ids` share with the last prompt, and that count.

        It is ours again only when the call succeeds. The last token is always computed: it yields the logits.
        """
        cache = self._cache
        shared = sum(itertools.takewhile(bool, map(operator.eq, self._cached_ids, ids[:-1])))
        self.reset_cache()
        if not shared:
            # Built without the model's config, it keeps what slides out of a window, so it can be cut back.
            return (DynamicCache() if self._cache_keyword else None), 0
        if surplus := cache.get_seq_length() - shared:
            cache.crop(-surplus)
        return cache, shared


def _reusable_cache_keyword(network: Any) -> str | None:
    """The name under which the network takes its cache, which differs between releases.

    None for one with a recurrent state, which cannot be cut back to a prefix: it reuses nothing, and says so.
    """
    with torch.inference_mode():
        output = network(torch.zeros((1, 2), dtype=torch.long, device=network.device), use_cache=True)
    for keyword, cache in output.items():
        if type(cache) is DynamicCache and all(
            type(layer) in (DynamicLayer, DynamicSlidingWindowLayer) and layer.get_seq_length() == 2
            for layer in cache.layers
        ):
            return str(keyword)
    return None
