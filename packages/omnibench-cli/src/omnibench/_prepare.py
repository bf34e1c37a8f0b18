"""Making a dataset."""

from collections.abc import Sequence

import omnibench_corpus as corpus
from omnibench_corpus import Encoding
from omnibench_spec import InputError, Manifest, Match

from ._events import Notice, Observer, Preparing, unobserved
from ._inputs import EquivalentsSource, StrPath, TermsSource, load_word_lists


def prepare(
    task: str | None = None,
    *,
    out: StrPath,
    from_path: StrPath | None = None,
    source: StrPath | None = None,
    language: str | None = None,
    limit: int | None = None,
    max_tokens: int | None = None,
    prompt_words: int | None = None,
    seed: int | None = None,
    match: Match | None = None,
    reference_kind: corpus.ReferenceKind | None = None,
    by: Sequence[str] = (),
    channel: int | None = None,
    terms: TermsSource = None,
    equivalents: EquivalentsSource = None,
    encoding: Encoding = "utf-8",
    observer: Observer = unobserved,
) -> Manifest:
    """Write a task's dataset, or your own data at `from_path`, to the folder `out`."""

    def on_progress(stage: str, done: int, total: int) -> None:
        observer(Preparing(stage=stage, done=done, total=total))

    def on_unused(line: str) -> None:
        observer(Notice(message=line))

    word_lists = load_word_lists(terms, equivalents, encoding)
    if from_path is None:
        if task is None:
            raise InputError("Name a task (`omnibench tasks` lists them), or give your data with --from.")
        if reference_kind is not None:
            raise InputError(f"--reference-kind goes with --from, and {task} has its own. Leave it out.")
        if by or channel is not None:
            raise InputError(f"--by and --channel go with --from, and not with {task}. Leave them out.")
        return corpus.prepare(
            task,
            out,
            source=source,
            language=language,
            limit=limit,
            max_tokens=max_tokens,
            prompt_words=prompt_words,
            seed=seed,
            match=match,
            **word_lists,
            encoding=encoding,
            on_progress=on_progress,
            on_unused=on_unused,
        )
    if task is not None or source is not None:
        raise InputError("--from stands in place of a task and its --source. Give one or the other.")
    if prompt_words is not None or seed is not None:
        raise InputError("--prompt-words and --seed are for generated prompts, and not for --from.")
    if language is None:
        raise InputError("--from needs --language, such as --language en: scoring depends on it.")
    return corpus.prepare_from(
        from_path,
        out,
        language=language,
        limit=limit,
        max_tokens=max_tokens,
        match=match,
        **word_lists,
        reference_kind=reference_kind,
        by=by,
        channel=channel,
        on_unused=on_unused,
        encoding=encoding,
        on_progress=on_progress,
    )
