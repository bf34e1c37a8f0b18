"""Setting each recording of the references beside the same recording of the hypotheses."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from msgspec.structs import replace

from omnibench_spec import InputError, Segment, first_reading, has_markup

from ..ids import check_unique, refuse_strays
from ..text import StrPath
from ..unused import Unused
from .recording import Recording, in_order, joined, only_speaker

# The id of a recording that has no name. A file's name would make equal references differ.
_ONLY_ID = "1"


def recording_ids(recordings: Sequence[Recording]) -> list[str]:
    """The names, followed by the channel where a recording has several."""
    channels = Counter(each.name for each in recordings)
    return [
        f"{each.name}-{each.channel}" if channels[each.name] > 1 else each.name or _ONLY_ID
        for each in recordings
    ]


def reference_columns(path: StrPath, refs: Sequence[Recording]) -> dict[str, list[Any]]:
    """The columns of pairs that the references alone decide."""
    if not any(each.segments or each.ignored for each in refs):
        raise InputError(f"{path}: the file holds no transcript. Give one with the references.")
    ids, texts = recording_ids(refs), [joined(each.path, each.segments) for each in refs]
    check_unique(path, ids)
    return {
        "id": ids,
        "ref": texts,
        "markup": ["nist" if r.nist and has_markup(t) else None for r, t in zip(refs, texts, strict=True)],
        "speaker": [only_speaker(each.segments) for each in refs],
        "ref_segments": [each.segments for each in refs],
    }


def hypothesis_columns(
    paths: tuple[StrPath, StrPath], refs: Sequence[Recording], hyps: Sequence[Recording], unused: Unused
) -> dict[str, list[Any]]:
    """The outputs for `refs`, in their order, without the words that lie in an ignored span."""
    partners = _partners(paths, refs, hyps, unused)
    for name, ref, segments in zip(recording_ids(refs), refs, partners, strict=True):
        if ref.ignored and any(each.text and None in (each.start_s, each.end_s) for each in segments):
            raise InputError(
                f"{ref.path} marks parts of {name[:80]!r} IGNORE_TIME_SEGMENT_IN_SCORING, and {paths[1]} has no "
                "times to tell which words were said there. Give hypotheses with times, such as CTM or SRT, or run "
                "the model with `omnibench bench --from`, which cuts those parts out of the audio. If the model "
                "never heard them, delete those lines."
            )
    kept = [_outside(_unscored(ref), segments) for ref, segments in zip(refs, partners, strict=True)]
    return {"hyp": [joined(paths[1], segments) for segments in kept], "hyp_segments": kept}


def _partners(
    paths: tuple[StrPath, StrPath], refs: Sequence[Recording], hyps: Sequence[Recording], unused: Unused
) -> list[list[Segment]]:
    names = {each.name for each in refs}
    if len(names) == 1 and len({each.name for each in hyps}) == 1 and None in (refs[0].name, hyps[0].name):
        hyps = [replace(each, name=refs[0].name) for each in hyps]
    ids = recording_ids(refs)
    by_channel = {(each.name, each.channel): name for each, name in zip(refs, ids, strict=True)}
    channels = Counter(each.name for each in hyps)
    without_channel = {each.name for each in refs if each.channel is None}
    spellings = {name.casefold(): name for name in names if name}
    found: dict[str, list[Segment]] = defaultdict(list)
    for hyp in hyps:
        name = hyp.name if hyp.name in names else spellings.get((hyp.name or "").casefold(), hyp.name)
        whole = channels[hyp.name] == 1 or name in without_channel
        own_id = (name or _ONLY_ID) if whole else f"{name}-{hyp.channel}"
        found[by_channel.get((name, hyp.channel), own_id)] += _plain(hyp, unused)
    if all(each.omits_silence for each in hyps) and found.keys() <= set(ids):
        if silent := [name for name in ids if name not in found]:
            unused.add_remark(
                "These recordings have no words in the hypotheses, and count as deleted", silent
            )
    else:
        refuse_strays(paths, ids, list(found), "Give both sides the same recordings and channels.")
    return [in_order(found[name]) for name in ids]


def _plain(hyp: Recording, unused: Unused) -> Iterator[Segment]:
    """An output is one text, so it gets no credit for offering several."""
    for segment in hyp.segments:
        yield replace(segment, text=plain_output(segment.text, unused)) if hyp.nist else segment


def plain_output(text: str, unused: Unused) -> str:
    """A hypothesis without NIST's markup."""
    if not has_markup(text):
        return text
    if "/" in text:
        unused.other["all but the first way of each choice in the hypotheses"] = None
    return first_reading(text)


def _unscored(ref: Recording) -> list[tuple[float, float]]:
    """The ignored spans, in order. As in sclite, a gap goes with the segment after it, or else with the last."""
    if not ref.ignored:
        return []
    ends = [-math.inf, *sorted(segment.end_s or 0 for segment in ref.segments)]
    return sorted(
        (min(start, ends[bisect_left(ends, end) - 1]), math.inf if end > ends[-1] else end)
        for start, end in ref.ignored
    )


def _outside(spans: Sequence[tuple[float, float]], segments: list[Segment]) -> list[Segment]:
    """A word is dropped if its middle lies in a span. The words of a cue share its time equally."""
    if not spans:
        return segments
    starts, latest_ends = [start for start, _ in spans], list(accumulate((end for _, end in spans), max))

    def is_scored(time_s: float) -> bool:
        begun = bisect_right(starts, time_s)
        return not begun or latest_ends[begun - 1] <= time_s

    kept = []
    for segment in segments:
        if segment.start_s is not None and segment.end_s is not None and (words := segment.text.split()):
            step = (segment.end_s - segment.start_s) / len(words)
            if scored := [
                word for at, word in enumerate(words) if is_scored(segment.start_s + (at + 0.5) * step)
            ]:
                kept.append(replace(segment, text=" ".join(scored)))
    return kept
