"""The part of an output that gives its answer, for the match `contains`."""

import re
from collections.abc import Set

from omnibench_spec import suits

from .answer_markup import LABEL, last_boxed
from .listed import candidate, is_listed

_LABELLED = re.compile(rf"(?i:{LABEL})[\s*_\"'`:]*+(?=\S)")
_NUMBER = r"\d++(?:[.,:/]\d++)*+"
_NEXT_QUESTION = re.compile(r"\n[ *#]*+(?:Question|Q)[:：]")
_DENIAL = r"(?:\b(?:not|never|neither|nor|rather than|instead of)|n['’]t|不是)(?: (?:be|in|at|an?|the)\b){0,2}[ *_\"']*+"


def asserted(output: str, answer: str, right: Set[str], candidates: Set[str]) -> str:
    """What `output` marks as its answer, or else all of it, without the places where it denies or only lists `answer`.

    `right` are the question's answers and `candidates` the whole dataset's, as `candidate` gives them.
    """
    text = _marked(output) or output
    if " " not in answer and all(candidate(word) in candidates for word in text.split()):
        text = ", ".join(word.rstrip(".") for word in text.split())  # a list without commas
    pattern = _NUMBER if suits("number", answer) else re.escape(answer)
    text = re.sub(_DENIAL + pattern, " ; ", text, flags=re.IGNORECASE)
    return re.sub(
        pattern,
        lambda found: ";" if is_listed(found, right, candidates) else found[0],
        text,
        flags=re.IGNORECASE,
    )


def _marked(output: str) -> str | None:
    """A model may go on to ask itself more questions. And "the answer is based on" marks nothing."""
    own = _NEXT_QUESTION.split(output, maxsplit=1)[0]
    labels = [
        label
        for label in _LABELLED.finditer(own)
        if re.search("[:：]", label[0]) or own[label.end()].isupper()
    ]
    return last_boxed(own) or (own[labels[-1].end() :] if labels else None)
