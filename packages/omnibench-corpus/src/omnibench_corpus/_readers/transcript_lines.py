"""Transcripts with one utterance a line: plain lines, Kaldi `text` and sclite `trn`."""

import re
from array import array
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from omnibench_spec import InputError

from .columns import Table
from .text import StrPath, shown
from .timed.nist import check_markup

_TRN_ID = re.compile(r"([^\s()]+)(?: -?\d+)?\)\s*")  # CMU Sphinx adds a score after the id
_UNLIKE_A_WORD = re.compile(r"[0-9_]|/.*/|\.(?:wav|flac|mp3)$")
_ID_CHARACTERS = re.compile(r"[\w.:/\\+@#=~-]+", re.ASCII)
_NUMBER = re.compile(r"[\d.,:/-]+(?:st|nd|rd|th|s)?")
_PLAINLY_AN_ID = re.compile(r"_|^utt|\d-\d+-\d{4}|\d{5}", re.IGNORECASE)
_LIBRISPEECH_ID = re.compile(r"\d+-\d{3,}-\d{4}")
_LINES_TO_TELL_BY = 2000


def parse_lines(path: StrPath, lines: list[str], layout: str) -> Table:
    """Return the column `text`, and `id` where the layout has ids. Uses up `lines`, to save memory."""
    if layout == "lines":
        numbers: Sequence[int] = range(1, len(lines) + 1)
        columns = {"text": list(map(str.strip, lines))}
    else:
        split = _SPLITTERS[layout]
        ids, texts, numbers = [], [], array("L")
        for at, line in enumerate(lines):
            if not line or line.isspace() or (layout == "trn" and line.startswith(";;")):
                continue
            try:
                name, text = split(line)
            except ValueError as error:
                raise InputError(f"{path}, line {at + 1}: {shown(line)} {error}") from None
            if layout == "trn" and ("{" in text or "}" in text):
                check_markup(f"{path}, line {at + 1}", text)
            ids.append(name)
            texts.append(text)
            numbers.append(at + 1)
            lines[at] = ""
        columns = {"id": ids, "text": texts}
    names = {key: key for key in columns}
    return Table(path=path, header=(), names=names, columns=columns, lines=numbers, nist=layout == "trn")


def tell_layout(path: StrPath, lines: list[str], other: list[str]) -> str:
    """Tell a file's layout, with the `other` file of the pair as evidence, or refuse to guess.

    An id scored as a word lowers the error rate without a sound, and so does a word dropped as an id.
    """
    sample = _sample(lines)
    endings = [found[1] for line in sample if (found := _trn_id(line))]
    # Annotations such as "(laughs)" end a line too, but hold no digit and repeat.
    if 2 * len(set(endings)) > len(sample):
        if any(map(_UNLIKE_A_WORD.search, endings)) and not _may_be_spoken_numbers(endings):
            return "trn"
        raise _ambiguous(path, f"{shown(endings[0])} in parentheses may be an id or a word", "trn")

    firsts = [line.split(None, 1)[0] for line in sample]
    if not firsts or all(len(line.split(None, 1)) == 1 for line in sample + _sample(other)):
        return "lines"
    tabbed = all(
        line.startswith(first + "\t") or line == first for line, first in zip(sample, firsts, strict=True)
    )
    if tabbed and any("\t" in line for line in sample):
        return "kaldi"
    odd = list(filter(_is_unlike_a_word, firsts))
    if len(odd) == len(firsts) and _are_ids(firsts):
        return "kaldi"
    if 2 * len(odd) >= len(firsts) or _words_could_be_ids(path, sample, other):
        raise _ambiguous(
            path, f"{shown((odd or firsts)[0])} at the start of a line may be an id or a word", "kaldi"
        )
    return "lines"


def _is_unlike_a_word(first: str) -> bool:
    # In a script without spaces the first word is a whole clause, which may well hold a digit.
    return bool(_UNLIKE_A_WORD.search(first) if first.isascii() else re.search(r"_|[0-9]$", first))


