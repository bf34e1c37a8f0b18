"""SRT and WebVTT. They differ so little, and are so often mixed up, that one parser reads both."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from omnibench_spec import InputError, Segment

from ..text import StrPath, shown
from .recording import Recording, in_order
from .speaker_labels import label_of, names_among

_TIME = r"(?:(\d{1,4}):)?(\d{1,3}):(\d{1,2})(?:[.,:](\d{1,9}))?"
_TIMING = re.compile(rf"{_TIME}\s*+(?:[-–—]{{1,3}} ?>|→)\s*+{_TIME}(?:\s.*)?")
_BROKEN_TIMING = re.compile(r"[-\d][\d:.,\s]*+-->|\d+:\d\d:\d\d[.,]\d{3}")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE)(?:\s|$)|(?:STYLE|REGION)$")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>")
# A ruby's reading repeats its base text. Other angle brackets, as in <unk> or a < b, are text.
_STYLING = re.compile(
    r"<rt\b[^<>]*+>[^<]*+|</?(?:[biusvc]|em|strong|font|span|lang|ruby|rt)(?:[.\s][^<>]*+)?>"
    r"|<\d[\d:.,]*+>|\{\\[^{}]*+\}|\{/?[biu]\}|[\u200e\u200f\u202a-\u202e]",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br ?/?>|\\[Nh]")
_CHANGE_OF_SPEAKER = re.compile(r"^(?:[-–—] |>>+ ?)")
_LINES_TO_TELL_BY = 10
_MOST_ROLLING_LINES = 4
# Rolling captions hold a finished line for an instant before the next one begins.
_INSTANT_S = 0.1
_PAUSE_S = 0.5


class _Cue(Struct, frozen=True, kw_only=True):
    """`lines` are its text as it is shown, without styling, each with its speaker."""

    start_s: float
    end_s: float
    lines: list[tuple[str, str | None]]
    underlined: bool


def are_subtitles(first_lines: Sequence[str]) -> bool:
    """Whether a file whose first lines with text are these is SRT or WebVTT."""
    lines = first_lines[:_LINES_TO_TELL_BY]
    return bool(lines) and (lines[0].startswith("WEBVTT") or any(map(_TIMING.fullmatch, lines)))


def parse_subtitles(path: StrPath, lines: list[str]) -> list[Recording]:
    """The one recording of a file. Words that rolling captions show again are taken once."""
    cues = [cue for cue in _cues(path, [line.strip() for line in lines]) if cue.lines]
    cues = _with_names_as_speakers(cues)
    repeats = [0, *(_repeated_words(before, cue) for before, cue in pairwise(cues))][: len(cues)]
    rolling = _are_rolling(cues, repeats)
    segments: list[Segment] = []
    for place, cue in enumerate(cues):
        if not (place and _only_moves_the_highlight(cues[place - 1], cue)):
            segments += _segments(cue, repeats[place] if rolling else 0)
    return [Recording(path=path, segments=in_order(segments))]


def _cues(path: StrPath, lines: list[str]) -> Iterator[_Cue]:
    timings = {}
    for at, line in enumerate(lines):
        if timing := _TIMING.fullmatch(line):
            timings[at] = timing.groups()
        elif _BROKEN_TIMING.match(line):
            raise InputError(
                f"{path}, line {at + 1}: {shown(line)} is not a cue's times. "
                "Write them on a line of their own, as in 00:01:02,500 --> 00:01:04,000."
            )
    above = list(filter(None, lines[: next(iter(timings), len(lines))]))
    is_vtt = bool(above) and above[0].startswith("WEBVTT")
    if above and not timings and not (is_vtt and not _cue_text(["", *lines], is_vtt=True)):
        raise InputError(f"{path}: there is text but no cue. Give each cue its times, or name the file .txt.")
    number = above[-1] if above and above[-1].isdecimal() else None
    for at, end in pairwise([*timings, len(lines)]):
        body = lines[at + 1 : end]
        if end < len(lines):
            number = _pop_name(body, number, is_vtt=is_vtt)
        yield _cue(timings[at], _cue_text(body, is_vtt=is_vtt))


def _pop_name(body: list[str], number: str | None, *, is_vtt: bool) -> str | None:
    """Take the next cue's name off the end of `body`. Returns the last number that named a cue."""
    adjacent = bool(body and body[-1])
    while body and not body[-1]:
        body.pop()
    if not body:
        return number
    last, apart = body[-1], len(body) > 1 and not body[-2]
    if last.isdecimal() and len(last) < 10:
        # A cue may say just "42", so a number that does not stand apart must be the next in the count.
        follows = number is not None and len(number) < 10 and int(last) == int(number) + 1
        if (apart and (adjacent or number is not None)) or (follows and (adjacent or len(body) > 1)):
            return body.pop()
    elif is_vtt and apart and adjacent:
        body.pop()
    return number


