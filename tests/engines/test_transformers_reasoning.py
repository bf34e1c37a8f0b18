"""Chats and reasoning in the transformers text adapter, on a tiny model that is made to say given tokens."""

import pytest
import torch
import transformers
from msgspec.structs import replace
from tokenizers import Tokenizer, models, pre_tokenizers

from omnibench.adapters._table import make_host
from omnibench_scorer import answer_text
from omnibench_spec import Task

TASK = Task(id="t", modality="textgen", language="en", mode="ordinary", max_tokens=8)
WORDS = ["?", "<end>", "<think>", "</think>", "hmm", "yes", "system", "user"]
TEMPLATE = "{% for m in messages %}{{ m.role }} {{ m.content }} {% endfor %}"


def host_saying(folder, said, template=TEMPLATE):
    """Its tags are special tokens, which decoding would drop."""
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.LlamaConfig(vocab_size=len(WORDS), eos_token_id=1, bos_token_id=None, **sizes)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    words = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, unk_token="?"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    words.add_special_tokens(WORDS[1:4])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, chat_template=template)
    tokenizer.save_pretrained(folder)
    host = make_host("transformers", "textgen", {"model": str(folder), "device": "cpu", "threads": 1})
    script = map(WORDS.index, said.split())
    host._loaded.network.lm_head.register_forward_hook(
        lambda _, __, logits: torch.eye(len(WORDS))[next(script)].expand_as(logits)
    )
    return host


@pytest.mark.parametrize(
    ("opening", "said", "answer", "reasoning", "reason"),
    [
        ("", "yes yes <end>", "yes yes", 0, "stop"),
        ("", "<think> hmm hmm </think> yes <end>", "yes", 4, "stop"),
        ("", "<think> yes yes", "", 3, "length"),
        ("<think>\n", "hmm </think> yes", "yes", 2, "length"),
        ("<think>\n", "yes yes", "", 2, "length"),
    ],
)
def test_reasoning_is_told_from_the_answer(tmp_path, opening, said, answer, reasoning, reason):
    host, tokens = host_saying(tmp_path, said, TEMPLATE + opening), len(said.split())
    turns = [{"role": "system", "content": "hmm"}, {"role": "user", "content": "yes ?"}]
    result = host.chat(turns, replace(TASK, max_tokens=tokens))
    native = result.backend_native
    assert (answer_text(result.text), native.reasoning_tokens) == (answer, reasoning)
    assert (native.finish_reason, native.prompt_tokens) == (reason, 5 + bool(opening))
    assert sum(native.gaps.counts) == tokens - 1
    if answer:
        assert (native.first_answer_s > native.ttft_s) == bool(reasoning)
    else:
        assert native.first_answer_s is None


def test_a_model_without_a_template_cannot_chat(tmp_path):
    assert not hasattr(host_saying(tmp_path, "", template=None), "chat")
