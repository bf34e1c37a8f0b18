"""Filling the templates. The page loads nothing, and its policy lets only its own script and style sheet run."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from omnibench_scorer import is_past_context
from omnibench_spec import Comparison, LoadTest, Result, ScoredSample, whole_file

from ... import __version__
from .. import beyond_words, comparison as comparing, figures, levels, standings
from ..lengths import length_table
from ..means import mean_tables
from ..parity import NOISE_UNMEASURED
from ..summary import CAVEATS, VERIFIED
from ..text import plain
from . import charts
from .answer import answer
from .comparison import group_entries
from .entries import Entry
from .load_charts import load_charts
from .samples import Clip, sample_table
from .timeline import timeline

_TEMPLATES = Path(__file__).with_name("templates")
_OPENING = b"<!doctype html>\n<!-- omnibench report -->\n"
_MOST_CHARS = 600
# What the samples may take of a page of 5 MB, and about the most that a result's own part takes.
_SAMPLE_BYTES, _RESULT_BYTES = 4_700_000, 100_000


def write_page(
    out: Path,
    entries: Sequence[Entry],
    comparison: Comparison | None,
    clips: Mapping[int, Mapping[str, Clip]],
) -> None:
    """Write the report. It replaces an earlier report, and no other file. `clips` are by entry, then by sample."""
    groups = group_entries(entries, comparison)
    room = max(_SAMPLE_BYTES - _RESULT_BYTES * len(entries), _RESULT_BYTES) // len(groups)
    tables = [
        sample_table(
            group.entries,
            room,
            {name: clip for e in group.entries for name, clip in clips.get(e.number, {}).items()},
        )
        for group in groups
    ]
    _write(
        out,
        "page.html",
        [entry.result for entry in entries],
        entries=entries,
        groups=groups,
        answers=[answer(group, comparison) for group in groups],
        tables=tables,
        means=list(mean_tables((e.result for e in entries), words=all(e.words for e in entries))),
        comparison=comparison,
    )


def write_load_page(out: Path, test: LoadTest, results: Sequence[Result]) -> None:
    """As `write_page`, for a load test and the results of its levels. It shows no output."""
    _write(out, "load.html", results, test=test, levels=levels, drawn=list(load_charts(test)))


def _write(out: Path, template: str, results: Sequence[Result], **values: object) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        say=figures,
        standings=standings,
        beyond_words=beyond_words,
        charts=charts,
        timeline=timeline,
        length_table=length_table,
        comparing=comparing,
        noise_unmeasured=NOISE_UNMEASURED,
        caveats=CAVEATS,
        verified=VERIFIED,
        first_failures=_first_failures,
    )
    style, script = (
        "".join(path.read_text("utf-8") for path in sorted(_TEMPLATES.glob(kind)))
        for kind in ("*.css", "*.js")
    )
    policy = (
        f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; img-src data:; "
        "media-src data:; base-uri 'none'; form-action 'none'"
    )
    page = environment.get_template(template).render(
        results=results,
        names=[result.label or result.identity.model.id for result in results],
        policy=Markup(policy),
        style=Markup(style),
        script=Markup(script),
        version=__version__,
        **values,
    )
    with whole_file(out, replaces=_OPENING) as file:
        file.write(_OPENING + page.encode())


def _visible(value: object) -> object:
    """Escaping alone would leave controls that hide text or turn the rest of a line around."""
    return plain(value, _MOST_CHARS) if isinstance(value, str) and not isinstance(value, Markup) else value


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _first_failures(result: Result, most: int) -> list[ScoredSample]:
    """The first sample to fail with each message."""
    first: dict[str | None, ScoredSample] = {}
    for sample in result.samples:
        if sample.text is None and not is_past_context(sample) and len(first) < most:
            first.setdefault(sample.error, sample)
    return list(first.values())
