"""LibriSpeech's two test sets, from OpenSLR or from a local copy."""

import os
import re
from pathlib import Path

from msgspec import Struct

from omnibench_spec import InputError

from .._listing import Listing, Request, speech_task

TEST_CLEAN_TASK = "asr.librispeech.test_clean.en.v1"
TEST_OTHER_TASK = "asr.librispeech.test_other.en.v1"

_OPENSLR = "https://www.openslr.org"
_SUBSET_NAME = r"(dev|test|train)-(clean|other)(-\d+)?"
_CREDIT = """\
LibriSpeech ASR corpus, (c) 2014 Vassil Panayotov, https://www.openslr.org/12
Licensed under CC BY 4.0, https://creativecommons.org/licenses/by/4.0/
V. Panayotov, G. Chen, D. Povey and S. Khudanpur, ICASSP 2015. The recordings come from LibriVox.

Changes: some or all of the {utterances:,} utterances of {name}, as WAV under other file names."""


class _Subset(Struct, frozen=True, kw_only=True):
    name: str
    utterances: int
    sha256: str


SUBSETS = {
    TEST_CLEAN_TASK: _Subset(
        name="test-clean",
        utterances=2620,
        sha256="39fde525e59672dc6d1551919b1478f724438a95aa55f874b576be21967e6c23",
    ),
    TEST_OTHER_TASK: _Subset(
        name="test-other",
        utterances=2939,
        sha256="d09c181bba5cf717b3dee7d4d592af11a3ee3a09e08ae025c5506f6ebe961c29",
    ),
}


def list_librispeech(request: Request) -> Listing:
    """`source` is the archive, or a folder that it was unpacked into, or that holds a part of it."""
    from .._importers import librispeech_clips

    subset, source = SUBSETS[request.task], request.source
    root = _subset_folder(source, subset) if source and source.is_dir() else _unpacked(request, subset)
    clips = librispeech_clips(root)
    if len(clips) > subset.utterances:
        raise InputError(
            f"{source} holds {len(clips):,} utterances, and {subset.name} has {subset.utterances:,}. "
            f"Give the {subset.name} folder, or import this one with --from."
        )
    partial = (
        f"{source} holds only {len(clips):,} of the {subset.utterances:,} utterances of {subset.name}, so the "
        "figures are not those of the whole set."
    )
    return Listing(
        task=speech_task(request.task, "en"),
        entries=clips,
        kind="truth",
        credit=_CREDIT.format(name=subset.name, utterances=subset.utterances),
        remakeable=True,
        unused=partial if len(clips) < subset.utterances else None,
    )


def _subset_folder(source: Path, subset: _Subset) -> Path:
    root = source / "LibriSpeech" if (source / "LibriSpeech").is_dir() else source
    if (root / subset.name).is_dir():
        return root / subset.name
    for name in (root.resolve().name, *sorted(path.name for path in root.iterdir())):
        if name != subset.name and re.fullmatch(_SUBSET_NAME, name):
            raise InputError(
                f"{source} holds {name}, not {subset.name}. Name the task for it, or import it with --from."
            )
    return root


def _unpacked(request: Request, subset: _Subset) -> Path:
    from .._destination import file_sha256
    from .._downloads import download, unpack

    archive, name = request.source, f"{subset.name}.tar.gz"
    if archive is None:
        url = f"{(os.environ.get('OMNIBENCH_OPENSLR') or _OPENSLR).rstrip('/')}/resources/12/{name}"
        archive = download(url, f"librispeech-{name}", subset.sha256, request.on_progress)
    elif file_sha256(archive) != subset.sha256:
        raise InputError(f"{archive} does not match the digest of OpenSLR's {name}. Download it again.")
    return unpack(archive, request.scratch())
