"""Checkpoints that need more, or less, than the usual loading."""

import json

import pytest
import torch
from safetensors.torch import save_file
from transformers import Wav2Vec2Config, Wav2Vec2CTCTokenizer, Wav2Vec2FeatureExtractor, Wav2Vec2ForCTC

from omnibench.adapters import TransformersSpeech
from omnibench.adapters._table import make_host
from omnibench_producer import Audio
from omnibench_spec import InputError

AUDIO = Audio(pcm=bytes(32000), sample_rate=16000, duration_s=1.0, path=None)


def vocabulary(*letters):
    return {token: place for place, token in enumerate(["<pad>", "<s>", "</s>", "<unk>", "|", *letters])}


def always_says(network, label, labels):
    network.lm_head = torch.nn.Linear(network.config.hidden_size, labels)
    network.lm_head.bias.data[label] = 1000


def checkpoint(folder, vocab, target_lang=None, **config):
    """A tiny CTC model that always gives its sixth label."""
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "conv_dim": [8] * 7}
    network = Wav2Vec2ForCTC(Wav2Vec2Config(vocab_size=6, do_stable_layer_norm=True, **sizes, **config))
    always_says(network, 5, 6)
    (folder / "vocab.json").write_text(json.dumps(vocab))
    for part in (
        network,
        Wav2Vec2FeatureExtractor(),
        Wav2Vec2CTCTokenizer(folder / "vocab.json", target_lang=target_lang),
    ):
        part.save_pretrained(folder)
    return network


def test_mms_speaks_the_tasks_language(tmp_path):
    vocab = {"eng": vocabulary("e"), "fra": vocabulary("a", "ç")}
    network = checkpoint(tmp_path, vocab, "eng", adapter_attn_dim=4)
    for name, tokens in vocab.items():
        always_says(network, len(tokens) - 1, len(tokens))
        weights = {key: value.data for key, value in network._get_adapters().items()}
        save_file(weights, tmp_path / f"adapter.{name}.safetensors")
    host = TransformersSpeech(str(tmp_path))
    assert [host.transcribe(AUDIO, tag, None).text for tag in ("fr-FR", "en", "fr")] == ["ç", "e", "ç"]
    with pytest.raises(InputError, match="no single adapter"):
        make_host("transformers", "asr", {"model": str(tmp_path)}, language="zu")


def test_a_checkpoint_that_names_a_language_model_decodes_without_it(tmp_path, caplog):
    checkpoint(tmp_path, vocabulary("e"))
    for path in (tmp_path / "preprocessor_config.json", tmp_path / "tokenizer_config.json"):
        path.write_text(
            json.dumps(json.loads(path.read_text()) | {"processor_class": "Wav2Vec2ProcessorWithLM"})
        )
    assert TransformersSpeech(str(tmp_path)).transcribe(AUDIO, "en", None).text == "e"
    assert "language model is not used" in caplog.text


@pytest.mark.parametrize("language", ["zu-ZA", "yue-Hant-HK"])
@pytest.mark.parametrize("adapter", ["transformers", "faster-whisper"])
def test_whisper_refuses_a_language_that_it_lacks(whisper_tiny_ct2, adapter, language):
    model = {"model": "openai/whisper-tiny" if adapter == "transformers" else str(whisper_tiny_ct2)}
    with pytest.raises(InputError, match="language=auto"):
        make_host(adapter, "asr", model, language=language)
    assert make_host(adapter, "asr", model | {"language": "auto"}, language=language)
