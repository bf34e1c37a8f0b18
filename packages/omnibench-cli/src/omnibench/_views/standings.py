"""Results side by side: the figures to compare, and what tells them apart."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Literal

import msgspec

from omnibench_spec import Identity, Result

from .figures import backend_name, counted, machine_name, number, percent, seconds
from .load import load_name
from .speed import has_reasoning, rests_on
from .streaming import stream_mode


class Figure(msgspec.Struct, frozen=True):
    """A column. `key` names it in CSV and JSON, and `path` is its place in a result."""

    key: str
    title: str
    path: str
    words: Callable[[float | None], str]
    best: Literal["low", "high"]
    measured_as: str = ""

    def value(self, result: Result | None) -> float | None:
        found: Any = result
        for name in self.path.split("."):
            found = None if found is None else getattr(found, name)
        value: float | None = found
        return value

    def text(self, result: Result) -> str:
        return self.words(self.value(result))

    def basis(self, result: Result) -> str:
        """The samples that it rests on, where that is not all of them."""
        return rests_on(result, self.measured_as)

    def cost(self, result: Result) -> float:
        """For ordering: less is better, and unmeasured is last."""
        value = self.value(result)
        return float("inf") if value is None else value if self.best == "low" else -value


def _times(value: float | None) -> str:
    return number(value, "x")


WER = Figure("wer", "WER", "accuracy.wer.rate", percent, "low")
DISTANCE = Figure("distance", "Distance", "consensus.distance", percent, "low")
ANSWERS = Figure("answers", "Answers", "answers.accuracy", percent, "high")
RTFX = Figure("rtfx", "RTFx", "speed.rtfx", _times, "high", "rtfx")
DECODE = Figure("tok_per_s", "Decode tok/s", "speed.tok_per_s", number, "high", "decode")
LATENCY = Figure("latency_p50_s", "Latency p50", "speed.latency_s.p50", seconds, "low")
TTFT = Figure("ttft_p50_s", "TTFT p50", "speed.ttft_s.p50", seconds, "low", "ttft")
FIRST_ANSWER = Figure(
    "first_answer_p50_s", "Answer at p50", "speed.first_answer_s.p50", seconds, "low", "first_answer"
)
TOKEN_TIMES = (
    FIRST_ANSWER,
    Figure("tpot_p50_s", "TPOT p50", "speed.tpot_s.p50", seconds, "low", "decode"),
    Figure("gap_max_s", "Longest gap", "speed.gap_s.max", seconds, "low", "gap"),
)
WARM_TTFT = Figure("warm_ttft_s", "Warm TTFT", "cache.warm_ttft_s", seconds, "low")
MEMORY = Figure("peak_memory_mb", "Memory", "resources.peak_memory_mb", lambda mb: number(mb, " MiB"), "low")
CPU = Figure("cpu_s", "CPU time", "resources.cpu_s", seconds, "low")
FINAL = Figure("final_p50_s", "Final p50", "streaming.final_s.p50", seconds, "low")
FIRST_TEXT = Figure("first_text_p50_s", "First text p50", "streaming.first_text_s.p50", seconds, "low")
REVISIONS = Figure("revision_rate", "Revisions", "streaming.revision_rate", lambda r: percent(r, 0), "low")
STREAMING = (
    FINAL,
    FIRST_TEXT,
    REVISIONS,
    Figure("lag_p50_s", "Lag p50", "streaming.lag_s.p50", seconds, "low"),
)
BEYOND_WORDS = (
    Figure("punctuation", "Punctuation errors", "accuracy.punctuation.rate", percent, "low"),
    Figure("casing", "Casing errors", "accuracy.casing.rate", percent, "low"),
    Figure("speaker_attributed", "cpWER", "accuracy.speaker_attributed.rate", percent, "low"),
)

FIGURES = (
    WER,
    Figure("cer", "CER", "accuracy.cer.rate", percent, "low"),
    Figure("term_accuracy", "Terms", "accuracy.terms.accuracy", percent, "high"),
    *BEYOND_WORDS,
    DISTANCE,
    Figure("agreement", "Agreement", "consensus.agreement", percent, "high"),
    ANSWERS,
    RTFX,
    *STREAMING,
    DECODE,
    Figure("prefill_tok_per_s", "Prefill tok/s", "speed.prefill_tok_per_s", number, "high", "prefill"),
    TTFT,
    Figure("cold_ttft_s", "Cold TTFT", "cache.cold_ttft_s", seconds, "low"),
    WARM_TTFT,
    Figure("ttft_speedup", "Speed-up", "cache.ttft_speedup", _times, "high"),
    *TOKEN_TIMES,
    LATENCY,
    Figure("requests_per_s", "Requests/s", "load.requests_per_s", number, "high"),
    Figure("total_tok_per_s", "Total tok/s", "load.tok_per_s", number, "high"),
    Figure("audio_s_per_s", "Audio s/s", "load.audio_s_per_s", number, "high"),
    Figure("goodput_per_s", "Goodput/s", "load.goodput_per_s", number, "high"),
    MEMORY,
    CPU,
)

DISTANCE_NOTE = "Distance and agreement are measured from the model in use, which may itself be wrong."


def measured(results: Sequence[Result]) -> list[Figure]:
    """The figures that any of `results` has."""
    return [
        figure
        for figure in FIGURES
        if any(figure.value(r) is not None and not _is_superseded(figure, r) for r in results)
    ]


def first_shared(
    results: Sequence[Result], figures: Sequence[Figure] = (WER, DISTANCE, ANSWERS)
) -> Figure | None:
    """The first of the figures, by default those of quality, that every result has."""
    return next((f for f in figures if results and all(f.value(r) is not None for r in results)), None)


def _is_superseded(figure: Figure, result: Result) -> bool:
    """One TTFT over cold and warm samples would describe neither, and a stream's latency is its `final_s`."""
    if figure is FIRST_ANSWER:
        return not (result.speed and has_reasoning(result.speed))
    return bool((figure is TTFT and result.cache) or (figure is LATENCY and result.streaming))


