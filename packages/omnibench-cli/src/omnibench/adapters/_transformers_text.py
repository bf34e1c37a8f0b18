"""Greedy text generation in this process, reusing the KV cache of the prefix shared with the last prompt."""

import bisect
import itertools
import operator
from collections.abc import Callable
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, GenerationConfig
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from omnibench_producer import BackendNative, ChatMessage, Generation, PastContext, gaps_between
from omnibench_scorer import answer_start, answer_text, opening_tag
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
        self._end_tokens = ends if isinstance(ends, list) else [ends]
        network.generation_config = GenerationConfig(
            do_sample=False, eos_token_id=ends, pad_token_id=self._end_tokens[0]
        )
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
        rendered = self._render(prompt)
        ids = list(self._tokenizer.encode(rendered, add_special_tokens=not self._chat))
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
        text, reasoning_tokens = self._read(generated, opening_tag(rendered) if self._chat else "")
        native = BackendNative(
            ttft_s=first - started,
            prefill_s=first - handed_over,
            decode_s=last - first if len(generated) > 1 else None,
            prompt_tokens=len(ids),
            generated_tokens=len(generated),
            reused_tokens=reused,
            clock="engine",
            stages={"tokenize": tokenized - started},
            first_answer_s=clock.times[1 + reasoning_tokens] - started if answer_text(text) else None,
            reasoning_tokens=reasoning_tokens,
            finish_reason="stop" if generated[-1] in self._end_tokens else "length",
            gaps=gaps_between(clock.times[1:]),
        )
        return Generation(text, native)

    def _render(self, prompt: str | list[ChatMessage]) -> str:
        if isinstance(prompt, str) and not self._chat:
            return prompt
        messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        return str(self._tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False))

    def _read(self, generated: list[int], opened: str) -> tuple[str, int]:
        """The text, and how many of its tokens were reasoning. `opened` is a tag that ended the prompt.

        The reasoning keeps its special tokens, since they may be the tags that tell it from the answer.
        """

        def decode(tokens: list[int], *, special: bool) -> str:
            options = {"skip_special_tokens": not special, "clean_up_tokenization_spaces": False}
            return str(self._tokenizer.decode(tokens, **options))

        def as_reasoning(count: int) -> str:
            return opened + decode(generated[:count], special=True)

        whole = as_reasoning(len(generated))
        start = answer_start(whole)
        if start is None:
            return whole, len(generated) if whole.strip() else 0
        ends = range(1, len(generated) + 1)
        count = start and bisect.bisect_right(ends, start, key=lambda end: len(as_reasoning(end)))
        return as_reasoning(count) + decode(generated[count:], special=False), count

    def _token_limit(self, prompt_tokens: int, max_tokens: int | None) -> int:
        limit = max_tokens or max(1, (self._context or 0) - prompt_tokens)
        if self._context and prompt_tokens + limit > self._context:
            raise PastContext(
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
