"""How models dress an answer: LaTeX, and labels such as "Answer:"."""

import re

LABEL = (
    r"\b(?:answer|antwort|réponse|respuesta|resposta|risposta|ответ)\b[*_\"]*+"
    r"(?: ?[:：=]| (?:is|would be|should be|must be|ist|lautet|est|es|é|è)\b)"
    r"|(?:答案|答え|正解|정답)[*_]*+(?:应该|应|就)?[是为為は은:：]"
)

_PART = r"(?:\{\s*+([^{}]*+)\}|(\d))"
_REWRITES = (
    (r"\\[,!]|\{(?=[,.]\})|(?<=\{[,.])\}", ""),
    (r"\\(?:text|math|operator)[a-z]*+\s*+\{([^{}]*+)\}", r" \1 "),
    (r"(?<=\d)(?=\\[dt]?frac)", " "),
    (rf"\\[dt]?frac\s*+{_PART}\s*+{_PART}", r"\1\2/\3\4"),
    (r"\\sqrt\s*+", "√"),
    (r"\\pi\b", "π"),
    (r"\\(?:times|cdot)\b", "×"),
    (r"\\(?=[$%])|\\(?:left|right)\b|\\[()\[\]]", ""),
    (r"\\[A-Za-z]++|\\[ ;:]", " "),
    (r"[{}]", ""),
    (r"−|(?<![\d ])–|(?<!\d )(?<= )–|－", "-"),
    (r"[^\S\n]++", " "),
    (r"(?<=\d)．(?=\d)", "."),
)
_SENTENCE_END = re.compile(r"[.!?][*\"')]*+\s|[\n。！？]")


def without_latex(text: str) -> str:
    """`text` as it would be typed without LaTeX, with one kind of space and of minus sign."""
    for pattern, plain in _REWRITES:
        text = re.sub(pattern, plain, text)
    return text


def last_boxed(text: str) -> str | None:
    """What the last `\\boxed{...}` or `<answer>` element holds."""
    boxes = re.findall(
        r"\\(?:boxed|fbox)\s*+\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}|<answer>([^<]*+)</answer>", text
    )
    return "".join(boxes[-1]).strip() or None if boxes else None


def sentence_around(text: str, place: int) -> tuple[int, int]:
    """The bounds of the sentence in which `place` lies."""
    start = max((end.end() for end in _SENTENCE_END.finditer(text, 0, place)), default=0)
    end = _SENTENCE_END.search(text, place)
    return start, end.end() if end else len(text)