def _cue_text(body: list[str], *, is_vtt: bool) -> list[str]:
    """The lines that are shown. A WebVTT comment or style sheet runs from one blank line to the next."""
    text, hidden = [], False
    for before, line in pairwise(["-->", *body]):
        hidden = bool(line) and (hidden or (is_vtt and not before and bool(_NOT_A_CUE.match(line))))
        if line and not hidden:
            text.append(line)
    return text


def _cue(times: Sequence[str | None], written: list[str]) -> _Cue:
    from html import unescape

    lines, speaker = [], None
    for line in written:
        for place, piece in enumerate(_VOICE.split(line)):
            if place % 2:
                speaker = unescape(piece).strip() or None
                continue
            # Python cannot read a character's number if it has thousands of digits.
            plain = re.sub(
                r"&#?\w{1,32};", lambda m: unescape(m[0]), _STYLING.sub("", _BREAK.sub(" ", piece))
            )
            if text := _CHANGE_OF_SPEAKER.sub("", " ".join(plain.split())):
                lines.append((text, speaker))
    underlined = any("<u>" in line for line in written)
    return _Cue(start_s=_seconds(*times[:4]), end_s=_seconds(*times[4:]), lines=lines, underlined=underlined)


def _with_names_as_speakers(cues: list[_Cue]) -> list[_Cue]:
    """A name in the text is no word. It holds until the next name. A file that has voices needs no such names."""
    if any(voice for cue in cues for _, voice in cue.lines):
        return cues
    names = names_among([[text for text, _ in cue.lines] for cue in cues])
    if not names:
        return cues
    named, speaker = [], None
    for cue in cues:
        lines: list[tuple[str, str | None]] = []
        for text, _ in cue.lines:
            if (label := label_of(text)) and label in names:
                speaker = label
                lines.append((text[len(label) + 1 :].strip(), speaker))
            else:
                lines.append((text, speaker))
        named.append(replace(cue, lines=lines))
    return named


def _seconds(*parts: str | None) -> float:
    hours, minutes, seconds, fraction = (part or "0" for part in parts)
    return float(f"{3600 * int(hours) + 60 * int(minutes) + int(seconds)}.{fraction}")


def _words(lines: Sequence[tuple[str, str | None]]) -> list[str]:
    return [word for text, _ in lines for word in text.split()]


def _repeated_words(before: _Cue, cue: _Cue) -> int:
    """How many words at the start of `cue` are the last lines of the cue before it."""
    if len(cue.lines) == 1 and cue.start_s - before.end_s > _PAUSE_S:
        return 0
    words = _words(cue.lines)
    may_add_nothing = cue.end_s - cue.start_s < _INSTANT_S or len(cue.lines) < len(before.lines)
    for count in range(min(len(before.lines), _MOST_ROLLING_LINES), 0, -1):
        shown_before = _words(before.lines[-count:])
        if words[: len(shown_before)] == shown_before and (may_add_nothing or len(words) > len(shown_before)):
            return len(shown_before)
    return 0


def _are_rolling(cues: Sequence[_Cue], repeats: Sequence[int]) -> bool:
    """People repeat themselves too, so most cues must do it, and one cue of one line proves nothing."""
    repeating = [cue for cue, count in zip(cues, repeats, strict=True) if count]
    return 2 * len(repeating) >= len(cues) and (
        len(repeating) > 2 or any(cue.lines[1:] or cue.end_s - cue.start_s < _INSTANT_S for cue in repeating)
    )


def _only_moves_the_highlight(before: _Cue, cue: _Cue) -> bool:
    """Whisper can write a cue once for each of its words, with that word underlined."""
    underlined = before.underlined or cue.underlined
    return underlined and cue.lines == before.lines and cue.start_s - before.end_s < _INSTANT_S


def _segments(cue: _Cue, skipped: int) -> list[Segment]:
    """One for each speaker's turn in the cue, without the first `skipped` words."""
    turns: list[tuple[str | None, list[str]]] = []
    for text, speaker in cue.lines:
        words = text.split()
        if words[skipped:]:
            if not turns or turns[-1][0] != speaker:
                turns.append((speaker, []))
            turns[-1][1].extend(words[skipped:])
        skipped = max(skipped - len(words), 0)
    whole = Segment(text="", start_s=cue.start_s, end_s=cue.end_s)
    return [replace(whole, text=" ".join(words), speaker=speaker) for speaker, words in turns]
