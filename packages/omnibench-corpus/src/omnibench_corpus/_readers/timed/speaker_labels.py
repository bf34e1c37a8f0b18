"""Speakers' names that subtitles have in their text, as in `Ann: hello`."""

import re
from collections import Counter
from collections.abc import Sequence

_LABEL = re.compile(r"([^\W\d_][\w.'’-]{0,30}+(?: [\w.'’()-]{1,30}+){0,3})(?:: |：|:$)")
_NUMBERED_SPEAKER = re.compile(r"(?i)speaker[ _]?\w{1,3}")


def label_of(line: str) -> str | None:
    """What stands before a colon at the start of a line, if it is written as names are."""
    found = _LABEL.match(line)
    if not found or found[1][0].islower() or found[1].split()[-1][0].islower():
        return None
    return found[1]


def names_among(cues: Sequence[Sequence[str]]) -> set[str]:
    """The labels in these cues' lines that name speakers. Speech has labels too, such as `Remember:` and `Step 1:`."""
    counts = Counter(label for lines in cues for line in lines if (label := label_of(line)))
    plain = set(filter(_NUMBERED_SPEAKER.fullmatch, counts))
    labels = {label for label, count in counts.items() if count > 1 or not label[-1].isdigit()} | plain
    labelled = sum(any(label_of(line) in labels for line in lines) for lines in cues) if labels else 0
    take_turns = sum(counts[label] > 1 and label[0].isupper() for label in labels) > 1
    if labelled > 1 and labelled >= len(cues) * (0.1 if take_turns else 0.6):
        return labels
    # Captions for the deaf name a speaker only now and then, in capitals.
    mixed_case = any(line != line.upper() for lines in cues for line in lines)
    return plain | {label for label in labels if mixed_case and label.isupper() and counts[label] > 1}
