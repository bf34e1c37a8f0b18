from ._pipeline import EnglishNormalizer

__all__ = ["EnglishNormalizer"]
