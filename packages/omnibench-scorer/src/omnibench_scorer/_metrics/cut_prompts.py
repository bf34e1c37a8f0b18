"""Finding the prompts that a server cut without a word, from the token counts that it reports.

No tokenizer is at hand, so each rule must hold for every one in use. They miss a slight cut sooner than accuse an
honest server.
"""

import itertools
import re
from collections.abc import Mapping, Sequence

from omnibench_spec import Result, ScoredSample

from .._normalizers import is_unspaced

CODE = "prompt_truncated"
_WORD_START = re.compile(r"(?<!\S)\w")
_LEAST_LIMIT = 32
"""No context is shorter than this many tokens."""


def cut_prompt_ids(samples: Sequence[ScoredSample], prompts: Mapping[str, str]) -> set[str]:
    """The samples with too few tokens for their prompts, those that stopped at the same count, and their like."""
    counts = {name: count for name, count in _counts(samples).items() if name in prompts}
    short = {name for name, count in counts.items() if _has_more_tokens(prompts[name], count)}
    top = max(counts.values(), default=0)
    # Where the server cuts to a limit, none has more. Any other count may be an honest sample's too.
    at_top = [name for name, count in counts.items() if count == top]
    if short.intersection(at_top) or (top >= _LEAST_LIMIT and _differ_only_in_length(at_top, prompts)):
        short.update(at_top)
    if len({counts[name] for name in short}) > 1:  # it cuts by characters, blocks or messages
        short |= _cut_to_uneven_counts(counts, prompts, short)
    return short


def _cut_to_uneven_counts(counts: Mapping[str, int], prompts: Mapping[str, str], known: set[str]) -> set[str]:
    """Where a server is `known` to cut, weaker signs will do: a count near the top, or a thin one in the upper half."""
    top = max(counts.values())
    at_limit = {name for name, count in counts.items() if count >= 0.95 * top}
    pieces = {name: _pieces(prompts[name]) for name in counts}
    whole = sorted((n for n in counts if n not in known and counts[n] < 0.45 * top), key=counts.__getitem__)
    # The tokens of a chat template weigh least in the longer prompts.
    densities = [(counts[name] - _LEAST_LIMIT) / (pieces[name] + 1) for name in whole[len(whole) // 2 :]]
    least = 0.85 * min(densities, default=0)
    thin = {name for name, count in counts.items() if 0.45 * top <= count < least * pieces[name]}
    return thin | at_limit if known & at_limit else thin


def cut_in(result: Result, other: Result) -> set[str]:
    """The cut prompts that `result` shows by itself, or beside a run of the same samples with the same tokenizer."""
    known = recorded_cuts(result)
    ours, theirs = _counts(result.samples), _counts(other.samples)
    pairs = {name: (count, theirs[name]) for name, count in ours.items() if name in theirs}
    if not pairs:
        return known
    same_model = result.identity.model.id == other.identity.model.id
    known |= _stopped_at_a_limit(pairs, same_model)
    # One tokenizer under two chat templates gives counts that differ by a constant.
    shortest = min(pairs.values(), key=sum)
    constant = shortest[1] - shortest[0]
    agreeing = {count for count, theirs in pairs.values() if theirs - count == constant}
    if known or (same_model and len(agreeing) > 1):
        known |= {
            name for name, (count, theirs) in pairs.items() if count + constant < 0.9 * theirs - _LEAST_LIMIT
        }
    return known


def _stopped_at_a_limit(pairs: Mapping[str, tuple[int, int]], same_model: bool) -> set[str]:
    """Those with our highest count, if theirs go on rising where all lower ones differ by one constant."""
    top = max(count for count, _ in pairs.values())
    at_top = {name: theirs - count for name, (count, theirs) in pairs.items() if count == top}
    constants = {theirs - count for count, theirs in pairs.values() if count < top}
    if len(constants) > 1 or len(at_top) < (1 if same_model else 2):
        return set()
    allowed = min(constants or at_top.values()) + top * (0.02 if same_model else 0.25)
    return set(at_top) if max(at_top.values()) > max(allowed, _LEAST_LIMIT) else set()


def recorded_cuts(result: Result) -> set[str]:
    """A result does not hold its prompts, so this is the only record of them."""
    return {name for finding in result.findings if finding.code == CODE for name in finding.sample_ids}


def _counts(samples: Sequence[ScoredSample]) -> dict[str, int]:
    """Some servers say 0 when they do not count."""
    return {s.id: n for s in samples if s.backend_native and (n := s.backend_native.prompt_tokens)}


def _has_more_tokens(prompt: str, count: int) -> bool:
    """Tokenizers split at spaces. Where a script has none, a token is under four characters, unless they repeat."""
    count = max(count, _LEAST_LIMIT)
    if count >= len(prompt) / 2 or (prompt.isascii() and count >= len(prompt.split())):
        return False
    unspaced = list(filter(is_unspaced, prompt))
    pairs = len(set(itertools.pairwise(unspaced)))
    return count < max(0.9 * len(_WORD_START.findall(prompt)), pairs / 4, len(unspaced) / 16)


def _differ_only_in_length(names: Sequence[str], prompts: Mapping[str, str]) -> bool:
    """Whether the longest is half as long again as the shortest, in text of one kind, such as English or code."""
    texts = sorted((" ".join(prompts[name].split()) for name in names), key=len)
    shortest, longest = texts[0], texts[-1]
    growths = [(size(longest) + 1) / (size(shortest) + 1) for size in (len, _bytes, _pieces)]
    return min(growths) >= 1.5 and max(growths) <= 1.15 * min(growths)


def _bytes(text: str) -> int:
    return len(text.encode())


def _pieces(text: str) -> int:
    """English words, and every other character by itself."""
    return len(re.findall(r"[A-Za-z]+|\S", text))
