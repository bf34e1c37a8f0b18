"""The worst clips of a result, for its report to play."""

import base64
from collections.abc import Iterable
from pathlib import Path

from omnibench_corpus import clip_as_mp3, prepare
from omnibench_scorer import worst_samples
from omnibench_spec import AudioInput, InputError, Manifest, Result

from ._references import Source
from ._store.scratch import scratch_folder
from ._target import DEFAULT_TASK
from ._views.figures import run_name, seconds
from ._views.html.samples import Clip

_MOST_CLIPS, _MOST_S = 10, 120


def worst_clips(result: Result, sources: Iterable[Source]) -> dict[str, Clip]:
    """By sample id. The audio is that of the first source that has it. The bundled slice needs none."""
    wanted = {sample.id for sample, _ in worst_samples(result, _MOST_CLIPS)}
    if not wanted:
        return {}
    for source in sources:
        manifest = source.manifest()
        if (
            source.folder
            and manifest
            and manifest.dataset == result.identity.dataset
            and (source.folder / "audio").is_dir()
        ):
            return _clips(source.folder, manifest, wanted)
    if result.identity.task.id == DEFAULT_TASK:
        with scratch_folder() as scratch:
            return _clips(scratch / "slice", prepare(DEFAULT_TASK, scratch / "slice"), wanted)
    raise InputError(
        f"--audio needs the clips of {run_name(result.label, result.identity.model)}, and a run's folder holds none. "
        "Give --dataset with the folder that `omnibench prepare` makes of the same data."
    )


def _clips(folder: Path, manifest: Manifest, wanted: set[str]) -> dict[str, Clip]:
    return {
        clip.id: Clip(
            "data:audio/mpeg;base64," + base64.b64encode(clip_as_mp3(folder, clip, _MOST_S)).decode(),
            f"The first {seconds(_MOST_S)} of {seconds(clip.duration_s)}."
            if clip.duration_s > _MOST_S
            else "",
        )
        for clip in manifest.samples
        if clip.id in wanted and isinstance(clip, AudioInput)
    }
