"""The Whisper paper's normalizer, from whisper-normalizer."""

_SPLIT_INTO_CHARACTERS = frozenset({"zh", "ja", "th", "lo", "my", "yue"})
_ADDED_RULES = (r"\bkinda\b", r"\bsorta\b", r"\bdunno\b", r"\bcause\b")


class WhisperNormalizer:
    id = "whisper.v1"

    def __init__(self, language: str) -> None:
        from whisper_normalizer.basic import BasicTextNormalizer
        from whisper_normalizer.english import EnglishTextNormalizer

        if language == "en":
            self._normalize = EnglishTextNormalizer()
            for rule in _ADDED_RULES:
                del self._normalize.replacers[rule]
        else:
            self._normalize = BasicTextNormalizer(split_letters=language in _SPLIT_INTO_CHARACTERS)

    def words(self, text: str) -> list[str]:
        return str(self._normalize(text)).split()

    def characters(self, words: list[str]) -> str:
        return " ".join(words)
