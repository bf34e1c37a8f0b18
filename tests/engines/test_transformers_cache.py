"""The transformers text adapter on tiny random models, against the library's own uncached generation."""

import time

import pytest
import torch
import transformers
from msgspec.structs import replace
from tokenizers import Tokenizer, models, pre_tokenizers

from omnibench.adapters._table import make_host
from omnibench_producer import PastContext
from omnibench_spec import InputError, Task

TASK = Task(id="t", modality="textgen", language="en", mode="shared_prefix_cold_warm", max_tokens=6)
PREFIX = " ".join(f"w{number * 7 % 50}" for number in range(40))
SIZES = {"vocab_size": 64, "hidden_size": 32, "num_hidden_layers": 2, "initializer_range": 0.5}
TOKENS = {"bos_token_id": None, "eos_token_id": None, "pad_token_id": None}
HEADS = {"intermediate_size": 32, "num_attention_heads": 4, "num_key_value_heads": 2}
FAMILIES = {
    "llama": HEADS | {"max_position_embeddings": 256},
    "mistral": HEADS | {"sliding_window": 8},
    "lfm2": HEADS | {"layer_types": ["conv", "full_attention"]},
    "mamba": {},
}


def tiny_host(folder, family):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **SIZES, **TOKENS, **FAMILIES[family])
    network = transformers.AutoModelForCausalLM.from_config(config).eval()
    network.generation_config.update(do_sample=True, temperature=5.0, repetition_penalty=2.0)
    network.save_pretrained(folder)
    words = Tokenizer(models.WordLevel({f"w{number}": number for number in range(64)}, unk_token="w63"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=words).save_pretrained(folder)
    return make_host("transformers", "textgen", {"model": str(folder), "device": "cpu"}), network


def greedy(network, prompt):
    ids = [int(word[1:]) for word in prompt.split()]
    for _ in range(TASK.max_tokens):
        ids.append(int(network(torch.tensor([ids]), use_cache=False).logits[0, -1].argmax()))
    return " ".join(f"w{number}" for number in ids[-TASK.max_tokens :])


@pytest.mark.parametrize(("family", "reuses"), [("llama", 1), ("mistral", 1), ("lfm2", 0), ("mamba", 0)])
def test_reuse_is_real_counted_and_changes_no_output(tmp_path, family, reuses):
    host, network = tiny_host(tmp_path, family)
    fed = []
    embedding = host._loaded.network.get_input_embeddings()
    embedding.register_forward_pre_hook(lambda _, inputs: fed.append(inputs[0].shape[1]))
    for ending, shared in [(" w1 w2", 0), (" w3 w4 w5", 40), (" w3 w4 w5", 42), ("", 39)]:
        fed.clear()
        result = host.generate(PREFIX + ending, TASK)
        native = result.backend_native
        assert result.text == greedy(network, PREFIX + ending)
        assert (native.prompt_tokens, native.reused_tokens) == (40 + len(ending.split()), shared * reuses)
        assert fed == [native.prompt_tokens - native.reused_tokens] + [1] * (native.generated_tokens - 1)
    host.reset_cache()
    assert host.generate(PREFIX, TASK).backend_native.reused_tokens == 0
    assert host.generate(PREFIX, replace(TASK, mode="ordinary")).backend_native.reused_tokens == 0


def test_work_queued_on_a_device_lands_in_the_phase_that_queued_it(tmp_path, monkeypatch):
    host, _ = tiny_host(tmp_path, "llama")
    queued = []

    def synchronize(device):
        time.sleep(sum(queued))
        queued.clear()

    monkeypatch.setattr(torch.accelerator, "synchronize", synchronize)
    host._loaded = replace(host._loaded, backend=replace(host.backend, device="cuda"))
    embedding = host._loaded.network.get_input_embeddings()
    embedding.register_forward_pre_hook(lambda _, inputs: queued.append(0.01 * inputs[0].shape[1]))
    started = time.perf_counter()
    native = host.generate(PREFIX, TASK).backend_native
    assert native.ttft_s + native.decode_s <= time.perf_counter() - started
    assert native.ttft_s >= native.prefill_s >= 0.4
    assert native.decode_s >= 0.05


def test_one_token_has_no_decode_time_and_a_long_prompt_is_not_cut(tmp_path):
    host, _ = tiny_host(tmp_path, "llama")
    assert host.generate(PREFIX, replace(TASK, max_tokens=1)).backend_native.decode_s is None
    with pytest.raises(PastContext, match="context of 256"):
        host.generate("w1 " * 251, TASK)


def test_bad_set_up_is_one_message(tmp_path):
    for adapter, modality in [
        ("transformers", "textgen"),
        ("transformers", "asr"),
        ("faster-whisper", "asr"),
    ]:
        with pytest.raises(InputError, match="Cannot load the model"):
            make_host(adapter, modality, {"model": str(tmp_path)})
    with pytest.raises(InputError, match="cannot use the device 'abacus'"):
        make_host("transformers", "textgen", {"model": str(tmp_path), "device": "abacus"})
    tiny_host(tmp_path, "llama")
    with pytest.raises(InputError, match="Whisper or CTC"):
        make_host("transformers", "asr", {"model": str(tmp_path)})
    (tmp_path / "model.safetensors").write_bytes(b"torn")
    with pytest.raises(InputError, match="Cannot load the model"):
        make_host("transformers", "textgen", {"model": str(tmp_path)})
