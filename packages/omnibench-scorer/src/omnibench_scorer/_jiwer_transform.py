"""Our normalizers, for those who score with jiwer."""

from typing import TYPE_CHECKING

from ._scoring.result import normalizer_for

if TYPE_CHECKING:
    import jiwer


def jiwer_transform(
    *, language: str, normalizer: str = "standard", characters: bool = False
) -> "jiwer.Compose":
    """A `reference_transform` and `hypothesis_transform` for `jiwer.wer`, or with `characters` for `jiwer.cer`.

    A transform sees one text at a time, so it cannot forgive spacing, nor match digits with words outside English.
    """
    import jiwer

    rules = normalizer_for(normalizer, language)

    class Normalize(jiwer.AbstractTransform):
        def process_string(self, text: str) -> str:
            words = rules.words(text)
            return rules.characters(words) if characters else " ".join(words)

    split = jiwer.ReduceToListOfListOfChars if characters else jiwer.ReduceToListOfListOfWords
    return jiwer.Compose([Normalize(), split()])
