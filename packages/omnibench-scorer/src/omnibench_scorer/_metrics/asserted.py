"""The part of an output that gives its answer in words."""

import re

from .answer_markup import LABEL, last_boxed

_LABELLED = re.compile(rf"(?i:{LABEL})[\s*_\"'`:]*+(?=\S)")
_NEXT_QUESTION = re.compile(r"\n[ *#]*+(?:Question|Q)[:：]")
_DENIAL = r"(?:\b(?:not|never|neither|nor|rather than|instead of)|n['’]t|不是)(?: (?:be|in|at|an?|the)\b){0,2}[ *_\"']*+"


def asserted(output: str, answer: str) -> str:
    """What `output` marks as its answer, or else all of it, without the places where it denies `answer`."""
    return re.sub(_DENIAL + re.escape(answer), " ; ", _marked(output) or output, flags=re.IGNORECASE)


def _marked(output: str) -> str | None:
    """A model may go on to ask itself more questions. And "the answer is based on" marks nothing."""
    own = _NEXT_QUESTION.split(output, maxsplit=1)[0]
    labels = [
        label
        for label in _LABELLED.finditer(own)
        if re.search("[:：]", label[0]) or own[label.end()].isupper()
    ]
    return last_boxed(own) or (own[labels[-1].end() :] if labels else None)
