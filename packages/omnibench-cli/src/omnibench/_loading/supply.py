"""The samples of each level: generated prompts, or a part of a dataset."""

import math
import secrets
import shutil
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from omnibench_scorer import LevelRun, reference_set
from omnibench_spec import (
    LOAD_TASK,
    MANIFEST_FILE,
    REFERENCES_FILE,
    AudioInput,
    Manifest,
    dataset_id,
    encode_line,
    read_references,
    write_document,
)

from .._inputs import WordLists
from .._prepare import prepare
from .._target import Dataset


class Part(NamedTuple):
    """`unseen` says that no server can have had these prompts."""

    dataset: Dataset
    seed: int | None = None
    unseen: bool = False


class Generated(Struct, frozen=True, kw_only=True):
    """Without a `seed`, new prompts are drawn, which no earlier run can have left in a cache."""

    prompt_words: int | None
    max_tokens: int | None
    seed: int | None
    modality = "textgen"
    size = math.inf

    def take(self, count: int, out: Path, *, like: LevelRun | None, sent: int) -> Part:
        """With the samples of `like`, or else with others than the `sent` that earlier levels had."""
        drawn = like is None and self.seed is None
        seed = like.seed if like else secrets.randbelow(10**12) if self.seed is None else self.seed + sent
        manifest = prepare(
            LOAD_TASK,
            out=out,
            limit=count,
            prompt_words=self.prompt_words,
            max_tokens=self.max_tokens,
            seed=seed,
        )
        no_lists = WordLists(terms=(), equivalents=())
        return Part(Dataset(folder=out, manifest=manifest, word_lists=no_lists), seed, unseen=drawn)

    def holds(self, level: Manifest, seed: int | None, out: Path) -> bool:
        """Whether an earlier level's samples could have come from here."""
        again = replace(self, seed=seed).take(1, out, like=None, sent=0).dataset.manifest
        return (again.task, again.samples) == (level.task, level.samples[:1])


class Prepared:
    """Deals a dataset's samples in a fixed shuffle, so that a level is not all of one speaker or one topic."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._references = dataset, read_references(dataset.folder)
        self._shuffled = sorted(dataset.manifest.samples, key=lambda sample: sample.sha256)
        self.modality, self.size = dataset.manifest.task.modality, len(self._shuffled)

    def take(self, count: int, out: Path, *, like: LevelRun | None, sent: int) -> Part:
        """As `Generated.take`. No sample is in a level twice, so it may get fewer than `count`."""
        liked = {sample.id for sample in like.result.samples} if like else set()
        start = 0 if like else sent % self.size
        dealt = sorted(self._shuffled[start:] + self._shuffled[:start], key=lambda s: s.id not in liked)
        samples = sorted(dealt[:count], key=lambda sample: sample.id)
        manifest = replace(self._dataset.manifest, samples=samples, dataset=dataset_id(samples))
        write_document(out / MANIFEST_FILE, manifest)
        ids = {sample.id for sample in samples}
        lines = (encode_line(reference) for reference in self._references.items if reference.id in ids)
        (out / REFERENCES_FILE).write_bytes(b"".join(lines))
        for path in {sample.path for sample in samples if isinstance(sample, AudioInput)}:
            (out / path).parent.mkdir(exist_ok=True)
            shutil.copyfile(self._dataset.folder / path, out / path)
        known = reference_set(self._references, **self._dataset.word_lists)
        word_lists = WordLists(terms=known.vocabulary, equivalents=known.equivalents)
        return Part(Dataset(folder=out, manifest=manifest, word_lists=word_lists))

    def holds(self, level: Manifest, seed: int | None, out: Path) -> bool:
        ours = {sample.id: sample for sample in self._shuffled}
        return level.task == self._dataset.manifest.task and all(ours.get(s.id) == s for s in level.samples)
