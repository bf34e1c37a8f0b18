from ._plain import exact_words
from ._table import NORMALIZERS, Normalizer, make_normalizer

__all__ = ["NORMALIZERS", "Normalizer", "exact_words", "make_normalizer"]