def _are_ids(firsts: list[str]) -> bool:
    """Whether first words that all hold a digit or the like leave no doubt."""
    if not all(map(_ID_CHARACTERS.fullmatch, firsts)) or 2 * len(set(firsts)) <= len(firsts):
        return False
    if len(firsts) == 1:
        return bool(_PLAINLY_AN_ID.search(firsts[0]))
    if _may_be_spoken_numbers(firsts):
        return False
    # "Q3" and "B52" open sentences, but a few sentences hardly ever share a pattern as ids do.
    return len(firsts) >= 10 or _begin_alike(firsts, 1) or all(map(_PLAINLY_AN_ID.search, firsts))


def _may_be_spoken_numbers(words: list[str]) -> bool:
    """Whether these are bare numbers, other than a count padded with zeros or LibriSpeech's ids."""
    if not all(map(_NUMBER.fullmatch, words)) or all(map(_LIBRISPEECH_ID.fullmatch, words)):
        return False
    padded = len(set(map(len, words))) == 1 and all(map(str.isdigit, words)) and min(words)[0] == "0"
    return not (padded and float(max(words)) < 2 * len(words) + 10)


def _words_could_be_ids(path: StrPath, sample: list[str], other: list[str]) -> bool:
    """Whether first words made of letters alone behave as ids do, and as sentences seldom would."""
    firsts = [line.split(None, 1)[0] for line in sample]
    if len(set(firsts)) < len(firsts) or len(firsts) < 2 or not all(map(str.isascii, firsts)):
        return False
    if len(firsts) >= 100:
        return True
    others = [line.split(None, 1)[0] for line in _sample(other)]
    if not set(firsts) <= set(others) and not set(others) <= set(firsts):
        return False
    return (
        (firsts != others and set(firsts) == set(others))
        or Path(path).name == "text"
        or len(firsts) >= 30
        or (len(firsts) >= 5 and firsts == sorted(firsts))
        or _begin_alike(firsts, 3)
        or all(len(first) == 1 for first in firsts)
        or _stand_apart(firsts, [line.split()[1:] for line in sample])
    )


def _stand_apart(firsts: list[str], texts: list[list[str]]) -> bool:
    """Whether first words are written unlike the texts after them, or never come up in those.

    Most sentences open with a common word, which a few hundred more words are sure to repeat.
    """
    if all(re.search(r"\w[-.:]\w|[a-z][A-Z]", first) for first in firsts):
        return True
    seconds = [words[0] for words in texts if words]
    if seconds and all(map(str.islower, firsts)) and all(word[0].isupper() for word in seconds):
        return True
    words = re.findall(r"\w+", " ".join(map(" ".join, texts)).casefold())
    opening = re.findall(r"\w+", " ".join(firsts).casefold())
    return len(firsts) >= 5 and len(firsts) * len(words) >= 1000 and set(words).isdisjoint(opening)


def _begin_alike(words: list[str], letters: int) -> bool:
    return len({word[:letters] for word in words}) == 1


def _sample(lines: list[str]) -> list[str]:
    return list(islice((line for line in lines if line.strip() and line[:2] != ";;"), _LINES_TO_TELL_BY))


def _ambiguous(path: StrPath, why: str, layout: str) -> InputError:
    return InputError(
        f"{path}: cannot tell whether the lines have ids: {why}. "
        f"Give --layout {layout} if they do, or --layout lines if each line is all text."
    )


def _split_kaldi(line: str) -> tuple[str, str]:
    name, *text = line.split(None, 1)
    return name, text[0].rstrip() if text else ""


def _split_trn(line: str) -> tuple[str, str]:
    found = _trn_id(line)
    if not found:
        raise ValueError("does not end with an id in parentheses. Add it, or give another --layout.")
    return found[1], line[: found.start() - 1].strip()


def _trn_id(line: str) -> re.Match[str] | None:
    start = line.rfind("(") + 1
    return _TRN_ID.fullmatch(line, start) if start else None


_SPLITTERS: dict[str, Callable[[str], tuple[str, str]]] = {"kaldi": _split_kaldi, "trn": _split_trn}
