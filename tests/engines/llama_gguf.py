"""Write a SmolLM2 checkpoint as a GGUF file: python llama_gguf.py MODEL F16|Q8_0|Q4_0 OUT.gguf

llama.cpp's binary packages come without its converter, and both text adapters must run the same model.
"""

import json
import sys

import gguf
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer


def describe_network(writer, config):
    keys = gguf.Keys
    sizes = {
        keys.LLM.BLOCK_COUNT: config.num_hidden_layers,
        keys.LLM.CONTEXT_LENGTH: config.max_position_embeddings,
        keys.LLM.EMBEDDING_LENGTH: config.hidden_size,
        keys.LLM.FEED_FORWARD_LENGTH: config.intermediate_size,
        keys.Attention.HEAD_COUNT: config.num_attention_heads,
        keys.Attention.HEAD_COUNT_KV: config.num_key_value_heads,
        keys.Rope.DIMENSION_COUNT: config.head_dim,
    }
    for key, size in sizes.items():
        writer.add_uint32(key.format(arch=writer.arch), size)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)


def describe_tokenizer(writer, tokenizer):
    ids = range(len(tokenizer))
    control = tokenizer.added_tokens_decoder
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokenizer.convert_ids_to_tokens(list(ids)))
    writer.add_token_types([gguf.TokenType.CONTROL if i in control else gguf.TokenType.NORMAL for i in ids])
    writer.add_token_merges([f"{left} {right}" for left, right in merges])
    writer.add_bos_token_id(tokenizer.bos_token_id)
    writer.add_eos_token_id(tokenizer.eos_token_id)
    writer.add_add_bos_token(False)
    writer.add_chat_template(tokenizer.chat_template)


def paired_rows(weight, head_dim):
    """transformers rotates row i of a head with row i + head_dim / 2; llama.cpp rotates neighbours."""
    half = head_dim // 2
    order = [
        head + row + offset
        for head in range(0, len(weight), head_dim)
        for row in range(half)
        for offset in (0, half)
    ]
    return weight[order]


def convert(name, quantization, out):
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    writer = gguf.GGUFWriter(out, "llama")
    describe_network(writer, model.config)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantization}"])
    describe_tokenizer(writer, AutoTokenizer.from_pretrained(name))
    gguf_names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, model.config.num_hidden_layers)
    for key, parameter in model.named_parameters():
        layer, weight = key.removesuffix(".weight"), parameter.detach()
        if layer.endswith(("q_proj", "k_proj")):
            weight = paired_rows(weight, model.config.head_dim)
        kind = gguf.GGMLQuantizationType["F32" if "norm" in layer else quantization]
        writer.add_tensor(f"{gguf_names[layer]}.weight", gguf.quantize(weight.numpy(), kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
