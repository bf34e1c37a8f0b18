"""`standard` for every language but English."""

from ._pipeline import WorldNormalizer

__all__ = ["WorldNormalizer"]