def interval_of(figure: Figure, result: Result) -> Sequence[float] | None:
    if figure is WER and result.accuracy:
        return result.accuracy.wer.ci95
    return result.answers.ci95 if figure is ANSWERS and result.answers else None


def group_title(result: Result) -> str:
    identity = result.identity
    return identity.task.id + (f" on {name}" if (name := hardware_name(identity)) else "")


def hardware_name(identity: Identity) -> str | None:
    return machine_name(identity.hardware) if identity.hardware else None


def group_details(result: Result) -> str:
    dataset, scoring = result.identity.dataset, result.scoring
    parts = (
        counted(dataset.samples, "sample"),
        dataset.audio_s is not None and f"{seconds(dataset.audio_s)} of audio",
        f"dataset {dataset.content_sha256[:8]}",
        f"references {scoring.references_sha256[:8]}",
        scoring.normalizer and f"normalizer {scoring.normalizer} ({scoring.language})",
        result.run_profile
        and result.run_profile.load
        and f"under a load of {load_name(result.run_profile.load)}",
    )
    return ", ".join(part for part in parts if part)


def is_personal(result: Result) -> bool:
    """Whether the words are a person's own dictation."""
    return result.consensus is not None or result.identity.task.id.startswith("asr.takes.")


def setting_text(value: object, *, words: bool = True) -> str:
    """Without `words`, text is left out, since a setting may be a prompt or a list of names."""
    text = msgspec.json.encode(value).decode()
    return text if words or '"' not in text else "(text left out)"


def setup_names(group: Sequence[Result], *, words: bool) -> list[str]:
    """Each one's backend, with the settings that vary among the runs of its model on that backend."""
    first: dict[object, dict[str, Any]] = {}
    varying: defaultdict[object, set[str]] = defaultdict(set)
    engines = [msgspec.json.encode((result.identity.model.id, result.identity.backend)) for result in group]
    for engine, ours in zip(engines, map(_settings, group), strict=True):
        theirs = first.setdefault(engine, ours)
        varying[engine].update(key for key in ours | theirs if ours.get(key) != theirs.get(key))
    return [
        _setup_name(result, varying[engine], words) for engine, result in zip(engines, group, strict=True)
    ]


def _setup_name(result: Result, keys: set[str], words: bool) -> str:
    parts = [backend_name(result.identity.backend)] if result.identity.backend else []
    parts += [
        f"{k}={setting_text(value, words=words)}" for k, value in _settings(result).items() if k in keys
    ]
    if result.run_profile and result.run_profile.all_cold:
        parts.append("all cold")
    if mode := stream_mode(result):
        parts.append(mode)
    return ", ".join(parts)


def _settings(result: Result) -> dict[str, Any]:
    revision = result.identity.model.revision
    return result.identity.run_profile.decode | ({"revision": revision} if revision else {})
