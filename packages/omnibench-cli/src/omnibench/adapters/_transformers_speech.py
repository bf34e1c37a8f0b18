"""Speech to text in this process: Whisper, and CTC models such as wav2vec 2.0."""

import logging
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
import torch
from msgspec import Meta
from transformers import (
    AutoConfig,
    AutoFeatureExtractor,
    AutoModelForCTC,
    AutoModelForSpeechSeq2Seq,
    AutoTokenizer,
)

from omnibench_producer import Audio, BackendNative, Transcript
from omnibench_spec import SAMPLE_RATE, InputError, Task

from ._mms import LanguageAdapters
from ._torch_model import Dtype, Threads, load, loading
from ._waveform import waveform
from ._whisper_languages import whisper_language

_WINDOW_S = 30
_CTC_CONTEXT_S = 5
_CTC_LEAST_SAMPLES = SAMPLE_RATE // 10  # the convolutions need a few frames
# What a checkpoint's generation config holds besides settings.
_TABLES = ("alignment_heads", "lang_to_id", "task_to_id", "forced_decoder_ids", "transformers_version")


class TransformersSpeech:
    def __init__(
        self,
        model: str,
        *,
        revision: str | None = None,
        device: str | None = None,
        dtype: Dtype | None = None,
        threads: Threads | None = None,
        language: str | None = None,
        num_beams: Annotated[int, Meta(ge=1)] | None = None,
    ) -> None:
        with loading(model, "a Whisper or CTC model"):
            config = AutoConfig.from_pretrained(model, revision=revision)
            self._is_whisper = config.model_type == "whisper"
            has_adapters = getattr(config, "adapter_attn_dim", None) is not None
            if not self._is_whisper and (num_beams or (language and not has_adapters)):
                raise InputError(
                    f"num_beams is for Whisper, and language for Whisper and MMS, which {model!r} is not. Remove it."
                )
            auto_class = AutoModelForSpeechSeq2Seq if self._is_whisper else AutoModelForCTC
            self._loaded = load(auto_class, model, revision, device, dtype, threads)
            # Not the checkpoint's processor, which may want a language model that greedy decoding does not use.
            self._extractor = AutoFeatureExtractor.from_pretrained(model, revision=revision)
            self._tokenizer = AutoTokenizer.from_pretrained(model, revision=revision)
            saved, _ = self._extractor.get_feature_extractor_dict(model, revision=revision)
        if str(saved.get("processor_class")).endswith("WithLM"):
            logging.getLogger("omnibench").warning(
                "The checkpoint's language model is not used. Decoding is greedy, so WER may be above its model card's."
            )
        network = self._loaded.network
        self._adapters = LanguageAdapters(network, self._tokenizer, revision) if has_adapters else None
        self.model, self.backend, self._language = self._loaded.model, self._loaded.backend, language
        self.decode: dict[str, object] = {"attention": network.config._attn_implementation}
        if self._is_whisper:
            self._search = {
                "do_sample": False,
                "num_beams": num_beams or 1,
                "condition_on_prev_tokens": False,
            }
            own = network.generation_config.to_diff_dict()
            self.decode |= {k: v for k, v in own.items() if k not in _TABLES and not k.startswith("_")}
            self.decode |= {**self._search, "language": language, "return_timestamps": f"over {_WINDOW_S} s"}
        else:
            self.decode |= {"search": "greedy", "window_s": _WINDOW_S, "context_s": _CTC_CONTEXT_S}
        if self._adapters:
            self.decode["language"] = language or "of the task"

    def language_code(self, tag: str) -> str | None:
        """The model's own name for a language, or None if it takes none. An MMS model switches to it."""
        if self._adapters:
            return self._adapters.select(self._language or tag)
        config = self._loaded.network.generation_config if self._is_whisper else None
        if not getattr(config, "is_multilingual", False):
            return None
        tokens = getattr(config, "lang_to_id", None)
        return whisper_language(self._language or tag, tokens and {token.strip("<|>") for token in tokens})

    def transcribe(self, audio: Audio, language: str, task: Task) -> Transcript:
        if not audio.pcm:
            return Transcript(text="")
        code, started = self.language_code(language), self._loaded.now()
        with torch.inference_mode():
            samples = waveform(audio)
            text, features_s = self._whisper(samples, code) if self._is_whisper else self._ctc(samples)
        stages = {"features": features_s, "inference": self._loaded.now() - started - features_s}
        return Transcript(text, BackendNative(stages=stages))

    def _features(self, samples: Any, **options: object) -> tuple[Any, float]:
        """The network's inputs, on its device, and the seconds that they took."""
        network, started = self._loaded.network, self._loaded.now()
        inputs = self._extractor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt", **options).to(
            device=network.device, dtype=network.dtype
        )
        return inputs, self._loaded.now() - started

    def _whisper(self, samples: Any, language: str | None) -> tuple[str, float]:
        """Past one window, Whisper moves on by its own timestamps. By default the rest would be cut off."""
        network, is_long = self._loaded.network, len(samples) > _WINDOW_S * SAMPLE_RATE
        padding = "longest" if is_long else "max_length"
        inputs, features_s = self._features(
            samples, truncation=False, padding=padding, return_attention_mask=True
        )
        options: dict[str, object] = {**self._search, "return_timestamps": is_long}
        if getattr(network.generation_config, "is_multilingual", False):
            options |= {"task": "transcribe", "language": language}
        tokens = network.generate(**inputs, **options)
        text = self._tokenizer.decode(tokens[0], skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return text, features_s

    def _ctc(self, samples: Any) -> tuple[str, float]:
        """The windows' labels are joined before repeats are merged, so a word across a seam comes out once."""
        samples = np.pad(samples, (0, max(0, _CTC_LEAST_SAMPLES - len(samples))))
        labels, features_s = [], 0.0
        for start, keep_from, keep_to, end in _windows(len(samples)):
            inputs, seconds = self._features(samples[start:end])
            features_s += seconds
            frames = self._loaded.network(**inputs).logits[0].argmax(-1).tolist()
            first, last = (round((at - start) * len(frames) / (end - start)) for at in (keep_from, keep_to))
            labels += frames[first:last]
        tokenizer = self._tokenizer
        # Skipping special tokens while decoding would drop the blanks too early, and with them double letters.
        unwanted = set(tokenizer.all_special_ids) - {getattr(tokenizer, "word_delimiter_token_id", None)}
        labels = [tokenizer.pad_token_id if label in unwanted else label for label in labels]
        return tokenizer.decode(labels), features_s


def _windows(length: int) -> Iterator[tuple[int, int, int, int]]:
    """Sample offsets of each window's start, of the part to keep, and of its end. The kept parts tile the clip."""
    window, context = _WINDOW_S * SAMPLE_RATE, _CTC_CONTEXT_S * SAMPLE_RATE
    keep_from = 0
    while keep_from < length:
        start = max(0, keep_from - context)
        end = min(length, start + window)
        keep_to = length if end == length else end - context
        yield start, keep_from, keep_to, end
        keep_from = keep_to
