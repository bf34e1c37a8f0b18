"""Times the whole `omnibench wer` process in German, Chinese and Arabic, beside English.

    python benchmarks/languages.py [UTTERANCES]

The text is made from the model-written sentences in `sentences/`, which say the same in each language. Their gaps are
filled with CLDR's names of countries, languages and cities, and with random numbers. An utterance has two sentences.
A reference spells out half of its numbers, and an output a tenth. One output word in ten is wrong. Half of the
Chinese outputs are in traditional characters, and half of the Arabic references have vowel marks.
"""

import json
import random
import re
import sys
import tempfile
from functools import cache
from pathlib import Path

from babel import Locale
from measuring import OMNIBENCH, measure, one_core
from opencc import OpenCC
from unicode_rbnf import FormatPurpose, RbnfEngine

LANGUAGES = {"en": "English", "de": "German", "zh": "Chinese", "ar": "Arabic"}
NUMBERS = {"small": (2, 31), "number": (2, 1000), "large": (1000, 100_000), "year": (1900, 2030)}


class Writer:
    """Makes the pairs of one language."""

    def __init__(self, language: str) -> None:
        locale, self.language, self.random = Locale(language), language, random.Random(0)
        self.sentences = (
            Path(__file__).with_name("sentences").joinpath(f"{language}.txt").read_text("utf-8").splitlines()
        )
        self.names = {
            "country": list(locale.territories.values()),
            "language": list(locale.languages.values()),
            "city": [
                zone.get("city") or key.split("/")[-1] for key, zone in sorted(locale.time_zones.items())
            ],
            "month": list(locale.months["format"]["wide"].values()),
        }
        self.vocabulary = self.split(
            re.sub(r"{\w+}", "", " ".join([*self.sentences, *self.names["language"]]))
        )
        self.say = cache(RbnfEngine.for_language(language).format_number)
        self.traditional = OpenCC("s2tw").convert

    def pair(self) -> tuple[str, str]:
        parts = re.split(r"{(\w+)}", self.join(self.random.sample(self.sentences, 2)))
        sides = zip(
            *(self.fill(part) if at % 2 else (part, part) for at, part in enumerate(parts)), strict=True
        )
        ref, hyp = map("".join, sides)
        hyp = self.join([each for word in self.split(hyp) for each in self.heard(word)])
        if self.language == "zh" and self.random.random() < 0.5:
            hyp = self.traditional(hyp)
        if self.language == "ar" and self.random.random() < 0.5:
            ref = " ".join(map(with_vowels, ref.split()))
        return ref, hyp

    def fill(self, gap: str) -> tuple[str, ...]:
        if gap in self.names:
            return (self.random.choice(self.names[gap]),) * 2
        number = self.random.randrange(*NUMBERS[gap])
        said = self.say(number, FormatPurpose.YEAR if gap == "year" else FormatPurpose.CARDINAL).text
        return tuple(said if self.random.random() < share else str(number) for share in (0.5, 0.1))

    def heard(self, word: str) -> list[str]:
        if self.random.random() >= 0.1:
            return [word]
        other = self.random.choice(self.vocabulary)
        return self.random.choice([[other], [other], [], [word, other]])

    def split(self, text: str) -> list[str]:
        return re.findall(r"[0-9]+|\S", text) if self.language == "zh" else text.split()

    def join(self, words: list[str]) -> str:
        return ("" if self.language == "zh" else " ").join(words)


@cache
def with_vowels(word: str) -> str:
    """A mark after each Arabic letter. They are not the right ones, but cost as much to drop."""
    marks = random.Random(word)
    return re.sub("[ب-ي]", lambda letter: letter[0] + marks.choice("\u064e\u064f\u0650\u0652"), word)


def write(path: Path, language: str, count: int) -> Path:
    writer = Writer(language)
    rows = (dict(zip(("ref", "hyp"), writer.pair(), strict=True)) for _ in range(count))
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    return path


def main(scratch: Path, count: int) -> None:
    commands = [
        [*OMNIBENCH, "wer", write(scratch / f"{language}.jsonl", language, count), "--language", language]
        for language in LANGUAGES
    ]
    rounds = [  # in turns, since a machine's speed drifts
        [(measure(command)[0], one_core()(measure)(command)[0]) for command in commands] for _ in range(3)
    ]
    best = [[min(times) for times in zip(*tries, strict=True)] for tries in zip(*rounds, strict=True)]
    print(f"| {count:,} utterances | Time | Against English | Held to one core | Against English |")
    print("|---" * 5 + "|")
    for name, times in zip(LANGUAGES.values(), best, strict=True):
        cells = (
            f"{ours:.2f} s | {ours / english:.2f}x" for ours, english in zip(times, best[0], strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 100_000)
