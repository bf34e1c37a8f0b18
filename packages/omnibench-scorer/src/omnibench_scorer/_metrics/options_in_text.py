"""The option, from A to J, that a model chose."""

import re
import unicodedata

from .answer_markup import LABEL, last_boxed, sentence_around, without_latex

_NEXT_TO_A_LETTER = r"(?:is|and|or|as|because|since|but|seems|would|was|has|fits|matches|best)\b"
# A capital on its own, but for the article, the pronoun, and names such as C++, 5 G, U.S. or E. coli.
_LETTER = (
    r"(?<![A-Za-zÀ-ɏ0-9°'’.-])(?<!\d )"
    rf"(?!I (?!is\b)[a-z]|A (?!{_NEXT_TO_A_LETTER})[a-z]|E\. coli)"
    r"([A-J])(?![A-Za-zÀ-ɏ0-9+#]|['’.-][A-Za-z](?![^\x00-\x7f]))"
)
_SMALL_LETTER = r"(?<![A-Za-z])([a-j])(?=\)|\.(?!\w)| *+$)"
_ANOTHER = r"[)\]]?\s*+(?:,|/|、|or|and|或者?|和)\s*+[(\[]?[A-J](?![A-Za-z'’]| (?!are\b)[a-z])"
_OPENING = r"[\s:\"'(\[【]*+"
_CHOSEN = re.compile(
    rf"(?:(?i:{LABEL}|\b(?:option|choice)(?: is\b|:)|\b(?:choose|pick|select|go with)\b)|(?<!不)[选選][择擇]?|选项[是为])"
    rf"{_OPENING}(?:(?i:option|choice|letter|选项){_OPENING})?(?:{_LETTER}|{_SMALL_LETTER})(?P<hedge>{_ANOTHER})?"
    rf"|(?<!or )(?<!and ){_LETTER}[)\]]?(?: is (?:the )?(?:correct|right|best|answer)\b|\s*+(?:选项|项)?是?正确)",
    re.MULTILINE,
)
_FIRST = re.compile(
    rf"{_OPENING}(?:(?:Option|Choice) \(?)?(?:{_LETTER}|{_SMALL_LETTER})(?!{_ANOTHER})(?:[.):\]】、,]| -| *+$)",
    re.MULTILINE,
)
_LISTED = re.compile(r"^[ (-]*+([A-J])[.):]", re.MULTILINE)
# After any other word, a capital belongs to that word, as in "vitamin C".
_WORD_BEFORE_AN_OPTION = re.compile(
    "is|s|be|option|choice|answer|letter|so|therefore|thus|hence|say|think|with|to|or|and|but|both|either|between"
    "|maybe|probably|likely|definitely|clearly|ist|est|es"
)
_REJECTED = re.compile(r"[)\]]?(?: is(?: not|n't| wrong| incorrect| false)\b|\s*+(?:选项|项)?是?(?:错|不))")


def chosen_option(output: str) -> str | None:
    """The letter that `output` boxes, calls its answer or opens with, or else the only one it names at the end."""
    text = unicodedata.normalize("NFKC", without_latex(last_boxed(output) or output))
    text = re.sub(" ++", " ", re.sub("[*_`$]", "", text)).strip()
    if stated := list(_CHOSEN.finditer(text)):
        return None if stated[-1]["hedge"] else _letter(stated[-1])
    if len(set(_LISTED.findall(text))) > 1:  # it repeats the options, or goes through them
        text = re.sub(rf"{_LISTED.pattern}.*", "", text, flags=re.MULTILINE)
    elif (first := _FIRST.match(text)) and not _REJECTED.match(text, first.end()):
        return _letter(first)
    named = [letter for letter in re.finditer(_LETTER, text) if _names_an_option(text, letter)]
    if not named:
        return None
    start, _ = sentence_around(text, named[-1].start())
    letters = {letter[1] for letter in named if letter.start() >= start}
    return letters.pop() if len(letters) == 1 else None


def _letter(found: re.Match[str]) -> str:
    return next(filter(None, found.groups())).upper()


def _names_an_option(text: str, letter: re.Match[str]) -> bool:
    before = text[max(letter.start() - 20, 0) : letter.start()].lower()
    word = re.search(r"([a-z]+) \Z", before)
    if re.search(r"(?:\bnot |n't |不是|不选|排除)(?:option )?\(?\Z", before) or _REJECTED.match(
        text, letter.end()
    ):
        return False
    return not word or bool(_WORD_BEFORE_AN_OPTION.fullmatch(word[1]))
